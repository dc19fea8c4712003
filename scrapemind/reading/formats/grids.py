"""Rows of cells as blocks, for CSV, spreadsheets and the tables of documents."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scrapemind.page import Block

Grid = list[list[str]]

_FIGURE = re.compile(r"\W{0,3}\d")
_YEAR = re.compile(r"(19|20)\d\d\b")


def is_figure(cell: str) -> bool:
    """Whether a cell starts with a number that is no year, as a column's name seldom does."""
    return bool(_FIGURE.match(cell)) and not _YEAR.match(cell)


def table(grid: Grid, header_rows: int) -> Block:
    """Several rows of header become one, with each column's names joined."""
    rows = grid[header_rows:]
    if header_rows:
        columns = zip(*grid[:header_rows], strict=True)
        names = [" ".join(filter(None, dict.fromkeys(column))) for column in columns]
        rows = [names, ["---"] * len(names), *rows]
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows)
    return Block("table", "\n".join(f"| {line} |" for line in lines))


def count_header_rows(grid: Grid) -> int:
    """The first row names the columns unless it holds figures of the same shape as the next."""
    if len(grid) < 2:
        return 0
    first, second = grid[:2]
    pairs = list(zip(first, second, strict=True))
    figures = [_shape(name) == _shape(cell) for name, cell in pairs if is_figure(name)]
    has_corner = not first[0] and bool(second[0])
    if (figures and all(figures) and not has_corner) or first[0].endswith(":"):
        return 0
    if len(grid) < 3 or any(map(is_figure, second)):
        return 1
    spans_columns = any(name and name == beside for name, beside in pairwise(first))
    names_figures = any(
        name and is_figure(cell) for name, cell in zip(second, grid[2], strict=True)
    )
    is_under_corner = second[0] in ("", first[0])
    is_grouped = spans_columns or (all(second) and not all(first[1:]))
    if names_figures and (is_under_corner or is_grouped):
        return 2
    return 2 if is_under_corner and spans_columns else 1


def _shape(cell: str) -> str:
    return re.sub(r"\W{0,3}\d+([.,]\d+)*", "0", cell)


def sheet_blocks(rows: Grid) -> Iterator[Block]:
    """A sheet holds tables, with titles and notes around them and empty rows anywhere."""
    grid: Grid = []
    loose: Grid = []
    after_space = False
    for row in rows:
        if not any(row):
            after_space = True
        elif _is_note(row) and (after_space or not grid or len(row) == 1):
            loose.append(row)
        else:
            if grid and after_space and _starts_table(row, grid):
                yield _trimmed_table(grid)
                grid = []
            if grid:
                grid += loose
            else:
                yield from _notes(loose)
            grid.append(row)
            loose, after_space = [], False
    if grid:
        yield _trimmed_table(grid)
    yield from _notes(loose)


def _is_note(row: list[str]) -> bool:
    """One cell, which may be merged over several columns."""
    return len(set(row) - {""}) == 1


def _notes(rows: Grid) -> Iterator[Block]:
    return (Block("paragraph", max(row)) for row in rows)


def _starts_table(row: list[str], above: Grid) -> bool:
    """Whether a row after an empty one has names where the table above has values."""
    if any(map(is_figure, row)):
        return False
    pairs = zip(row, above[-1], strict=False)
    is_wider = sum(map(bool, row)) > max(sum(map(bool, other)) for other in (above[0], above[-1]))
    return is_wider or any(name and is_figure(cell) for name, cell in pairs)


def _trimmed_table(rows: Grid) -> Block:
    used = sorted({n for row in rows for n, cell in enumerate(row) if cell})
    grid = [[row[n] if n < len(row) else "" for n in used] for row in rows]
    count = count_header_rows(grid)
    if count > 1:  # A name for several columns is written only over the first.
        for n in range(1, len(used)):
            grid[0][n] = grid[0][n] or grid[0][n - 1]
    return table(grid, count)
