import signal

import click

from scrapemind.cli import options
from scrapemind.cli.session import Session
from scrapemind.cli.views.doctor import doctor_view
from scrapemind.errors import ScrapeMindError


@options.command(json=False)
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="The port to serve on.")
@click.option("--no-browser", is_flag=True, help="Do not open the app in a browser.")
def ui(session: Session, port: int | None, no_browser: bool) -> None:
    """Open the app."""
    from scrapemind.ui import launch

    launch(port, not no_browser)


@options.command(json=False)
@options.model
def mcp(session: Session) -> None:
    """Serve the tools of ScrapeMind to an MCP client.

    Speaks over standard input and output. The client may name public URLs and crawled sites.
    """
    from scrapemind.mcp_server import make_server

    # The SDK would go on waiting for a line of input. The store bears a sudden end.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    make_server(session.settings).run()


@options.command()
@options.model
def doctor(session: Session) -> int:
    """Check all that can stop a first answer.

    If a model is missing, its first bytes are downloaded. A key is not tried. Exits with 5 if
    something is broken, but not if it is merely absent.
    """
    from scrapemind.doctor import examine

    findings = list(examine(session.settings))
    session.show_all(findings, doctor_view)
    return ScrapeMindError.exit_code * any(finding.state == "broken" for finding in findings)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print a shell's completion script.

    \b
    To use it, add a line such as this to ~/.bashrc:
      eval "$(scrapemind completion bash)"
    """
    from click.shell_completion import shell_complete

    group = ctx.find_root().command
    shell_complete(group, {}, "scrapemind", "_SCRAPEMIND_COMPLETE", f"{shell}_source")
