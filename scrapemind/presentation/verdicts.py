"""What is shown of a claim's verdict, and of a draft's: the words that differ, and the counts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.presentation.answers import OutcomeLabel, QuoteSection, present
from scrapemind.presentation.quotes import grouped
from scrapemind.presentation.records import Record, record
from scrapemind.presentation.segments import Span, divide
from scrapemind.text.humanize import counted, dotted

if TYPE_CHECKING:
    from scrapemind.answering.claims.results import Verification, VerifiedText
    from scrapemind.results import Answer

VERDICTS = {
    "supported": OutcomeLabel("Supported", "Supported"),
    "contradicted": OutcomeLabel("Contradicted", "Contradicted"),
    "not_found": OutcomeLabel("Not found", "Not found"),
    "undecided": OutcomeLabel("Undecided", "Not confirmed"),
    "unreadable": OutcomeLabel("Unreadable", "Could not read the source"),
}


class PresentedVerdict(NamedTuple):
    """Any part may be empty, and is then not drawn."""

    outcome: OutcomeLabel
    claim: list[tuple[str, bool]]
    """The claim in stretches, each with whether a quote contradicts those words."""
    message: str
    sections: list[QuoteSection]
    """The quotes, in order. In one that contradicts, the marks are the words that differ."""
    made_by: str


def present_verdict(result: "Verification") -> PresentedVerdict:
    evidence = evidence_of(result)
    if result.status == "undecided" and result.quotes:
        quotes = [(n in result.against, q) for n, q in enumerate(result.quotes) if not q.context]
        sections = [
            QuoteSection(
                title, grouped([q for is_against, q in quotes if is_against == side], evidence)
            )
            for title, side in (("For the claim", False), ("Against it", True))
        ]
    else:
        shown = present(evidence)
        sections = [shown.lead, shown.related]
    return PresentedVerdict(
        outcome=VERDICTS[result.status],
        claim=stretches(result.claim, result.marks),
        message=result.message,
        sections=[section for section in sections if section.groups],
        made_by=result.model,
    )


def evidence_of(result: "Verification") -> "Answer":
    """Its quotes, chunks and sources, in the shape that the views of an answer's evidence take."""
    from scrapemind.results import Answer

    status = result.status
    return Answer(
        status="answered" if status in ("supported", "contradicted") else status,
        question=result.claim,
        message=result.message,
        model=result.model,
        quotes=result.quotes,
        related=result.related,
        chunks=result.chunks,
        sources=result.sources,
    )


def differences(result: "Verification") -> str:
    """The marks of a contradiction as a sentence, for where no colour is seen; else nothing."""
    against = [result.quotes[n] for n in result.against]
    ours = [f"“{result.claim[start:end]}”" for start, end in result.marks]
    theirs = [f"“{quote.text[start:end]}”" for quote in against for start, end in quote.marks]
    if not (ours and theirs):
        return ""
    return f"The claim has {', '.join(ours)}; the source has {', '.join(dict.fromkeys(theirs))}."


def stretches(text: str, marks: list[Span]) -> list[tuple[str, bool]]:
    return [(text[start:end], marked) for marked, start, end in divide(0, len(text), marks)]


def draft_stretches(verified: "VerifiedText") -> Iterator[tuple[str, int | None]]:
    """The whole draft in order, each stretch with the index of the claim that it is, if any."""
    at = 0
    for n, result in enumerate(verified.claims):
        start, end = result.span or (at, at)
        if at < start:
            yield verified.text[at:start], None
        yield verified.text[start:end], n
        at = end
    if at < len(verified.text):
        yield verified.text[at:], None


def count_line(verified: "VerifiedText") -> str:
    """Such as `8 claims: 5 supported · 2 contradicted · 1 not found`."""
    counts = (
        f"{n:,} {VERDICTS[status].word.lower()}" for status, n in verified.counts.items() if n
    )
    return f"{counted(len(verified.claims), 'claim')}: {dotted(*counts)}"


def blank_verification(claim: str) -> Record:
    from scrapemind.answering.claims.results import Verification

    return record(Verification(status="undecided", claim=claim))
