from pathlib import Path

import click

import scrapemind
from scrapemind.cli import options
from scrapemind.cli.session import Session
from scrapemind.cli.streams import one_line, plain

_EXIT_CODES = {"ok": 0, "partial": 3, "unreadable": 4}


@options.command()
@click.argument("urls", nargs=-1, required=True, metavar="URL...", type=options.URL_OR_FILE)
@click.option(
    "--screenshot",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also save a picture of the page.",
)
@options.reading
def read(session: Session, urls: tuple[str, ...], screenshot: Path | None) -> int:
    """Print pages as Markdown.

    Stores nothing and loads no language model. A URL may be a file's path, or - for a list of
    URLs on standard input. Exits with 3 if a page was read only in part, 4 if one was unreadable.
    """
    typed = options.expand_urls(urls)
    if len(typed) == 1:
        page = scrapemind.read(typed[0], screenshot=screenshot, **session.context)
        return _print(session, page, named=False)
    if screenshot:
        raise click.UsageError("--screenshot takes one URL.")
    pages = scrapemind.read_many(typed, **session.context)
    return max(_print(session, page, named=True) for page in pages)


def _print(session: Session, page: "scrapemind.Page", named: bool) -> int:
    if session.as_json:
        session.emit(page)
        return _EXIT_CODES[page.status]
    body = f"{plain(page.markdown)}\n" if page.blocks else ""
    session.print(f"<!-- {one_line(page.url)} -->\n\n{body}\n" if named else body)
    if page.status != "ok":
        outcome = "Could not read" if page.status == "unreadable" else "Read only part of"
        session.note(f"{outcome} {one_line(page.url)}\n{page.reason}")
    elif page.reason:
        session.note(page.reason)
    return _EXIT_CODES[page.status]
