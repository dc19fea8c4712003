"""The tables, lists, cards and runs of headings on a page, each as rows that can be compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

from scrapemind.answering.drafters.computed.task import words_of
from scrapemind.chunking.outline import PIECE_CHARS, cells
from scrapemind.chunking.statements import Statement, split_part
from scrapemind.chunking.structure import PageStructure

RowKind = Literal["row", "column", "card", "item", "line", "section"]

_FIELD = re.compile(r"(?:(?! · ).)+")
_FIELD_START = re.compile(r"(?:\s*· |- |\d+\. )?")
_TALLY = re.compile(r"\w[^()·\n]{0,50} \(\d[\d,]*\)")
_OFFER = re.compile(r"(?!.*(?:[$€£:%]|\b(?:price|save|subscri)))(?:\S+ ){2,}\S+", re.IGNORECASE)
_MARK = re.compile(r"- |\d+\. ")
_TOTAL = re.compile(
    r"\W*(?:(?:grand |sub-?)?totals?|sum|average|mean|overall|all)\b(?! \w+ \w)", re.I
)
_LINE_CHARS = 120  # Longer paragraphs are prose, whose figures could be about anything.


@dataclass(frozen=True, slots=True)
class Field:
    """A cell, or a line of a card."""

    column: str
    text: str
    place: Statement


@dataclass(frozen=True)
class DataRow:
    name: str
    """The text that tells it from the others."""
    fields: tuple[Field, ...]

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(self.name)


@dataclass(frozen=True)
class RowGroup:
    kind: RowKind
    rows: tuple[DataRow, ...]
    page: PageStructure
    first: int
    last: int
    opening: str = ""
    """What its own part says before the first row."""

    @property
    def is_table(self) -> bool:
        return self.kind in ("row", "column")

    @property
    def is_main(self) -> bool:
        return any(field.place.part.main for row in self.rows for field in row.fields)

    @cached_property
    def labels(self) -> list[str]:
        """The headings and caption above it, nearest first."""
        above = self.page.labels_above(self.first)
        return [self.page.parts[n].text for n in above if self.page.kind(n) != "header"]

    @cached_property
    def header(self) -> list[str]:
        parent = self.page.parents[self.first]
        has_header = parent is not None and self.page.kind(parent) == "header"
        return cells(self.page.parts[parent].text) if parent is not None and has_header else []

    @cached_property
    def lead(self) -> str:
        """The sentence that introduces it."""
        n = self.first - 1
        while self.page.kind(n) in ("header", "caption"):
            n -= 1
        is_nested = self.page.kind(n) == self.kind == "item"
        is_beside = self.kind != "section" or self.page.parents[n] == self.page.parents[self.first]
        if not (is_nested or (self.page.kind(n) == "paragraph" and is_beside)):
            return ""
        return split_part(self.page.parts[n])[-1].text

    @cached_property
    def own_words(self) -> frozenset[str]:
        """Those that name this listing and no other."""
        return words_of(" ".join([*self.labels[:1], self.lead, self.opening, *self.header[:1]]))

    @cached_property
    def surroundings(self) -> frozenset[str]:
        """The words of its context, and of the paragraphs just before it."""
        near = range(max(self.first - 3, 0), self.first)
        before = [self.page.parts[n].text for n in near if self.page.kind(n) == "paragraph"]
        return self.context | words_of(" ".join(before))

    @cached_property
    def context(self) -> frozenset[str]:
        title = self.page.parts[self.first].chunk.title
        return self.own_words | words_of(" ".join([title, *self.labels]))


def listings(page: PageStructure) -> list[RowGroup]:
    """Cards, and headings, make one listing under their label whatever stands between them."""
    found: list[RowGroup] = []
    siblings: dict[tuple[str, int | None], list[int]] = defaultdict(list)
    done = -1
    for n in range(len(page.parts)):
        kind = page.kind(n)
        is_line = kind == "paragraph" and len(page.parts[n].text) <= _LINE_CHARS
        if kind in ("paragraph", "record"):
            found += _tallies(n, page)
        if is_line or (kind in ("record", "heading", "term") and not _continues(n, page)):
            is_card = is_line and " · " in page.parts[n].text
            siblings["record" if is_card else kind, page.parents[n]].append(n)
        elif kind in ("row", "item") and n > done:
            block = [m for m in page.block(n) if m >= n and page.kind(m) == kind]
            done = block[-1]
            found += _tables(block, page) if kind == "row" else _lists(block, page)
    for (kind, _), starts in siblings.items():
        if kind == "record":
            found.append(_listing("card", [_with_rest(n, page) for n in starts], page))
        elif kind == "paragraph":
            found.append(_listing("line", [[n] for n in starts], page))
        elif len(starts) > 1:
            found.append(_listing("section", [_own_parts(n, page) for n in starts], page))
    return [one for one in found if len(one.rows) > 1]


def _tallies(n: int, page: PageStructure) -> Iterator[RowGroup]:
    """A run such as `Boots (12) Hats (3) Socks (40) Belts (2)`, as in a shop's filters."""
    part, rows = page.parts[n], []
    for match in _TALLY.finditer(part.text):
        place = replace(part, start=part.start + match.start(), end=part.start + match.end())
        rows.append(DataRow(match[0], (Field("", match[0], place),)))
    if len(rows) > 3:
        opening = part.text[: rows[0].fields[0].place.start - part.start]
        yield RowGroup("line", tuple(rows), page, n, n, opening)


def _own_parts(label: int, page: PageStructure) -> list[int]:
    """A section, less any table, cards or subsections that are rows in their own right."""
    section = page.section(label)
    below = [page.kind(n) for n in section if page.parents[n] == label]
    if below.count("heading") > 1:
        section = [n for n in section if label in (n, page.parents[n])]
    nested = {"row", *(kind for kind in ("record", "heading") if below.count(kind) > 1)}
    return [n for n in section if n == label or page.kind(n) not in nested]


def _continues(n: int, page: PageStructure) -> bool:
    """It is the rest of a row, item or card that was too long for one part."""
    part, kind = page.parts[n], page.kind(n)
    if kind == "record":
        before = page.parts[n - 1]
        if page.kind(n - 1) != kind or before.chunk is part.chunk:
            return part.chunk.text[: part.start].endswith(" ")
        return len(before.text) > PIECE_CHARS - 40
    if kind == "row":
        return not part.text.startswith("|")
    return kind == "item" and not _MARK.match(part.text)


def _with_rest(n: int, page: PageStructure) -> list[int]:
    parts = [n]
    while page.kind(parts[-1] + 1) == page.kind(n) and _continues(parts[-1] + 1, page):
        parts.append(parts[-1] + 1)
    return parts


def _lists(block: Sequence[int], page: PageStructure) -> Iterator[RowGroup]:
    """A list, and each that is nested in it."""
    starts = [n for n in block if not _continues(n, page)]
    depth = min((page.parts[n].indent for n in starts), default=0)
    items: list[list[int]] = []
    for n in block:
        if not _continues(n, page) and page.parts[n].indent == depth:
            items.append([n])
        elif items:
            items[-1].append(n)
    if items:
        yield _listing("item", items, page)
    for item in items:
        yield from _lists(item[1:], page)


def _listing(kind: RowKind, groups: Sequence[Sequence[int]], page: PageStructure) -> RowGroup:
    rows = []
    for group in groups:
        parts = [page.parts[n] for n in group]
        fields = tuple(field for part in parts for field in _fields(part))
        name = parts[0].text if kind == "section" else " ".join(part.text for part in parts)
        if kind == "card" and len(offers := _offers(fields)) > 1:
            rows += offers
        elif fields and not (kind == "item" and re.match(r"(?:sub)?total\b", fields[0].text, re.I)):
            rows.append(DataRow(name, fields))
    return RowGroup(kind, tuple(rows), page, groups[0][0], groups[-1][-1])


def _offers(fields: Sequence[Field]) -> list[DataRow]:
    """The names in a card that each have a price of their own after them, as in a price list."""
    return [
        DataRow(f"{name.text} {price.text}", (name, price))
        for name, price in pairwise(fields)
        if re.match(r"[$€£]\d", price.text) and _OFFER.fullmatch(name.text)
    ]


def _fields(part: Statement) -> Iterator[Field]:
    if part.part.kind in ("code", "header", "gap"):
        return
    for line in _FIELD.finditer(part.text):
        mark = _FIELD_START.match(line[0])
        start = part.start + line.start() + (mark.end() if mark else 0)
        place = replace(part, start=start, end=part.start + line.end())
        if place.text.strip() and (part.part.kind != "paragraph" or len(line[0]) <= _LINE_CHARS):
            yield Field("", place.text, place)


def _tables(block: Sequence[int], page: PageStructure) -> Iterator[RowGroup]:
    """A table as it stands, and turned so that its columns are the rows."""
    table = RowGroup("row", (), page, block[0], block[-1])
    header = table.header
    grid = [(cells(page.parts[n].text), page.parts[n]) for n in block if not _continues(n, page)]
    grid = [(row, at) for row, at in grid if len(set(row)) > 1 or len(row) == 1]
    grid = [(row, at) for row, at in grid if not _TOTAL.match(next(filter(None, row), ""))]
    rows = []
    for row, at in grid:
        names = [*header, *(f"column {n + 1}" for n in range(len(header), len(row)))]
        fields = tuple(Field(name, cell, at) for name, cell in zip(names, row, strict=False))
        rows.append(DataRow(" ".join(row), fields))
    yield replace(table, rows=tuple(rows))
    columns = [
        DataRow(name, tuple(Field(row[0], row[n], at) for row, at in grid if n < len(row)))
        for n, name in enumerate(header)
        if n and name and not _TOTAL.match(name)
    ]
    yield replace(table, kind="column", rows=tuple(columns))
