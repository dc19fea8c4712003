"""Options that several commands share. Most set the setting of the same name."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import scrapemind
from scrapemind.cli.session import Session
from scrapemind.cli.streams import read_stdin
from scrapemind.errors import ScrapeMindError
from scrapemind.models.registry import ANSWER_MODELS, AUTO, MODEL_NAMES

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

URL_OR_FILE = click.Path(readable=False)  # Checks nothing, and lets a shell complete file names.
FILE_OR_STDIN = click.Path(exists=True, dir_okay=False, allow_dash=True)


def command(
    name: str | None = None, *, json: bool = True, cls: type[click.Command] = click.Command
) -> Callable[..., click.Command]:
    """A command that is passed the `Session`, returns its exit code, and has the usual flags."""

    def make(function: Callable[..., int | None]) -> click.Command:
        made = click.command(name, cls)(click.pass_obj(function))
        if json:
            _flag("--json", "as_json", help="Print JSON lines, failures included.")(made)
        _flag("-v", "--verbose", help="Log each step to standard error, as JSON lines.")(made)
        return made

    return make


def _flag(*names: str, help: str) -> Decorator:
    def keep(ctx: click.Context, option: click.Parameter, value: bool) -> None:
        setattr(ctx.ensure_object(Session), str(option.name), value)

    return click.option(*names, is_flag=True, expose_value=False, callback=keep, help=help)


def setting(*names: str, convert: Callable[[Any], Any] | None = None, **details: Any) -> Decorator:
    def keep(ctx: click.Context, option: click.Parameter, value: Any) -> None:
        if value not in (None, ()) and not ctx.resilient_parsing:
            ctx.obj.overrides[option.name] = convert(value) if convert else value

    return click.option(*names, default=None, expose_value=False, callback=keep, **details)


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def _headers(lines: tuple[str, ...]) -> dict[str, str]:
    if not all(":" in line for line in lines):
        raise click.BadParameter("Write each as 'Name: value'.")  # The line may be a secret.
    return {name.strip(): value.strip() for name, _, value in (x.partition(":") for x in lines)}


reading = together(
    setting(
        "--render",
        type=click.Choice(["auto", "always", "never"], case_sensitive=False),
        help="When to run a page's JavaScript in a browser. By default, when it needs it.",
    ),
    setting("--selector", metavar="CSS", help="Take what this matches as the main content."),
    setting("--ocr", is_flag=True, help="Read scanned PDFs, and large images without alt text."),
    setting("--transcribe", is_flag=True, help="Transcribe recordings that have no captions."),
    setting(
        "-H",
        "--header",
        "headers",
        multiple=True,
        metavar="'NAME: VALUE'",
        convert=_headers,
        help="Send a header, to the origin of each URL given and to no other. Repeatable.",
    ),
    setting(
        "--cookies",
        type=click.Path(exists=True, dir_okay=False),
        help="Send the cookies of a file in Netscape format.",
    ),
)

model = setting(
    "-m",
    "--model",
    metavar="MODEL",
    shell_complete=lambda _, __, start: [name for name in MODEL_NAMES if name.startswith(start)],
    help=f"What answers: {AUTO} (the default), {', '.join(ANSWER_MODELS)} or PROVIDER:NAME.",
)


def file_or_stdin(file: str) -> Path | bytes:
    return sys.stdin.buffer.read() if file == "-" else Path(file)


def expand_urls(given: tuple[str, ...]) -> list[str]:
    """`-` stands for the URLs on standard input, one a line."""
    lines = (read_stdin().splitlines() if url == "-" else [url] for url in given)
    urls = [url for some in lines for url in some if url.strip() or url in given]
    if not urls:
        raise click.UsageError("There is no URL on standard input.")
    return urls


def stored_names(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    """Shell completion of the names of sites, and the URLs of pages."""
    try:
        return [entry.name for entry in scrapemind.stored() if entry.name.startswith(start)]
    except ScrapeMindError:
        return []
