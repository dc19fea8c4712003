"""Tables whose cells have a rule on every side. The rules tell which cells are merged."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from scrapemind.reading.formats.grids import is_figure
from scrapemind.reading.formats.pdf.geometry import Cell, Rect, Table, TextLine

_RULE_WIDTH = 4
_EMPTY_ROW = 25


def with_ruled_tables(lines: list[TextLine]) -> Iterator[TextLine | Table]:
    """The lines in their order, with each such table in the place of its first line."""
    cells: defaultdict[Rect, Cell] = defaultdict(list)
    for line in lines:
        is_highlight = line.rules.right - line.rules.left < line.right - line.left + 2
        if math.isfinite(line.rules.area) and not is_highlight:
            cells[line.rules].append(line)
    tables: dict[TextLine, Table] = {}
    for boxes in _adjoining([box for box in cells if not _is_frame(box, cells)]):
        if table := _table({box: cells[box] for box in boxes}):
            tables |= {line: table for box in boxes for line in cells[box]}
    given = set()
    for line in lines:
        if line not in tables:
            yield line
        elif id(tables[line]) not in given:
            given.add(id(tables[line]))
            yield tables[line]


def _is_frame(box: Rect, others: Iterable[Rect]) -> bool:
    is_tall = box.top - box.bottom > 2 * _EMPTY_ROW
    return is_tall and any(box & other == other and other.area < box.area / 2 for other in others)


def _adjoining(boxes: list[Rect]) -> list[list[Rect]]:
    groups: dict[Rect, list[Rect]] = {}
    for box in sorted(boxes, key=lambda box: (-box.top, box.left)):
        whole, members = box, [box]
        for other in [other for other in groups if _touch(box, other)]:
            whole, members = whole | other, groups.pop(other) + members
        groups[whole] = members
    return list(groups.values())


def _touch(box: Rect, group: Rect) -> bool:
    """An empty cell, row or column may lie between them."""
    shared = box & group
    reach = _EMPTY_ROW if abs(box.left - group.left) < 1 else _RULE_WIDTH
    is_below = shared.left < shared.right + _RULE_WIDTH and shared.bottom < shared.top + reach
    return is_below or abs(box.top - group.top) < 1


def _table(cells: dict[Rect, Cell]) -> Table | None:
    lefts, tops = _starts(box.left for box in cells), _starts(-box.top for box in cells)
    if len(lefts) < 2 or len(tops) < 2:
        return None
    table: Table = [[[] for _ in lefts] for _ in tops]
    for box, cell in cells.items():
        for y in _covered(tops, -box.top, -box.bottom):
            for x in _covered(lefts, box.left, box.right):
                table[y][x] = sorted(table[y][x] + cell, key=lambda line: -line.y)
    is_whole = not any(_holds_rows(row, len(table)) for row in table)
    return table if is_whole and not any(map(_holds_columns, cells.values())) else None


def _starts(edges: Iterable[float]) -> list[float]:
    ordered = sorted(edges)
    return ordered[:1] + [edge for before, edge in pairwise(ordered) if edge - before > _RULE_WIDTH]


def _covered(starts: list[float], start: float, end: float) -> range:
    first = bisect(starts, start) - 1
    return range(first, max(bisect(starts, end - _RULE_WIDTH), first + 1))


def _holds_columns(cell: Cell) -> bool:
    pairs = pairwise(cell)
    return any(abs(a.y - b.y) < a.size / 2 and len(a.text) > 3 for a, b in pairs)


def _holds_rows(row: list[Cell], rows: int) -> bool:
    """Some tables have no rule between their rows."""
    tall = [cell for cell in row if len(cell) > 1]
    has_figures = any(all(is_figure(line.text) for line in cell) for cell in tall)
    is_whole_body = rows < 4 and all(len(cell) > 2 and not cell[1].text.islower() for cell in row)
    heights = {len(cell) for cell in tall}
    return is_whole_body or (has_figures and len(tall) > len(heights))
