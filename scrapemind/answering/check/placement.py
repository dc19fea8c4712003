"""A value that does stand in the quotes must also belong to what the answer says it does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from scrapemind.answering.check.facts import Unsupported
from scrapemind.answering.check.quantities import Quantity, quantities
from scrapemind.answering.check.quotes import Span, parts_of
from scrapemind.chunking.chunks import Chunk
from scrapemind.chunking.outline import cells
from scrapemind.text import vocabulary as words
from scrapemind.text.tokens import is_negator, meaning, tokenize

_BREAK = re.compile(
    r"[,;](?=\s)(?!\s\d{4}\b)|\.\s|[\n·|]|\b(?:and|but|or|while|whereas)\b|\s\((?=[^)]*\d)", re.I
)


@dataclass(frozen=True)
class _Cell:
    text: str
    header: str
    row: frozenset[str]
    """What the first cell of its row is about."""

    @cached_property
    def column(self) -> frozenset[str]:
        return meaning(self.header)

    @cached_property
    def values(self) -> list[Quantity]:
        return [quantity for quantity in quantities(self.text) if not quantity.vague]

    @cached_property
    def tick(self) -> bool | None:
        folded = self.text.casefold()
        return folded in words.YES_CELLS if folded in words.YES_CELLS | words.NO_CELLS else None

    def is_stated(self, text: str) -> bool:
        if self.values:
            return any(own.bears(claim) for own in self.values for claim in quantities(text))
        if self.tick is not None:
            return len(self.text) > 2 and self.text != "Yes" and self.is_copied(text)
        return frozenset() < meaning(self.text) <= meaning(text)

    def is_copied(self, text: str) -> bool:
        return bool(re.search(rf"(?:^|: | is ){re.escape(self.text)}(?:[;.,]|\s*$)", text))

    def could_be_put_for(self, other: "_Cell", statement: str) -> bool:
        """In `Saturday's fare is £5` a price is not taken for a time; in `Saturday: £5` it is."""
        if self.row != other.row and self.column != other.column:
            return False
        shapes, others = ({value.shape for value in cell.values} for cell in (self, other))
        equated = rf"(?:^\W*|the |; ){re.escape(other.header)}(?::| is) {re.escape(self.text)}"
        return bool(shapes & others or not (shapes and others) or re.search(equated, statement))

    def named_by(self, topic: frozenset[str]) -> tuple[float, int]:
        shares = [_share(label, topic) for label in (self.row, self.column)]
        return sum(s for s in shares if s >= 0.5), len((self.row | self.column) & topic)


def check_cells(
    answer: str, question: str, quotes: Sequence[Span], chunks: Sequence[Chunk]
) -> bool:
    """Raises on a value from another column or row. True if a tick or a cross bore it out."""
    table = [cell for span in quotes for cell in _cells(span, chunks[span.chunk])]
    labels = frozenset().union(*(cell.column for cell in table))
    values = frozenset().union(*(meaning(cell.text) for cell in table if cell.values))
    asked = frozenset() if meaning(answer) & labels else meaning(question)
    for statement, stated in _statements(answer, table):
        topic = (meaning(statement) | asked) - (values - labels)
        for cell in stated:
            fit = max(other.named_by(topic) for other in stated if other.text == cell.text)
            for rival in (other for other in table if cell.could_be_put_for(other, statement)):
                better = rival.named_by(topic) > fit and _is_named_apart(rival, cell, topic)
                if better and rival not in stated and not rival.is_copied(statement):
                    raise Unsupported(f"“{cell.text}” stands in another column or row of the table")
    return _check_ticks(answer, question, table)


def _is_named_apart(rival: _Cell, cell: _Cell, topic: frozenset[str]) -> bool:
    own, other = (cell.column, rival.column) if cell.row == rival.row else (cell.row, rival.row)
    both_named = _share(own - other, topic) == 1
    return _share(other, topic) >= 0.5 and bool((other - own) & topic or other < own) > both_named


def _check_ticks(answer: str, question: str, table: list[_Cell]) -> bool:
    ticks = [cell for cell in table if cell.tick is not None]
    named = [cell for cell in ticks if _share(cell.column, meaning(answer)) >= 0.5]
    named = named or [cell for cell in ticks if _share(cell.column, meaning(question)) >= 0.5]
    if len({cell.tick for cell in named}) != 1 or any(
        c.tick is None and c.is_stated(answer) for c in table
    ):
        return False
    tokens = tokenize(answer)
    denies = any(is_negator(t) or (t.value in words.NO_CELLS and t.value != "x") for t in tokens)
    if denies == named[0].tick and not named[0].is_copied(answer):
        raise Unsupported("the table says the reverse in that column")
    return True


def _cells(span: Span, chunk: Chunk) -> Iterator[_Cell]:
    for part in parts_of(span, chunk):
        header = chunk.parts[part.parent]
        if part.kind == "row" and part.parent >= 0 and header.kind == "header":
            names, row = cells(chunk.slice(header)), cells(chunk.slice(part))
            if len(names) == len(row):
                for name, text in zip(names[1:], row[1:], strict=True):
                    yield _Cell(text, name, meaning(row[0]))


def _statements(answer: str, table: list[_Cell]) -> list[tuple[str, list[_Cell]]]:
    """The answer in pieces, each with the cells that it states and the words that lead to them."""
    written = "\0".join(cell.text for cell in table)
    cuts = [
        cut.end()
        for cut in _BREAK.finditer(answer)
        if answer[max(cut.start() - 3, 0) : cut.end() + 3] not in written
    ]
    statements, lead = [], ""
    for start, end in pairwise([0, *cuts, len(answer)]):
        piece = answer[start:end]
        if stated := [cell for cell in table if cell.is_stated(piece)]:
            statements.append((lead + piece, stated))
        lead = "" if stated else lead + piece
    if statements:
        statements[-1] = statements[-1][0] + lead, statements[-1][1]
    return statements


def check_neighbours(answer: str, sentences: Sequence[Span], chunks: Sequence[Chunk]) -> None:
    """Of `adults £12, children £5`, catch `adults pay £5`; likewise of two plans' sections."""
    given = [
        (value, label | meaning(" ".join(chunks[span.chunk].path_at(span.start)[-1:])))
        for span in sentences
        for value, label in _labelled(span.text)
    ]
    for claim, topic in _labelled(answer):
        own = [label for value, label in given if value.bears(claim)]
        for rival, label in given:
            if not own or _share(label.difference(*own), topic) <= 0.5:
                continue
            names_own = any(mine <= label or (mine - label) & topic for mine in own)
            if rival.shape == claim.shape and not names_own:
                written = answer[claim.start : claim.end]
                raise Unsupported(f"its quotes give “{written}” for something else")


def _labelled(text: str) -> Iterator[tuple[Quantity, frozenset[str]]]:
    """Each value, with the other words of its phrase."""
    cuts = [0, *(cut.end() for cut in _BREAK.finditer(text)), len(text) + 1]
    for value in quantities(text):
        if not value.vague:
            start = max(cut for cut in cuts if cut <= value.start)
            end = min(cut for cut in cuts if cut >= value.end)
            yield value, meaning(f"{text[start : value.start]} {text[value.end : end]}")


def _share(label: frozenset[str], topic: frozenset[str]) -> float:
    return len(label & topic) / len(label) if label else 0
