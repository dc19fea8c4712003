import os
import re
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from scrapemind.cli import options
from scrapemind.cli.asker import Asker
from scrapemind.cli.session import Session
from scrapemind.cli.streams import read_stdin

if TYPE_CHECKING:
    from scrapemind import Site

_ADDRESS = re.compile(r"(https?://|www\.|localhost[:/]|([\w-]+\.)+\w+[:/])\S*", re.IGNORECASE)


class _Day(click.ParamType[date]):
    name = "date"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return date.fromisoformat(str(value).strip())
        except ValueError:
            self.fail("Write the day as YYYY-MM-DD.", param, ctx)


class _Asking(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.ensure_object(Session).question = ""
        return super().parse_args(ctx, args)


@options.command(cls=_Asking)
@click.argument("words", nargs=-1, metavar="[URL]... [QUESTION]", type=click.Path(readable=False))
@click.option("--site", metavar="NAME", help="Ask a crawled site, in place of URLs.")
@click.option("--path", metavar="PREFIX", help="With --site: only the pages under this path.")
@click.option("--type", "page_type", metavar="TYPE", help="With --site: only pages of this type.")
@click.option("--language", metavar="CODE", help="With --site: only pages in this language.")
@click.option(
    "--batch",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help='Ask each row of a JSON lines or CSV file: a "url" or a "site", and a "question".',
)
@click.option("--as-of", type=_Day(), help="Answer from the version stored on that day.")
@click.option("--chunks", is_flag=True, help="Also print the 4 chunks that search found.")
@options.model
@options.setting(
    "--max-age",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Check a stored page for changes once it is this old.  [default: 300]",
)
@options.reading
def ask(
    session: Session,
    words: tuple[str, ...],
    site: str | None,
    batch: str | None,
    as_of: date | None,
    chunks: bool,
    **narrowing: str | None,
) -> int:
    """Answer a question from pages, or from a crawled site.

    With no question, takes one after another, and later ones may refer to earlier ones. A URL may
    be a file's path. - stands for standard input: the question, or a list of URLs.

    Exits with 0 if answered, 1 if not found, 3 if undecided and 4 if the page was unreadable.
    """
    narrowed = {name: value for name, value in narrowing.items() if value}
    if narrowed and site is None:
        raise click.UsageError("--path, --type and --language go with --site.")
    asker = Asker(session, as_of, chunks)
    if batch:
        if words or site:
            raise click.UsageError("With --batch, the file gives the URLs, sites and questions.")
        return asker.batch(batch)
    target, question = _of_pages(words) if site is None else _of_site(words, site, narrowed)
    if question is None:
        return asker.converse(target)
    return asker.ask(target, read_stdin().strip() if question == "-" else question)


def _of_pages(words: tuple[str, ...]) -> tuple[list[str], str | None]:
    if not words:
        raise click.UsageError("Give a URL and a question.")
    *urls, last = words
    if not urls or _ADDRESS.fullmatch(last) or os.path.isfile(last):  # noqa: PTH113
        return options.expand_urls(words), None
    if any(url.isalpha() and not os.path.isfile(url) for url in urls[1:]):  # noqa: PTH113
        raise click.UsageError("Put the question in quotation marks, after the URLs.")
    return options.expand_urls(tuple(urls)), last


def _of_site(
    words: Sequence[str], name: str, narrowed: dict[str, str]
) -> tuple["Site", str | None]:
    from scrapemind import Site

    if len(words) > 1 and _ADDRESS.fullmatch(words[0]):
        raise click.UsageError("Give either URLs or --site, not both.")
    return Site(name, **narrowed), " ".join(words) if words else None
