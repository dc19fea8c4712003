"""A chunk's or a page's text as headings, paragraphs, tables and code, with exact highlights."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from scrapemind.chunking.outline import cells
from scrapemind.page import Block
from scrapemind.presentation.quotes import span_of
from scrapemind.presentation.segments import Segment, cell_spans, divide
from scrapemind.results import Quote
from scrapemind.ui.views.markup import Content, Html, direction, join, said, tag

_MARKER = re.compile(r"(?:-|\w{1,6}[.)]) ")
_SAMPLE = 2000
_RULE = re.compile(r"\|(?: *:?-{3,}:? *\|)+")


def blocks(run: Sequence[Block]) -> Html:
    """A page's blocks, whole."""
    around = " ".join(block.text[:200] for block in run[:20])
    return join(_block(block, around) for block in run)


def _block(block: Block, around: str) -> Html:
    text = block.text
    if block.kind == "code":
        text = text.partition("\n")[2].rpartition("\n")[0]
    if block.kind != "table":
        return Prose(text, around=around).show([Segment(block.kind, 0, len(text), block.level)])
    rows = [Segment("row", *row.span(), table=1) for row in re.finditer(r".+", text)]
    if len(rows) > 1 and _RULE.fullmatch(text, rows[1].start, rows[1].end):
        rows[:2] = [replace(rows[0], kind="header")]
    caption = said("p.caption", block.caption, around) if block.caption else None
    return join(caption, Prose(text, around=around).show(rows))


class Prose:
    """Shows lines of one text, with its quotes marked and their key words marked more."""

    def __init__(self, text: str, quotes: Sequence[Quote] = (), around: str = "") -> None:
        self._text, self._around = text, (around or text)[:_SAMPLE]
        self._quoted = [span_of(quote) for quote in quotes]
        self._keys = [(q.start + start, q.start + end) for q in quotes for start, end in q.marks]

    def show(self, lines: Sequence[Segment]) -> Html:
        groups = ((n, list(group)) for n, group in groupby(lines, key=lambda line: line.table))
        return join(self._table(run) if table else map(self._line, run) for table, run in groups)

    def _line(self, line: Segment) -> Html:
        classes = f"{line.kind}.level-{min(line.level, 5)}{'.folded' if line.folded else ''}"
        if line.kind == "code":
            return tag(f"pre.{classes}", tag("code", self._words(line.start, line.end)), dir="ltr")
        way = self._direction(line.start, line.end)
        marker = _MARKER.match(self._text, line.start, line.end) if line.kind == "item" else None
        if not marker:
            return tag(f"p.{classes}", self._words(line.start, line.end), dir=way)
        bullet = tag("span.marker", "• " if marker[0] == "- " else marker[0])
        return tag(f"p.{classes}", bullet, self._words(marker.end(), line.end), dir=way)

    def _table(self, rows: list[Segment]) -> Html:
        selector = "div.table.folded" if all(row.folded for row in rows) else "div.table"
        first = rows[0]
        names = cells(self._text[first.start : first.end]) if first.kind == "header" else []
        columns = {n: name.replace("\\|", "|") for n, name in enumerate(names)}
        table = tag("table", (self._row(row, columns) for row in rows))
        return tag(selector, table, dir=self._direction(first.start, rows[-1].end))

    def _direction(self, start: int, end: int) -> str:
        return direction(self._text[start:end], self._around)

    def _row(self, row: Segment, columns: dict[int, str]) -> Html:
        name = "th" if row.kind == "header" else "td"
        if self._text.startswith("|", row.start):
            shown = [
                tag(
                    name,
                    tag("bdi", self._words(*cell, in_cell=True), dir=self._direction(*cell)),
                    data_column=columns.get(n),
                )
                for n, cell in enumerate(cell_spans(self._text, row))
            ]
        else:  # The end of a row that began elsewhere: its columns are not known.
            shown = [tag(name, self._words(row.start, row.end), colspan=str(len(columns) or 1))]
        return tag("tr.folded" if row.folded else "tr", shown)

    def _words(self, start: int, end: int, *, in_cell: bool = False) -> Iterator[Content]:
        def plain(start: int, end: int) -> str:
            return self._text[start:end].replace("\\|", "|") if in_cell else self._text[start:end]

        for quoted, *stretch in divide(start, end, self._quoted):
            words = [
                tag("b", plain(*part)) if is_key else plain(*part)
                for is_key, *part in divide(stretch[0], stretch[1], self._keys)
            ]
            yield tag("mark", words) if quoted else words
