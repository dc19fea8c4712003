"""The `scrapemind` command: its short form, and what becomes of every failure."""

import os
import re
from typing import Any

import click

from scrapemind import __version__
from scrapemind.cli import INTERRUPTED, PIPE_CLOSED
from scrapemind.cli.commands import COMMANDS
from scrapemind.cli.session import Session

_OWN_FLAGS = ("-h", "--help", "--version")
_SHARED_FLAGS = ("--json", "-v", "--verbose")


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        # Known before parsing, so that a wrong call is reported in JSON too.
        ctx.obj = Session(as_json="--json" in args)
        return super().parse_args(ctx, _command_first(args) if args else ["--help"])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            ctx.exit(self._exit_code(ctx, ctx.obj))
        except KeyboardInterrupt:
            resumes = ctx.invoked_subcommand in ("crawl", "refresh")
            ctx.obj.fail("Interrupted." + " The same command resumes." * resumes, label="")
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            ctx.exit(PIPE_CLOSED)

    def _exit_code(self, ctx: click.Context, session: Session) -> int:
        try:
            return super().invoke(ctx) or 0
        except (click.exceptions.Exit, BrokenPipeError):
            raise
        except click.Abort:
            raise KeyboardInterrupt from None
        except click.UsageError as error:
            path = (error.ctx or ctx).command_path
            session.fail(f"{error.format_message()} See '{path} --help'.")
            return error.exit_code
        except Exception as error:  # noqa: BLE001  Python's own exit code, 1, means "not found".
            explained = session.explain(error)
            session.fail(str(explained))
            return explained.exit_code
        finally:
            session.close()


def _command_first(args: list[str]) -> list[str]:
    """`URL QUESTION` is short for `ask URL QUESTION`. A bare word is taken for a command."""
    at, first = next(((n, arg) for n, arg in enumerate(args) if arg not in _SHARED_FLAGS), (0, ""))
    if first in _OWN_FLAGS:
        return [first]
    is_word = re.fullmatch("[A-Za-z][A-Za-z-]*", first) and first != "localhost"
    if first in COMMANDS or (is_word and not os.path.isfile(first)):  # noqa: PTH113
        return [first, *args[:at], *args[at + 1 :]]
    return ["ask", *args]


@click.group(
    cls=_Group,
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def scrapemind() -> None:
    """Ask a web page a question: get the passage that answers it, or a plain refusal.

    \b
      scrapemind example.com/pricing "What does the Pro plan cost?"
      scrapemind crawl docs.example.com --name docs
      scrapemind ask --site docs "How do I rotate a key?"
    """
