"""A table block as a grid, and as HTML made from that grid."""

from scrapemind.chunking.outline import cells
from scrapemind.exporting.markup import inline
from scrapemind.page import Block

Row = list[str]


def grid(text: str) -> tuple[Row, list[Row]]:
    """The header, which is empty if there is none, and the rows."""
    rows = [[cell.replace("\\|", "|") for cell in cells(line)] for line in text.split("\n")]
    if len(rows) > 1 and set(rows[1]) == {"---"}:
        return rows[0] if any(rows[0]) else [], rows[2:]
    return [], rows


def rebuilt(block: Block) -> str:
    """The table as it was read: ticks are words, and merged cells are spread."""

    def line(row: Row, tag: str) -> str:
        shown = (inline(cell, block.linked and cell) for cell in row)
        return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in shown)}</tr>\n"

    header, rows = grid(block.linked or block.text)
    caption = f"<caption>{inline(block.caption)}</caption>\n" if block.caption else ""
    head = f"<thead>{line(header, 'th')}</thead>\n" if header else ""
    return f"<table>\n{caption}{head}{''.join(line(row, 'td') for row in rows)}</table>"
