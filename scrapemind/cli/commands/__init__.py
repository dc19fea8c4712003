"""The commands, in the order in which `--help` lists them."""

from scrapemind.cli.commands.ask import ask
from scrapemind.cli.commands.read import read
from scrapemind.cli.commands.sites import crawl, refresh

COMMANDS = {str(command.name): command for command in (ask, read, crawl, refresh)}
