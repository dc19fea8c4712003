"""Pages down and questions across; or page by page, where that would be too wide to read."""

import shutil
from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.cli.views.printout import Piece, Printout
from scrapemind.presentation.cells import present_cell
from scrapemind.urls import bare

if TYPE_CHECKING:
    from scrapemind.comparing.results import TableRow
    from scrapemind.results import Answer

_WIDEST = 100


def table_view(out: Printout, rows: Sequence["TableRow"]) -> None:
    questions = [cell.question for cell in rows[0].cells]
    grid = [[(bare(row.url) or row.url, ""), *map(_piece, row.cells)] for row in rows]
    width = sum(2 + max(len(text) for text, _ in column) for column in zip(*grid, strict=True))
    if out.is_terminal and width > min(shutil.get_terminal_size().columns, _WIDEST):
        for row, (_, *cells) in zip(rows, grid, strict=True):
            out.heading(row.url)
            out.table([(name, "dim"), cell] for name, cell in zip(questions, cells, strict=True))
    else:
        numbers = [f"Q{n}" for n in range(1, len(questions) + 1)]
        out.table([(n, "dim"), name] for n, name in zip(numbers, questions, strict=True))
        out.gap()
        lines: list[Sequence[Piece]] = list(grid)
        out.table(lines, ["page", *numbers])
    unread = (row for row in rows if row.cells[0].status == "unreadable")
    out.warn(f"{row.url}: {row.cells[0].message}" for row in unread)


def _piece(answer: "Answer") -> tuple[str, str]:
    cell = present_cell(answer)
    link = f" link {cell.link.replace(' ', '%20')}" if cell.link else ""
    return cell.words, ("bold" if answer.status == "answered" else "dim") + link
