"""From the words and options of `ask` and `search` to a target and a question."""

import os
import re
from datetime import date
from typing import TYPE_CHECKING, Any

import click

import scrapemind
from scrapemind.cli import options
from scrapemind.cli.streams import read_stdin

if TYPE_CHECKING:
    Target = list[str] | scrapemind.Site

_ADDRESS = re.compile(r"(https?://|www\.|localhost[:/]|([\w-]+\.)+\w+[:/])\S*", re.IGNORECASE)


class _Day(click.ParamType[date]):
    name = "date"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return date.fromisoformat(str(value).strip())
        except ValueError:
            self.fail("Write the day as YYYY-MM-DD.", param, ctx)


target_options = options.together(
    click.option(
        "--site",
        metavar="NAME",
        shell_complete=options.stored_names,
        help="Use a crawled site, in place of URLs.",
    ),
    click.option("--path", metavar="PREFIX", help="With --site: only the pages under this path."),
    click.option(
        "--type", "page_type", metavar="TYPE", help="With --site: only pages of this type."
    ),
    click.option("--language", metavar="CODE", help="With --site: only pages in this language."),
    click.option("--as-of", type=_Day(), help="Use the version that was stored on that day."),
    options.setting(
        "--max-age",
        type=click.FloatRange(min=0),
        metavar="SECONDS",
        help="Check a stored page for changes once it is this old: 300 by default.",
    ),
)


def parse(
    words: tuple[str, ...], site: str | None, **narrowing: str | None
) -> tuple["Target", str | None]:
    """The question is None if the words hold none."""
    narrowed = {name: value for name, value in narrowing.items() if value}
    if site is None and narrowed:
        raise click.UsageError("--path, --type and --language go with --site.")
    if site is not None and words and _ADDRESS.fullmatch(words[0]):
        raise click.UsageError("Give either URLs or --site, not both.")
    target: Target
    if site is None:
        target, question = _split(words)
    else:
        target, question = scrapemind.Site(site, **narrowed), " ".join(words) if words else None
    return target, read_stdin().strip() if question == "-" else question


def _split(words: tuple[str, ...]) -> tuple[list[str], str | None]:
    if not words:
        raise click.UsageError("Give a URL and a question.")
    *urls, last = words
    if any(url.isalpha() and not _is_address(url) for url in urls[1:]):
        raise click.UsageError("Put the question in quotation marks, after the URLs.")
    if urls and not _is_address(last):
        return options.expand_urls(tuple(urls)), last
    if any(" " in url.strip() and "/" not in url and not _is_address(url) for url in words):
        raise click.UsageError("Give the URL first, then the question or claim.")
    return options.expand_urls(words), None


def _is_address(word: str) -> bool:
    """Stricter than the reading of a URL, which would take the question `Node.js?` for one."""
    return bool(_ADDRESS.fullmatch(word)) or os.path.isfile(word)  # noqa: PTH113
