"""What is shown of an answer, and in which order: its outcome, wording, quotes and sources."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.presentation.quotes import QuoteGroup, grouped, without_context
from scrapemind.text.humanize import dotted

if TYPE_CHECKING:
    from scrapemind.results import Answer, Quote, Source


class OutcomeLabel(NamedTuple):
    word: str
    """For a terminal, where it matches the status that scripts test."""
    phrase: str


OUTCOMES = {
    "answered": OutcomeLabel("Answered", "Answered"),
    "not_found": OutcomeLabel("Not found", "Not found"),
    "undecided": OutcomeLabel("Undecided", "Not confirmed"),
    "unreadable": OutcomeLabel("Unreadable", "Could not read the page"),
}
_READ = {"ok": "Read", "partial": "Read in part", "unreadable": "Tried"}


class QuoteSection(NamedTuple):
    title: str
    groups: list[QuoteGroup]


class PresentedAnswer(NamedTuple):
    """Any part may be empty, and is then not drawn."""

    outcome: OutcomeLabel
    headline: str
    """`Yes`, `No`, or the few words that answer."""
    wording: str
    """The answer, unless it only repeats the quotes."""
    lead: QuoteSection
    """The quotes that answer, or else the one that is likeliest to."""
    message: str
    related: QuoteSection
    made_by: str


def present(answer: "Answer") -> PresentedAnswer:
    quotes, related = without_context(answer.quotes), without_context(answer.related)

    def section(title: str, chosen: Sequence["Quote"]) -> QuoteSection:
        return QuoteSection(title if chosen else "", grouped(chosen, answer))

    if answer.status == "undecided":
        lead = section("The likeliest passage", related[:1])
        rest = section("Also close", related[1:])
    else:
        pages = "pages do" if len(answer.sources) > 1 else "page does"
        lead = section("", quotes)
        rest = section(f"What the {pages} say", [] if quotes else related)
    return PresentedAnswer(
        outcome=OUTCOMES[answer.status],
        headline=(answer.yes_no or "").title() or answer.value or "",
        wording=_wording(answer),
        lead=lead,
        message=answer.message,
        related=rest,
        made_by=dotted(answer.model, answer.cached and "from the cache"),
    )


def _wording(answer: "Answer") -> str:
    """The lines of an answer that say more, or less, than the quotes drawn below them."""
    shown = _words(
        " ".join(t for quote in answer.quotes for t in (*quote.heading_path, quote.text))
    )
    quoted = [_words(line) for q in without_context(answer.quotes) for line in q.text.split("\n")]
    text = (answer.answer or "").removeprefix(f"{(answer.yes_no or '').title()}. ")
    is_block = "\n" in text and len(answer.sources) == 1

    def repeats(line: str) -> bool:
        own = _words(line)
        return own <= shown and (is_block or any(one and one <= own for one in quoted))

    return "\n".join(line for line in text.split("\n") if not repeats(line))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+\b(?!…)", text))


def source_line(source: "Source", when: Callable[[datetime], str]) -> str:
    """How and when a page was read. `when` words a time."""
    return dotted(
        f"{_READ[source.status]} {when(source.fetched_at)}",
        source.stale and "last good copy",
        source.updated and f"page dated {source.updated[:10]}",
    )


def source_warning(source: "Source", message: str) -> str:
    """Why a page was not read whole, unless the result's message has said so."""
    return source.reason if source.reason and source.reason not in message else ""


def as_text(answer: "Answer", when: Callable[[datetime], str]) -> str:
    """For the clipboard and the download: plain text, so that nothing in it loads anywhere."""
    shown = present(answer)
    said = "\n".join(filter(None, [shown.headline, shown.wording]))
    outcome = f"{shown.outcome.phrase}: {said or answer.answer or answer.message}"
    parts = [f"Question: {answer.question}", outcome]
    if answer.answer and answer.message:
        parts.append(f"Note: {answer.message}")
    for title, groups in (shown.lead, shown.related):
        if title:
            parts.append(f"{title}:")
        parts.extend(group.cited(quote) for group in groups for quote in group.quotes)
    for source in answer.sources:
        warning = source_warning(source, answer.message)
        parts.append(dotted(f"Source: {source.url}", source_line(source, when), warning))
    return "\n\n".join(parts) + "\n"
