"""The library's entries, and the outcomes of jobs on them."""

from scrapemind.presentation.library import crawl_counts, stale_note
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store import Stored
from scrapemind.text.humanize import counted, dotted, size
from scrapemind.ui.views.markup import Html, icon, join, note, problem, short, tag, when


def entry(item: Stored) -> Html:
    is_site = item.kind == "site"
    details = [
        counted(item.pages, "page") if is_site else short(item.name),
        dotted(size(item.bytes), item.fetched_at and when(item.fetched_at)),
        stale_note(item),
        "" if item.pages or is_site else "Gone from its site",
    ]
    return tag(
        "div.sm-entry",
        icon("library_books" if is_site else "article"),
        tag(
            "div",
            tag("b", item.title or short(item.name), dir="auto"),
            (tag("span", detail) for detail in details if detail),
        ),
    )


def crawled(summary: CrawlSummary) -> Html:
    text = f"{short(summary.site)}: {', '.join(crawl_counts(summary, 'new or changed'))}."
    if summary.stopped == "interrupted":
        outcome = note(f"Stopped. {text} Refresh goes on from here.", "pause_circle")
    else:
        outcome = note(text, "check") if summary.ok else problem(text)
    return join(outcome, (note(warning, "warning") for warning in summary.warnings))
