"""The parts of a chunk's text, and the stretches of it that are marked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from scrapemind.chunking.outline import cells

if TYPE_CHECKING:
    from scrapemind.results import FoundChunk

Span = tuple[int, int]

_TABULAR = ("header", "row")


@dataclass(frozen=True, slots=True)
class Segment:
    """A heading, paragraph, table row or the like, by its place in a text."""

    kind: str
    start: int
    end: int
    level: int = 0
    table: int = 0
    """The same for the header and rows of one table, and 0 outside any."""
    folded: bool = False

    def touches(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end

    def within(self, start: int, end: int) -> "Segment":
        return replace(self, start=max(self.start, start), end=min(self.end, end))


def segments_of(chunk: "FoundChunk") -> list[Segment]:
    """A chunk's layout, with the paragraphs and rows that were cut for length put together."""
    text, tables = chunk.text, 0
    segments: list[Segment] = []
    for kind, start, end in chunk.layout:
        last = segments[-1] if segments else Segment("", 0, 0)
        gap = text[last.end : start]
        is_cut_row = kind == "row" and gap == "\n" and not _is_whole_row(text, last, start)
        if kind == last.kind and (gap == " " or is_cut_row):
            segments[-1] = replace(last, end=end)
        elif kind in _TABULAR:
            tables += not last.table or "\n\n" in gap
            segments.append(Segment(kind, start, end, table=tables))
        else:
            indent = gap.rpartition("\n")[2]
            level = indent.count("#") if kind == "heading" else len(indent) // 2 + 1
            segments.append(Segment(kind, start, end, level))
    return segments


def _is_whole_row(text: str, row: Segment, next_start: int) -> bool:
    return text.endswith(" |", 0, row.end) and text.startswith("|", next_start)


def cell_spans(text: str, row: Segment) -> Iterator[Span]:
    end = row.start
    for cell in cells(text[row.start : row.end]):
        start = text.index(cell, text.index("|", end) + 1)
        end = start + len(cell)
        yield start, end


def divide(start: int, end: int, spans: Iterable[Span]) -> Iterator[tuple[bool, int, int]]:
    """Cut a stretch into those parts that lie inside any of `spans` and those that do not."""
    for low, high in sorted(spans):
        low, high = max(low, start), min(high, end)
        if low < high:
            if start < low:
                yield False, start, low
            yield True, low, high
            start = high
    if start < end:
        yield False, start, end
