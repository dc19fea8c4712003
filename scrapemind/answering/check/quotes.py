"""Find a model's quotes in the chunks, and grow them to what must be shown with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from scrapemind.answering.draft import Citation
from scrapemind.answering.wording.excerpts import (
    Excerpt,
    block_excerpt,
    excerpt,
    statement_excerpt,
)
from scrapemind.chunking.chunks import Chunk
from scrapemind.chunking.statements import Statement, statements
from scrapemind.chunking.structure import PageStructure
from scrapemind.retrieval.pages import Pages
from scrapemind.text import questions
from scrapemind.text.tokens import meaning, tokenize

_MAX_LINES = 20


@dataclass(frozen=True, slots=True)
class Located:
    """Where in a chunk some cited words stand."""

    chunk: Chunk
    start: int
    end: int

    @property
    def statements(self) -> list[Statement]:
        """The whole sentences, rows and cards that it touches."""
        return [s for s in statements(self.chunk) if s.start < self.end and self.start < s.end]


def locate(citation: Citation, chunks: Sequence[Chunk], about: str = "") -> Located | None:
    """Where the cited words stand, whole and in one run, in the chunk named or else in another.

    Of several places, the one whose headings best fit `about` wins.
    """
    topic = meaning(about)

    def fit(place: Located) -> int:
        around = [*place.chunk.context(place.start), place.chunk.part_at(place.start)]
        return len(topic & meaning(" ".join(map(place.chunk.slice, around))))

    for index in sorted(range(len(chunks)), key=lambda index: index != citation.chunk):
        if places := [p for p in _occurrences(citation.text, chunks[index]) if p.statements]:
            return max(places, key=fit)
    return None


def locate_lines(citation: Citation, chunks: Sequence[Chunk], about: str) -> list[Located]:
    """Like `locate`, but a quote may skip from a heading or header to a line that it governs."""
    if whole := locate(citation, chunks, about):
        return [whole]
    lines = [line for line in citation.text.splitlines() if tokenize(line)]
    places = (locate(replace(citation, text=line), chunks, about) for line in lines[:_MAX_LINES])
    found = list(filter(None, takewhile(bool, places)))
    if len(found) < max(len(lines), 2) or len({place.chunk.id for place in found}) > 1:
        return []
    chunk = found[0].chunk
    labels = chunk.context(found[-1].start)
    above = [chunk.part_at(place.end - 1) for place in found[:-1]]
    in_one_table = all(
        part in labels or (part.kind == "row" and chunk.context(part.start) == labels)
        for part in above
    )
    return found if in_one_table else []


def _occurrences(cited: str, chunk: Chunk) -> Iterator[Located]:
    cited = re.sub(r"(?<=\d)  +(?=\d)", " ", cited) if cited not in chunk.text else cited
    needle, tokens = [token.value for token in tokenize(cited)], tokenize(chunk.text)
    values = [token.value for token in tokens]
    for n, value in enumerate(values if needle else ()):
        if value == needle[0] and values[n : n + len(needle)] == needle:
            yield Located(chunk, tokens[n].start, tokens[n + len(needle) - 1].end)


def whole_excerpts(places: Sequence[Located], question: str, pages: Pages) -> list[Excerpt]:
    """One excerpt for the quotes under each heading, with their conditions, lists and code."""
    quoted = [statement for place in places for statement in place.statements]
    labels = {(s.chunk.id, label.start) for s in quoted for label in s.chunk.context(s.start)}
    groups: dict[object, tuple[PageStructure, list[Excerpt]]] = {}
    for statement in (one for one in quoted if one.place not in labels):
        page = pages.of(statement.chunk)
        _, excerpts = groups.setdefault(
            (statement.chunk.url, page.parents[page.index_of(statement)]), (page, [])
        )
        if not any(one.covers(statement) for one in excerpts):
            excerpts.append(_whole(statement, quoted, question, page))
    return [_joined(excerpts, page) for page, excerpts in groups.values()]


def _whole(
    statement: Statement, quoted: list[Statement], question: str, page: PageStructure
) -> Excerpt:
    """A list is given whole if that was asked for, or if all that the model saw of it is quoted."""
    block = page.block(page.index_of(statement))
    if statement.part.kind == "item":
        parts = {(one.chunk.id, one.part.start) for one in quoted}
        seen = [page.parts[n] for n in block if page.parts[n].chunk.id == statement.chunk.id]
        is_steps = statement.text[0].isdigit() and questions.asks_how(question)
        has_all = len(seen) > 1 and all(one.place in parts for one in seen)
        if is_steps or has_all or questions.asks_for_all(question):
            return block_excerpt(block, page)
    return statement_excerpt(statement, page)


def _joined(excerpts: list[Excerpt], page: PageStructure) -> Excerpt:
    if len(excerpts) == 1:
        return excerpts[0]
    pieces = [piece for one in excerpts for piece in one.pieces]
    joined = excerpt("block", sorted(pieces, key=lambda one: (page.index_of(one), one.start)))
    return replace(joined, left=joined.left or max(one.left for one in excerpts))
