"""A table as a CSV, Excel or Markdown file. Text from pages stays text in each."""

import codecs
import io
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from scrapemind.presentation.cells import PresentedCell, present_cell
from scrapemind.urls import WEB

if TYPE_CHECKING:
    from scrapemind.comparing.results import TableRow

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!#@]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_EXCEL_LINK_CHARS, _EXCEL_TEXT_CHARS = 2079, 32_767


def as_csv(rows: Sequence["TableRow"]) -> bytes:
    """Each value has its quote and link beside it. Excel needs the mark to see UTF-8."""
    from scrapemind.exporting.files import csv_cell, csv_line

    lines = [["Page", *(x for q in _questions(rows) for x in (q, f"Quote: {q}", f"Link: {q}"))]]
    for row in rows:
        cells = map(present_cell, row.cells)
        lines.append([row.url, *(x for c in cells for x in (c.words, c.evidence, c.link))])
    return codecs.BOM_UTF8 + b"".join(csv_line(list(map(csv_cell, line))) for line in lines)


def as_markdown(rows: Sequence["TableRow"]) -> bytes:
    """Each value is a link to its passage, above its quote."""

    def cell(shown: PresentedCell) -> str:
        evidence = map(escaped, shown.evidence.splitlines())
        return "<br>".join([linked(shown.words, shown.link), *evidence])

    header = ["Page", *map(escaped, _questions(rows))]
    lines = [header, ["---"] * len(header)]
    lines += [[linked(row.url, row.url), *map(cell, map(present_cell, row.cells))] for row in rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines).encode()


def as_xlsx(rows: Sequence["TableRow"]) -> bytes:
    """Each value is a hyperlink to its passage, with its quote as a note."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet, wrapped = book.add_worksheet("Answers"), {"text_wrap": True, "valign": "top"}
        bold, plain = book.add_format(wrapped | {"bold": True}), book.add_format(wrapped)
        linked = book.add_format(wrapped | {"font_color": "blue", "underline": 1})
        for x, name in enumerate(["Page", *_questions(rows)]):
            sheet.write_string(0, x, _as_text(name), bold)
            sheet.set_column(x, x, 30 if x else 45)
        for y, row in enumerate(rows, start=1):
            page = PresentedCell(row.url, "", row.url, "")
            for x, cell in enumerate([page, *map(present_cell, row.cells)]):
                if link := _excel_link(cell.link):
                    sheet.write_url(y, x, link)
                sheet.write_string(y, x, _as_text(cell.words), linked if link else plain)
                if note := cell.evidence[:_EXCEL_TEXT_CHARS]:
                    sheet.write_comment(y, x, note, {"x_scale": 3, "y_scale": 2})
        sheet.freeze_panes(1, 1)
    return file.getvalue()


class TableFormat(NamedTuple):
    name: str
    media_type: str
    write: Callable[[Sequence["TableRow"]], bytes]


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
TABLE_FORMATS = {
    ".csv": TableFormat("CSV", "text/csv", as_csv),
    ".xlsx": TableFormat("Excel", _XLSX, as_xlsx),
    ".md": TableFormat("Markdown", "text/markdown", as_markdown),
}


def _questions(rows: Sequence["TableRow"]) -> list[str]:
    return [cell.question for row in rows[:1] for cell in row.cells]


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def linked(text: str, url: str) -> str:
    if not url.startswith(WEB):
        return escaped(text)
    return f"[{escaped(text)}]({quote(url, safe='%/:?#@!$&*+,;=~')})"


def _as_text(text: str) -> str:
    """XlsxWriter takes a string between `<r>` and `</r>` for its own XML, and leaves it raw."""
    return f"{text} " if text.endswith("</r>") else text


def _excel_link(url: str) -> str:
    """One that is too long for Excel opens the page instead of the passage."""
    fitting = (one for one in (url, url.partition("#")[0]) if len(one) <= _EXCEL_LINK_CHARS)
    return next(fitting, "") if url.startswith(WEB) else ""
