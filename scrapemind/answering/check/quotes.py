"""Find a model's quotes in the chunks, and what stands around them there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from scrapemind.answering.draft import Citation
from scrapemind.chunking.chunks import Chunk, Part
from scrapemind.chunking.outline import LABELS
from scrapemind.text.tokens import is_negator, meaning, sentences, tokenize

_MAX_LINES = 20
_STRUCK = re.compile(r"~~.+?~~")


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is exactly `chunks[chunk].text[start:end]`."""

    chunk: int
    start: int
    end: int
    text: str
    context: bool = False
    """Not cited, but needed: the heading, header or row that holds part of the answer."""


def locate(citation: Citation, chunks: Sequence[Chunk], about: str = "") -> Span | None:
    """Where the cited words stand, whole and in one run, in the chunk named or else in another.

    Of several places, the one at `citation.near` wins, then the one that best fits `about`.
    """
    topic = meaning(about)

    def distance(span: Span) -> tuple[bool, int, int]:
        around = surroundings(span, chunks[span.chunk]) if topic else []
        fit = len(topic & meaning(" ".join(other.text for other in around)))
        pointed_at = span.start == citation.near > 0
        return not pointed_at, -fit, abs(span.start - citation.near)

    for index in sorted(range(len(chunks)), key=lambda index: index != citation.chunk):
        if spans := list(_occurrences(citation.text.strip(), index, chunks[index].text)):
            return min(spans, key=distance)
    return None


def locate_lines(citation: Citation, chunks: Sequence[Chunk], about: str) -> list[Span]:
    """Like `locate`, but a quote may skip from a heading or header to a line that it governs."""
    if whole := locate(citation, chunks, about):
        return [whole]
    lines = [line for line in citation.text.splitlines() if tokenize(line)]
    spans = (locate(replace(citation, text=line), chunks, about) for line in lines[:_MAX_LINES])
    found = list(filter(None, takewhile(bool, spans)))
    if len(found) < max(len(lines), 2) or len({span.chunk for span in found}) > 1:
        return []
    chunk = chunks[found[0].chunk]
    labels = chunk.context(found[-1].start)
    above = [chunk.part_at(span.end - 1) for span in found[:-1]]
    same_table = all(
        p in labels or (p.kind == "row" and _parent(p, chunk) in labels) for p in above
    )
    return found if same_table else []


def _parent(part: Part, chunk: Chunk) -> Part | None:
    return chunk.parts[part.parent] if part.parent >= 0 else None


def _occurrences(cited: str, index: int, text: str) -> Iterator[Span]:
    cited = re.sub(r"(?<=\d)  +(?=\d)", " ", cited) if cited not in text else cited
    wanted, tokens = tokenize(cited), tokenize(text)
    if not wanted:
        return
    needle, values = [token.value for token in wanted], [token.value for token in tokens]
    lead, tail = cited[: wanted[0].start], cited[wanted[-1].end :]
    for n, value in enumerate(values):
        if value == needle[0] and values[n : n + len(needle)] == needle:
            start, end = tokens[n].start, tokens[n + len(needle) - 1].end
            start -= len(lead) if text.endswith(lead, 0, start) else 0
            end += len(tail) if text.startswith(tail, end) else 0
            yield Span(index, start, end, text[start:end])


def parts_of(span: Span, chunk: Chunk) -> list[Part]:
    return [part for part in chunk.parts if part.start < span.end and span.start < part.end]


def whole_sentences(span: Span, chunk: Chunk) -> Span:
    """The span grown to the sentences, or the table rows, that it touches."""
    bounds = []
    for part in parts_of(span, chunk):
        text = chunk.slice(part)
        cuts = [(0, len(text))] if part.kind in ("row", "header") else sentences(text)
        bounds += [(part.start + a, part.start + len(text[:b].rstrip())) for a, b in cuts]
    touched = [(a, b) for a, b in bounds if a < span.end and span.start < b]
    start = min([span.start, *(a for a, _ in touched)])
    end = max([span.end, *(b for _, b in touched)])
    return replace(span, start=start, end=end, text=chunk.text[start:end])


def untrimmed(span: Span, chunk: Chunk) -> Span:
    """A quote that leaves out a "not" or a strike-through is shown with its whole sentence."""
    whole = whole_sentences(span, chunk)
    left_out = f"{chunk.text[whole.start : span.start]} {chunk.text[span.end : whole.end]}"
    return whole if "~~" in left_out or any(map(is_negator, tokenize(left_out))) else span


def surroundings(span: Span, chunk: Chunk) -> list[Span]:
    """What governs a quote, nearest first: its row or card, its list's lead-in, its labels."""
    parts = parts_of(span, chunk)
    around = [part for part in parts if part.kind in ("row", "record", *LABELS)]
    around += [lead for part in parts for lead in _lead_in(part, chunk)]
    around += [label for part in parts for label in reversed(chunk.context(part.start))]
    return [
        Span(span.chunk, part.start, part.end, chunk.slice(part), context=True)
        for part in dict.fromkeys(around)
        if not span.start <= part.start <= part.end <= span.end
    ]


def _lead_in(part: Part, chunk: Chunk) -> Iterator[Part]:
    """The sentence that ends in a colon before a list or a piece of code."""
    if part.kind in ("item", "code"):
        above = reversed(chunk.parts[: chunk.parts.index(part)])
        lead = next((other for other in above if other.kind != part.kind), None)
        if lead and lead.parent == part.parent and chunk.slice(lead).endswith((":", "：")):
            yield lead._replace(start=lead.start + sentences(chunk.slice(lead))[-1][0])


def is_struck(text: str, position: int) -> bool:
    return any(match.start() <= position < match.end() for match in _STRUCK.finditer(text))
