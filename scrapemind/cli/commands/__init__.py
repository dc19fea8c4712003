"""The commands, in the order in which `--help` lists them."""

from scrapemind.cli.commands.ask import ask, search
from scrapemind.cli.commands.evaluate import evaluate
from scrapemind.cli.commands.read import read
from scrapemind.cli.commands.reports import export, report
from scrapemind.cli.commands.sites import crawl, decisions, refresh
from scrapemind.cli.commands.store import forget, history, list_stored
from scrapemind.cli.commands.table import table
from scrapemind.cli.commands.tools import completion, doctor, mcp, ui
from scrapemind.cli.commands.tracking import changes, track
from scrapemind.cli.commands.verify import verify

COMMANDS = {
    str(command.name): command
    for command in (
        *(ask, search, read),
        *(verify, table, track, changes),
        *(crawl, refresh, decisions),
        *(list_stored, history, report, export, forget),
        *(evaluate, ui, mcp, doctor, completion),
    )
}
