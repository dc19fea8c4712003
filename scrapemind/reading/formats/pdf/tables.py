"""Finding rows among a page's lines, and tables among its rows."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from scrapemind.reading.formats.pdf.geometry import TextLine

Cell = list[TextLine]
Row = list[Cell]

_TALLEST_CELL = 8
"""Lines. A longer run of them beside another is a column of the page."""
_MARKER = re.compile(r"[^\w\s]|o|\(?(\d{1,3}|[a-zA-Z]|[ivx]+)[.)]|\d{1,2}(\.\d{1,2})+\.?|\[\d+\]")
_FIGURE = re.compile(r"\W{0,3}\d[\d\s.,:]*\W{0,2}")
_YEAR = re.compile(r"(19|20)\d\d")


def tables_and_lines(lines: list[TextLine]) -> Iterator[list[Row] | TextLine]:
    """The lines in their order, with those that form a table gathered into its rows."""
    for is_wide, run in groupby(_rows(lines), lambda row: len(row) > 1 and not _is_marked(row)):
        rows = list(run)
        if is_wide and len(rows) > 1:
            yield rows
        else:
            for row in rows:
                yield from _unfolded(row)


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


def _is_under(above: TextLine, line: TextLine) -> bool:
    overlaps = line.left < above.right and above.left < line.right
    return overlaps and 0.5 * line.size < above.y - line.y < 1.6 * line.size


def _wraps(row: Row, line: TextLine) -> bool:
    return (
        _is_under(row[-1][-1], line)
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
        and _is_under(line, cell[0])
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


def table_text(rows: list[Row], text_of: Callable[[Cell], str]) -> str:
    """Each cell goes under the nearest cell of the fullest row, so that gaps stay gaps."""
    columns = [_span(cell) for cell in max(rows, key=len)]
    grid = []
    for row in rows:
        cells, column = [""] * len(columns), -1
        for position, cell in enumerate(row):
            free = range(column + 1, len(columns) - len(row) + position + 1)
            column = min(free, key=lambda n: _distance(columns[n], _span(cell)))
            cells[column] = text_of(cell).replace("|", "\\|")
        grid.append(cells)
    if _has_header(rows, grid):
        grid.insert(1, ["---"] * len(columns))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in grid)


def _span(cell: Cell) -> tuple[float, float]:
    return min(line.left for line in cell), max(line.right for line in cell)


def _distance(one: tuple[float, float], other: tuple[float, float]) -> float:
    """Negative where they overlap."""
    return max(one[0], other[0]) - min(one[1], other[1])


def _has_header(rows: list[Row], grid: list[list[str]]) -> bool:
    first, second = (all(cell[0].bold for cell in row) for row in rows[:2])
    if (first and not second) or not grid[0][0]:
        return True
    has_figures = any(_FIGURE.fullmatch(c) and not _YEAR.fullmatch(c) for c in grid[0])
    return not has_figures and any(_FIGURE.fullmatch(cell) for cell in grid[1]) and len(grid[0]) > 2
