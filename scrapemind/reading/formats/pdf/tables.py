"""Finding rows among a page's lines, and tables among its rows, by how they line up."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from scrapemind.reading.formats.grids import Grid, count_header_rows, is_figure
from scrapemind.reading.formats.pdf.geometry import Cell, Table, TextLine
from scrapemind.reading.formats.pdf.ruled import with_ruled_tables

Row = list[Cell]

_TALLEST_CELL = 8
"""Lines. A longer run of them beside another is a column of the page."""
_MARKER = re.compile(r"[^\w\s]|o|\(?(\d{1,3}|[a-zA-Z]|[ivx]+)[.)]|\d{1,2}(\.\d{1,2})+\.?|\[\d+\]")
_FIGURE = re.compile(r"\W{0,3}\d[\d\s.,:]*\W{0,2}")


def tables_and_lines(lines: list[TextLine], open_columns: int) -> Iterator[Table | TextLine]:
    """The lines in their order, with those that form a table gathered into its rows.

    If the page before ended in a table of `open_columns`, one row is enough to carry it on.
    """
    for _, group in groupby(with_ruled_tables(lines), type):
        parts = list(group)
        yield from (part for part in parts if not isinstance(part, TextLine))
        for rows in _runs(_rows([part for part in parts if isinstance(part, TextLine)])):
            if len(rows) > 1 or len(rows[0]) == open_columns:
                yield _aligned(rows)
            else:
                yield from _unfolded(rows[0])
            open_columns = 0


def _runs(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows of each table together, and every other row alone."""
    run: list[Row] = []
    for row, following in zip(rows, [*rows[1:], []], strict=False):
        if _is_wide(row) or (run and _is_inside(run[-1], row, following)):
            run.append(row)
            continue
        yield from [run, [row]] if run else [[row]]
        run = []
    if run:
        yield run


def _is_wide(row: Row) -> bool:
    return len(row) > 1 and not _is_marked(row) and not any(cell[0].level for cell in row)


def _is_inside(above: Row, lone: Row, below: Row) -> bool:
    """A label or a note between two rows of values does not end their table."""
    if len(lone) > 1 or not _is_wide(below) or abs(len(above) - len(below)) > 1:
        return False
    line, first = lone[0][0], below[0][0]
    return (
        not line.level
        and line.size < 1.1 * first.size
        and abs(above[0][-1].y - first.y) < 5 * first.size
        and _distance(_span(above[-1]), _span(below[-1])) < 0
        and any(is_figure(cell[0].text) for cell in below[1:])
    )


def _rows(lines: list[TextLine]) -> list[Row]:
    rows: list[Row] = []
    for line in lines:
        row = rows[-1] if rows else []
        if len(row) > 1 and _wraps(row, line):
            row[-1].append(line)
        elif row and _is_next_cell(row, line):
            while len(row) == 1 and len(rows) > 1 and _began_cell(rows[-2], row[0], line):
                row[0].insert(0, rows.pop(-2)[0][0])
            row.append([line])
        else:
            rows.append([[line]])
    return rows


def _wraps(row: Row, line: TextLine) -> bool:
    return (
        line.is_under(row[-1][-1])
        and line.left > max(other.right for other in row[-2])
        and not (_FIGURE.fullmatch(line.text) and _FIGURE.fullmatch(row[-1][-1].text))
    )


def _is_next_cell(row: Row, line: TextLine) -> bool:
    first, last = row[0][0], row[-1][-1]
    lowest = min(cell[-1].y for cell in row) - 0.6 * line.size
    is_level = lowest < line.y < first.y + _TALLEST_CELL * 1.2 * line.size
    return is_level and line.left > last.right


def _began_cell(earlier: Row, cell: Cell, beside: TextLine) -> bool:
    """Whether a lone line was really the top of the first cell of the row that `beside` joins."""
    line = earlier[0][0]
    return (
        len(earlier) == 1
        and cell[0].is_under(line)
        and line.right < beside.left
        and line.y - beside.y < max(beside.y - cell[-1].y, 0) + 0.9 * line.size
    )


def _is_marked(row: Row) -> bool:
    """A bullet or a clause's number, and its text."""
    return (
        len(row) == 2
        and len(row[0]) == 1
        and bool(_MARKER.fullmatch(row[0][0].text))
        and not _FIGURE.fullmatch(row[1][0].text)
    )


def _unfolded(row: Row) -> Iterator[TextLine]:
    """A row that is no table's, as plain lines."""
    line, *rest = (line for cell in row for line in cell)
    for other in rest:
        if abs(other.y - line.y) < 0.6 * other.size:
            line = replace(other, text=f"{line.text} {other.text}", left=line.left)
        else:
            yield line
            line = other
    yield line


def _aligned(rows: list[Row]) -> Table:
    """Each cell goes under the nearest cell of the fullest row, so that gaps stay gaps."""
    columns = [_span(cell) for cell in max(rows, key=len)]
    for cell in (row[0] for row in rows if len(row) == 1):
        if _span(cell)[1] < columns[0][0]:  # A label that stands between two rows.
            columns.insert(0, _span(cell))
    table = []
    for row in rows:
        cells: Row = [[] for _ in columns]
        column = -1
        for position, cell in enumerate(row):
            free = range(column + 1, len(columns) - len(row) + position + 1)
            column = min(free, key=lambda n: _distance(columns[n], _span(cell)))
            cells[column] = cell
        table.append(cells)
    _spread_headers(table)
    _spread_centred_cells(table)
    return _with_labels_spread(table)


def _count_headers(table: Table) -> int:
    return count_header_rows([[cell[0].text if cell else "" for cell in row] for row in table[:3]])


def _spread_headers(table: Table) -> None:
    """A name above several columns belongs to each of them."""
    if _count_headers(table) > 1:
        names = [name for name, below in zip(table[0], table[1], strict=True) if name and below]
        for n, below in enumerate(table[1]):
            if names and below and not table[0][n]:
                table[0][n] = min(names, key=lambda name: _distance(_span(name), _span(below)))


def _spread_centred_cells(table: Table) -> None:
    """Leading cells that stand midway between two rows are in both."""
    for above, row in pairwise(table):
        if len(above[-1]) == len(row[-1]) == 1:
            middle = (above[-1][0].y + row[-1][0].y) / 2
            for n, cell in enumerate(above):
                if row[n] or not cell or abs((cell[0].y + cell[-1].y) / 2 - middle) > 2:
                    break
                row[n] = cell


def _with_labels_spread(table: Table) -> Table:
    """A label beside several rows belongs to each: to those between its rules, or else below it."""
    body = table[_count_headers(table) :]
    if len(table[0]) < 3 or all(row[0] for row in body) or not any(any(r[1:]) for r in body):
        return table
    labels = [row[0] for row in body if row[0]]
    seconds = Counter(row[1][0].text for row in body if row[1])
    is_top_aligned = bool(body[0][0]) and all(map(_is_level, body))
    above: Cell = []
    for row in body:
        above = row[0] or above
        if row[0]:
            continue
        y = next(cell[0].y for cell in row if cell)
        ruled = [label for label in labels if label[0].rules.bottom < y < label[0].rules.top]
        if len(ruled) == 1 and math.isfinite(ruled[0][0].rules.bottom - ruled[0][0].rules.top):
            row[0] = ruled[0]
        elif row[1] and not is_figure(row[1][0].text):
            is_total = row is body[-1] and seconds[row[1][0].text] == 1
            if not is_top_aligned:
                row[0] = _centred_label(y, labels, body)
            elif not is_total:
                row[0] = above
    uses = Counter(id(row[0]) for row in table)
    return [row for row in table if any(row[1:]) or uses[id(row[0])] == 1]


def _is_level(row: Row) -> bool:
    """Whether a row's label, if it has one, stands no lower than the row's other cells."""
    others = [cell[0].y for cell in row[1:] if cell]
    return bool(others) and (not row[0] or row[0][0].y > min(others) - 3)


def _centred_label(y: float, labels: list[Cell], body: Table) -> Cell:
    """With no rules, each label reaches as far below itself as its first row lies above it."""
    heights = [next(cell[0].y for cell in row[1:] if cell) for row in body if any(row[1:])]
    top = heights[0]
    for label in labels:
        middle = (label[0].y + label[-1].y) / 2
        bottom = 2 * middle - top - label[0].size / 2
        if middle <= top + 1 and bottom < y:
            return label
        top = next((height for height in heights if height < min(bottom, top + 1)), top)
    return []


def _span(cell: Cell) -> tuple[float, float]:
    return min(line.left for line in cell), max(line.right for line in cell)


def _distance(one: tuple[float, float], other: tuple[float, float]) -> float:
    """Negative where they overlap."""
    return max(one[0], other[0]) - min(one[1], other[1])


def header_rows(table: Table, grid: Grid) -> int:
    """How many rows name the columns. `grid` is the table's text."""
    if len(grid) < 2:
        return 0
    is_bold = is_emphasised(table[0]) and not is_emphasised(table[-1 if len(grid) < 4 else -2])
    has_figures = any(all(is_figure(row[n]) for row in grid[1:4]) for n in range(1, len(grid[0])))
    is_wide, is_long = len(grid[0]) > 2, len(grid) > 3
    is_named = not any(map(is_figure, grid[0])) and has_figures + is_wide + is_long > 1
    return max(count_header_rows(grid), is_bold) if is_bold or is_named or not grid[0][0] else 0


def is_emphasised(row: Row) -> bool:
    return all(cell[0].bold for cell in row if cell)
