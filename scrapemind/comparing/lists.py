"""Read a list of URLs or of questions: one on each line, or one column of a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from scrapemind.errors import UsageError
from scrapemind.text.files import text_of

_URL_COLUMNS = ("url", "link", "website", "page")
_QUESTION_COLUMNS = ("question", "query")
_TITLE_LINES = 30
_NO_ENTRY = re.compile(r"\s*(?:#.*|```\w*|sep=.|[\W_]*)")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,4}[.)])\s+")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_NEXT_URL = re.compile(r'[\s,;|"]+(?=https?://)')


def read_urls(file: Path | bytes) -> list[str]:
    """A name before or after a URL is dropped, and a line may hold several URLs."""
    found = []
    for entry in _entries(file, _URL_COLUMNS):
        addresses = [part for part in _NEXT_URL.split(entry) if re.match("https?://", part)]
        found += [re.split(r'[,;]?[\s"]', address)[0] for address in addresses] or [entry]
    return found


def read_questions(file: Path | bytes) -> list[str]:
    return _entries(file, _QUESTION_COLUMNS)


def _entries(file: Path | bytes, names: tuple[str, ...]) -> list[str]:
    lines = text_of(file).splitlines(keepends=True)
    try:
        cells = [" ".join(cell.split()) for cell in _cells(lines, names)]
    except csv.Error as error:
        raise UsageError(f"The file is not CSV ({error}). Check its quotation marks.") from None
    entries = [
        _LIST_MARK.sub("", cell)
        for cell in cells
        if not _NO_ENTRY.fullmatch(cell) and _name(cell) not in names
    ]
    if not entries:
        raise UsageError(f"The file holds no {names[0]}. Write one on each line.")
    return entries


def _cells(lines: list[str], names: tuple[str, ...]) -> Iterator[str]:
    """Without a header of several columns, a comma is a part of its line."""
    above, delimiter, column = _header(lines, names)
    if delimiter:
        reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=True)
        rows = (row for row in reader if row[column:] and not row[0].startswith("# "))
        yield from (row[column] for row in rows)
        return
    for line in lines[above:]:
        text = line.strip().strip(",;").strip()
        yield quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(text)) else text


def _header(lines: list[str], names: tuple[str, ...]) -> tuple[int, str, int]:
    """The lines down to the header, its delimiter if it has several columns, and ours of those."""
    for number, line in enumerate(lines[:_TITLE_LINES], start=1):
        if _name(line) in names:
            return number, "", 0
        for delimiter in ",;\t|":
            cells = list(map(_name, next(csv.reader([line[:10_000]], delimiter=delimiter), [])))
            if (known := [name for name in names if name in cells]) and not re.search("[/?]", line):
                return number, delimiter, cells.index(known[0])
    return 0, "", 0


def _name(cell: str) -> str:
    return cell.strip(" \t\n\xa0\"':*_").casefold().removesuffix("s")
