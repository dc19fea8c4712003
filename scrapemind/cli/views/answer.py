"""An answer, with the evidence by which a person can confirm it at a glance."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scrapemind.cli.views.quotes import chunks_view, passage_view, passages
from scrapemind.cli.views.sheet import Sheet
from scrapemind.text.humanize import ago, dotted, stamp

if TYPE_CHECKING:
    from scrapemind.results import Answer, Quote, Source

_OUTCOMES = {
    "answered": ("✓ Answered", "bold green"),
    "not_found": ("✗ Not found", "bold magenta"),
    "undecided": ("~ Undecided", "bold yellow"),
    "unreadable": ("! Unreadable", "bold red"),
}
_INDENT = "  "


def answer_view(sheet: Sheet, answer: "Answer") -> None:
    quotes = [quote for quote in answer.quotes if not quote.context]
    related = [quote for quote in answer.related if not quote.context]
    outcome = _OUTCOMES[answer.status]
    if answer.answer:
        sheet.add(outcome)
        if not _is_the_quotes(answer, quotes):
            _say(sheet, answer.answer, "bold")
        for passage in passages(quotes):
            passage_view(sheet, answer, passage)
        _say(sheet, answer.message)
    elif answer.status == "undecided" and related:
        sheet.add(outcome, "  The likeliest passage:")
        passage_view(sheet, answer, related[:1])
        _say(sheet, answer.message)
        _related(sheet, answer, "Also close:", related[1:])
    else:
        sheet.add(outcome)
        _say(sheet, answer.message)
        pages = "pages do" if len(answer.sources) > 1 else "page does"
        _related(sheet, answer, f"What the {pages} say:", related)
    _sources(sheet, answer)


def answer_with_chunks(sheet: Sheet, answer: "Answer") -> None:
    answer_view(sheet, answer)
    chunks_view(sheet, answer.chunks, answer.quotes or answer.related)


def _is_the_quotes(answer: "Answer", quotes: list["Quote"]) -> bool:
    """A local model answers with the page's own words under their headings: once is enough."""
    shown = " ".join(text for quote in quotes for text in (*quote.heading_path, quote.text))
    said, quoted = (
        Counter(re.findall(r"\w+\b(?!…)", text)) for text in (answer.answer or "", shown)
    )
    return answer.model.startswith("local") and said <= quoted


def _say(sheet: Sheet, text: str, style: str = "") -> None:
    if text:
        sheet.gap()
        sheet.add((text, style), margin=_INDENT)


def _related(sheet: Sheet, answer: "Answer", lead: str, quotes: list["Quote"]) -> None:
    if quotes:
        _say(sheet, lead)
    for passage in passages(quotes):
        passage_view(sheet, answer, passage)


def _sources(sheet: Sheet, answer: "Answer") -> None:
    sheet.gap()
    by = dotted(answer.model, answer.cached and "from the cache")
    several = len(answer.sources) > 1
    for source in answer.sources:
        if several or source.status == "unreadable":
            sheet.add((source.url, "dim"), margin=_INDENT, wrap=False)
        margin = _INDENT * (1 + several)
        sheet.add((dotted(*_dates(source), not several and by), "dim"), margin=margin)
        if source.reason and source.reason not in answer.message:
            sheet.add((source.reason, "yellow"), margin=margin)
    if several and by:
        sheet.add((by, "dim"), margin=_INDENT)


def _dates(source: "Source") -> Iterator[str]:
    verb = {"ok": "Read", "partial": "Read in part", "unreadable": "Tried"}[source.status]
    when = ago(source.fetched_at)
    yield f"{verb} {when}" + f" ({stamp(source.fetched_at)})" * ("day" in when)
    if source.updated:
        yield f"page dated {source.updated[:10]}"
