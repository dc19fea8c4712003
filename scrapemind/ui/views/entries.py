"""The library's entries, and the outcomes of jobs on them."""

from itertools import starmap

from scrapemind.presentation.library import (
    crawl_counts,
    limit_note,
    named_pages,
    stale_note,
    unfinished_note,
)
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store import Stored
from scrapemind.text.humanize import counted, dotted, size
from scrapemind.ui.views.markup import Html, icon, join, link, note, problem, said, short, tag, when

_OPEN, _NAMED = 3, 200


def entry(item: Stored) -> Html:
    is_site = item.kind == "site"
    details = [
        counted(item.pages, "page") if is_site else short(item.name),
        dotted(item.bytes and size(item.bytes), item.fetched_at and when(item.fetched_at)),
    ]
    cautions = [
        unfinished_note(item) and f"{unfinished_note(item)}: Refresh finishes it",
        limit_note(item),
        stale_note(item),
        "" if item.pages or is_site else "Gone from its site",
    ]
    return tag(
        "div.sm-entry",
        icon("library_books" if is_site else "article"),
        tag(
            "div",
            said("b", item.title or short(item.name)),
            (tag("span", detail) for detail in details if detail),
            (tag("span.caution", caution) for caution in cautions if caution),
        ),
    )


def crawled(summary: CrawlSummary) -> Html:
    text = f"{short(summary.site)}: {', '.join(crawl_counts(summary, 'new or changed'))}."
    if summary.stopped == "interrupted":
        outcome = note(f"Stopped. {text} Refresh goes on from here.", "pause_circle")
    else:
        outcome = note(text, "check") if summary.ok else problem(text)
    warnings = (note(warning, "warning") for warning in summary.warnings)
    return join(outcome, warnings, starmap(_named, named_pages(summary, _NAMED)))


def _named(what: str, urls: list[str], more: str) -> Html:
    """A few pages are named at once, and many on a click."""
    return tag(
        "details.sm-named",
        tag("summary", what.capitalize()),
        (tag("p", link(url, short(url))) for url in urls),
        tag("p", more) if more else None,
        open="" if len(urls) <= _OPEN else None,
    )
