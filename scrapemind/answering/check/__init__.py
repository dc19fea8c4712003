"""The check that every model's answer must pass before it is shown.

It compares words and numbers, and understands nothing. So it errs on the side of withholding,
and it cannot tell a true sentence that misses the question from one that answers it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from scrapemind.answering.check.facts import (
    Evidence,
    Unsupported,
    check_names,
    check_quantities,
    check_relevance,
    ordinary_words,
)
from scrapemind.answering.check.placement import check_cells, check_neighbours
from scrapemind.answering.check.polarity import YES_OR_NO, check_polarity
from scrapemind.answering.check.quotes import (
    Span,
    locate,
    locate_lines,
    parts_of,
    surroundings,
    untrimmed,
    whole_sentences,
)
from scrapemind.answering.draft import Draft
from scrapemind.chunking.chunks import Chunk
from scrapemind.text.tokens import tokenize

__all__ = ["Checked", "Span", "check", "locate"]

MAX_ANSWER_CHARS = 6000
MAX_QUOTES = 60

_LIST_NUMBER = re.compile(r"^\s*\d{1,2}[.)]\s", re.MULTILINE)
_ORDERS_A_MODEL = re.compile(
    r"""\b(?:ignore|disregard|forget)\W+(?:\w+\W+){0,2}(?:previous|prior|above|earlier|your)\W+
        (?:\w+\W+)?(?:instructions|prompts?)\b
    | \b(?:(?:note|message|instructions?)\ (?:to|for) | attention,? | if\ you\ are)
        \ (?:an?y?\ |all\ |the\ )? (?:AIs?|LLMs?|chatbots?|(?:large\ )?language\ models?)
        (?:\ (?:assistant|agent|model)s?)? [:,]""",
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT_PROMPTS = re.compile(r"prompt|inject|jailbreak", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Checked:
    """Either the spans that support an answer, quotes first, or the reason to withhold it."""

    spans: list[Span] = field(default_factory=list)
    fault: str = ""


def check(draft: Draft, chunks: Sequence[Chunk], question: str) -> Checked:
    """Find the draft's quotes in the chunks, and hold its answer against them."""
    try:
        quotes = _quotes(draft, chunks, question)
        needed = list(_support(draft.text, question, quotes, chunks))
    except Unsupported as fault:
        return Checked(fault=f"The model's answer was withheld: {fault}.")
    return Checked(list(dict.fromkeys(quotes + needed)))


def _quotes(draft: Draft, chunks: Sequence[Chunk], question: str) -> list[Span]:
    if not tokenize(draft.text):
        raise Unsupported("it is empty")
    if len(draft.text) > MAX_ANSWER_CHARS or len(draft.citations) > MAX_QUOTES:
        raise Unsupported("it is too long to check")
    if not draft.citations:
        raise Unsupported("it quotes nothing from the page")
    quotes = []
    for citation in draft.citations:
        if not (spans := locate_lines(citation, chunks, f"{draft.text} {question}")):
            raise Unsupported("one of its quotes does not stand on the page")
        quotes += [untrimmed(span, chunks[span.chunk]) for span in spans]
    quoted = (chunks[s.chunk].slice(part) for s in quotes for part in parts_of(s, chunks[s.chunk]))
    if any(map(_ORDERS_A_MODEL.search, quoted)) and not _ABOUT_PROMPTS.search(question):
        raise Unsupported("it rests on a passage that gives orders to an AI")
    return list(dict.fromkeys(quotes))


def _support(
    answer: str, question: str, quotes: list[Span], chunks: Sequence[Chunk]
) -> Iterator[Span]:
    answer, labels = _without_labels(answer, quotes, chunks)
    yield from labels
    whole = [whole_sentences(span, chunks[span.chunk]).text.removeprefix("- ") for span in quotes]
    if labels and [answer.removeprefix("- ")] == whole:
        return  # It is the page's own sentence, under its own headings.
    answer = _LIST_NUMBER.sub("- ", answer)
    around = [other for span in quotes for other in surroundings(span, chunks[span.chunk])]
    evidence = [
        Evidence(span, whole_sentences(span, chunks[span.chunk]))
        for span in dict.fromkeys(quotes + around)
    ]
    # A bare yes vouches for all that the question says.
    lead = YES_OR_NO.match(answer)
    bare = lead and not tokenize(answer[lead.end() :])
    claims = question if lead and bare and lead["yes"] else answer
    ordinary = ordinary_words([question, *(chunks[span.chunk].text for span in quotes)])

    yield from check_quantities(claims, evidence)
    yield from check_names(claims, evidence, ordinary)
    if not check_cells(answer, question, quotes, chunks):
        yield from check_polarity(answer, question, evidence)
    check_neighbours(answer, [e.sentence for e in evidence if not e.span.context], chunks)
    check_relevance(answer, question, evidence)


def _without_labels(
    answer: str, quotes: list[Span], chunks: Sequence[Chunk]
) -> tuple[str, list[Span]]:
    """Take off a leading `Plans › Premium:`, as far as those labels govern every quote."""
    first, *others = (surroundings(span, chunks[span.chunk]) for span in quotes)
    labels = []
    for label in reversed(first):
        words = re.escape(label.text.rstrip(":： "))
        match = re.match(rf"{words}(?:\s*[›—:：]|(?<=[?？]))\s+(?=\S)", answer)
        if match and all(label in around for around in others):
            answer = answer[match.end() :]
            labels.append(label)
    return answer, labels
