"""Turn chunks, and spans that were found in them, into what a result shows."""

import re

from scrapemind.answering.check import Span
from scrapemind.chunking.chunks import Chunk
from scrapemind.passage_links import passage_link, place
from scrapemind.results import FoundChunk, Quote
from scrapemind.retrieval.ranking import Found
from scrapemind.text.tokens import is_content, meaning, stem, tokenize


def shown(found: Found) -> list[FoundChunk]:
    return [
        FoundChunk(
            id=chunk.id,
            url=chunk.url,
            title=chunk.title,
            heading_path=chunk.heading_path,
            language=chunk.language,
            fetched_at=chunk.fetched_at,
            text=chunk.text,
            score=found.score_of(chunk),
            layout=[(part.kind, part.start, part.end) for part in chunk.parts],
        )
        for chunk in found.chunks
    ]


def quote(span: Span, chunk: Chunk, question: str, key: str = "") -> Quote:
    """The key is marked if the quote holds it, else the words that it shares with the question."""
    anchor = chunk.part_at(span.start).anchor
    marks = [] if span.context else key_span(span.text, key) or _shared(span.text, question)
    return Quote(
        text=span.text,
        chunk=span.chunk,
        start=span.start,
        url=passage_link(chunk.url, anchor, span.text),
        place=place(anchor),
        heading_path=chunk.path_at(span.start),
        marks=marks,
        context=span.context,
    )


def key_span(text: str, key: str) -> list[tuple[int, int]]:
    """Where a model's copy of some words stands in the text, grown to whole words; or nothing.

    A model may drop characters, change the spacing, or stop in the middle of a word.
    """
    letters = re.findall(r"[^\W_]", key)
    pattern = r"[^A-Za-z0-9]{0,3}?".join(map(re.escape, letters))
    whole = rf"[$€£¥]?(?<![^\W_])(?<!\d[.,]){pattern}"
    match = letters and (
        re.search(rf"{whole}(?![^\W_]|[.,]\d)%?", text, re.IGNORECASE)
        or (len(letters) > 6 and re.search(rf"{whole}[^\W_]*(?:[.,]\d+)*%?", text, re.IGNORECASE))
    )
    return [match.span()] if match else []


def _shared(text: str, question: str) -> list[tuple[int, int]]:
    wanted, marks = meaning(question), list[tuple[int, int]]()
    for token in tokenize(text):
        if is_content(token) and stem(token.value) in wanted:
            adjoins = marks and text[marks[-1][1] : token.start] in (" ", "-", "")
            marks.append((marks.pop()[0] if adjoins else token.start, token.end))
    return marks
