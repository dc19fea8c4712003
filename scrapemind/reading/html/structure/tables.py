"""Turn a table's cells into rows of text, each value under its own column's name."""

import re
from dataclasses import dataclass

from scrapemind.reading.html.parse.inline import escape, plain
from scrapemind.reading.html.parse.layout import Box, Layout, merge
from scrapemind.reading.html.parse.tree import LimitError
from scrapemind.reading.html.parse.values import CROSS, CURRENCIES, TICK

MAX_SPREAD_CHARS = 5_000_000
"""How much text the spreading of merged cells may add to one page."""

_MAX_COLSPAN = 1000
_CELL_LINES = 100
_PROSE_CELL_CHARS = 600
_ICON_WORDS = {TICK: "Yes", CROSS: "No"}
_SIGNS = frozenset(CURRENCIES)
_AMOUNT = re.compile(r"[-−(]?[\d,.]+\)?|[-–—]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(slots=True, eq=False)
class _GridCell:
    text: str = ""
    linked: str = ""
    is_header: bool = False
    is_bold: bool = False
    across: int = 1
    down: int = 1
    """0 stands for all the rows below."""


_EMPTY = _GridCell()
_Grid = list[list[_GridCell]]


class Tables:
    """Reads the tables of one page, which share one allowance for merged cells."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._allowance = MAX_SPREAD_CHARS
        self._last_table = -1

    def read(self, table: Box) -> list[list[Box]]:
        """Merge a data table's lines into one. Of a table used for layout, return the rows."""
        holds_table = self._last_table >= table.start
        rows, head_rows = _rows(table)
        if not rows or not self._is_data(rows, holds_table):
            return rows
        grid = self._spread(rows)
        if not grid or len(grid[0]) < 2:
            return rows
        caption = self._caption(table, grid)
        header_rows = _count_header_rows(grid, head_rows)
        line = merge(self._layout.inside(table), "")
        line.text, line.linked = _written(grid, header_rows)
        line.kind, line.caption, line.bold = "table", caption, False
        line.link_chars = min(line.link_chars, len(line.text))
        line.html = _CONTROLS.sub("", table.node.html or "")
        self._last_table = table.start
        return []

    def _is_data(self, rows: list[list[Box]], holds_table: bool) -> bool:
        if holds_table or len(rows) < 2:
            return False
        cells = [cell for row in rows for cell in row]
        has_header = any(cell.tag == "th" for cell in cells)
        lines = self._layout.lines
        for cell in cells:
            if cell.end - cell.start > _CELL_LINES:
                return False
            inside = lines[cell.start : cell.end]
            size = sum(len(line.text) for line in inside)
            if size > _PROSE_CELL_CHARS * (8 if has_header else 1):
                return False
            if not has_header and (len(inside) > 8 or any(i.tag in ("h1", "pre") for i in inside)):
                return False
        return True

    def _spread(self, rows: list[list[Box]]) -> _Grid:
        """Copy each merged cell into every place that it covers."""
        places: list[dict[int, _GridCell]] = [{} for _ in rows]
        starts = set()
        is_ledger = not any(box.tag == "th" for row in rows for box in row)
        for n, row in enumerate(rows):
            column = 0
            cells = [self._cell(box) for box in row]
            for cell in _whole_amounts(cells) if is_ledger else cells:
                while column in places[n]:
                    column += 1
                across, covered = cell.across, places[n : n + (cell.down or len(rows))]
                self._spend(3 * (across * len(covered) - 1))
                for place in covered:
                    place.update(dict.fromkeys(range(column, column + across), cell))
                if cell.text:
                    starts.add(column)
                column += across
        columns = sorted(starts)
        self._spend(3 * (len(columns) * len(rows) - sum(map(len, rows))))
        grid = [[place.get(column, _EMPTY) for column in columns] for place in places]
        texts = [cell for row in grid for cell in row]
        self._spend(sum(len(c.linked) for c in texts) - sum(len(c.linked) for c in set(texts)))
        return [row for row in grid if any(cell.text for cell in row)]

    def _spend(self, chars: int) -> None:
        self._allowance -= max(chars, 0)
        if self._allowance < 0:
            raise LimitError(
                f"tables whose merged cells spread over {MAX_SPREAD_CHARS:,} characters"
            )

    def _cell(self, box: Box) -> _GridCell:
        texts, links, bold = list[str](), list[str](), True
        for line in self._layout.inside(box):
            text = plain(line.text.partition("\n")[2].rstrip("`")) if line.kind == "code" else None
            gap = "; " if line.kind == "item" and texts and texts[-1][-1] not in ".:;," else " "
            texts += [gap, text or line.text]
            links += [gap, escape(text) if text else line.linked]
            bold &= line.bold
        text, linked = (
            "".join(parts[1:]).replace("\n", " ").replace("|", "\\|") for parts in (texts, links)
        )
        if text in _ICON_WORDS:
            text = linked = _ICON_WORDS[text]
        across = min(_span(box, "colspan") or 1, _MAX_COLSPAN)
        return _GridCell(text, linked, box.tag == "th", bold, across, _span(box, "rowspan"))

    def _caption(self, table: Box, grid: _Grid) -> str:
        """Also a first row of one cell across all columns, which is taken out of the grid."""
        boxes = [box for box in table.children if box.tag == "caption"]
        titles = [line.text for box in boxes for line in self._layout.inside(box)]
        if len(grid) > 2 and len(set(grid[0])) == 1:
            titles.append(grid.pop(0)[0].text)
        return plain(" ".join(titles) or table.attributes.get("aria-label") or "")


def _whole_amounts(cells: list[_GridCell]) -> list[_GridCell]:
    """Accounts align their figures by giving `$` and the `)` of a loss cells of their own."""
    joined = cells[:1]
    for cell in cells[1:]:
        left = joined[-1]
        is_signed = left.text in _SIGNS and _AMOUNT.fullmatch(cell.text)
        is_closed = cell.text in (")", ")%", "%)") and "(" in left.text
        if (is_signed or is_closed) and left.down == cell.down:
            left.text, left.linked = left.text + cell.text, left.linked + cell.linked
            left.across += cell.across
        else:
            joined.append(cell)
    return joined


def _rows(table: Box) -> tuple[list[list[Box]], int]:
    """The cells by row, and how many rows the `thead` has. No rows, if text lies outside them."""
    groups: dict[str, list[list[Box]]] = {"thead": [], "tbody": [], "tfoot": []}
    stack, lines = [(box, "tbody") for box in reversed(table.children)], 0
    while stack:
        box, group = stack.pop()
        if box.tag == "tr":
            groups[group].append(cells := _cells(box))
            lines += sum(cell.end - cell.start for cell in cells)
        elif box.tag == "caption":
            lines += box.end - box.start
        else:
            group = box.tag if box.tag in groups else group
            stack += [(child, group) for child in reversed(box.children)]
    if lines < table.end - table.start:
        return [], 0
    return [row for group in groups.values() for row in group], len(groups["thead"])


def _cells(row: Box) -> list[Box]:
    """ARIA allows wrappers between a row and its cells."""
    cells, stack = [], row.children[::-1]
    while stack:
        box = stack.pop()
        if box.tag in ("td", "th"):
            cells.append(box)
        else:
            stack += box.children[::-1]
    return cells


def _span(cell: Box, name: str) -> int:
    value = cell.attributes.get(name) or cell.attributes.get(f"aria-{name}")
    digits = re.match(r"\s*([0-9]{1,9})", value) if value else None
    return int(digits[1]) if digits else 1


def _count_header_rows(grid: _Grid, declared: int) -> int:
    count = 0
    for row in grid[: min(len(grid) - 1, 4)]:
        is_labels = all(cell.is_header or not cell.text for cell in row) and any(
            cell.is_header and cell.text for cell in row[1:]
        )
        if not (is_labels or count < declared) or (count and len(set(row)) == 1):
            break
        count += 1
    if count > 1 and count == len(grid) - 1 and all(cell.is_header for cell in grid[-1]):
        return 1 if len(grid[0]) > 2 else 0  # Every cell is a `th`, which then says nothing.
    return count or int(len(grid) > 1 and _looks_like_header(grid[0], grid[1]))


def _looks_like_header(first: list[_GridCell], second: list[_GridCell]) -> bool:
    if not all(cell.text for cell in first[1:]):
        return False
    if all(cell.is_bold or cell.is_header for cell in first):
        return not all(cell.is_bold for cell in second)
    if len(first) == 2:
        return not first[0].text  # Otherwise it is a key and its value, like the rows below.
    is_names = all(len(c.text) < 40 and not re.search(r"\d", c.text) for c in first)
    has_values = any(re.search(r"\d", cell.text) for cell in second[1:])
    answers = {"yes", "no", "-", "n/a"} & {cell.text.lower() for cell in first[1:]}
    return not first[0].text or (is_names and has_values and not answers)


def _written(grid: _Grid, header_rows: int) -> tuple[str, str]:
    """The table as plain text and as Markdown, which demands a header even if it is empty."""
    width = len(grid[0])
    names = [
        dict.fromkeys(c for c in column if c.text)
        for column in zip(*grid[:header_rows], strict=True)
    ]
    header = [_GridCell(" ".join(c.text for c in n), " ".join(c.linked for c in n)) for n in names]
    # A row of one cell titles the rows below it, and is no column's value.
    body = [
        [row[0], *[_EMPTY] * (width - 1)] if row[0] is row[-1] else row
        for row in grid[header_rows:]
    ]
    top = [header or [_EMPTY] * width, [_GridCell("---", "---")] * width]
    return (
        "\n".join(
            f"| {' | '.join([c.text for c in row])} |" for row in (top if header else []) + body
        ),
        "\n".join(f"| {' | '.join([c.linked for c in row])} |" for row in top + body),
    )
