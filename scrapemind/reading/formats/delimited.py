"""CSV and TSV, with any usual separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from scrapemind.page import Document
from scrapemind.reading import limits
from scrapemind.reading.formats.grids import sheet_blocks
from scrapemind.reading.formats.isolation import FileError
from scrapemind.reading.formats.prose import tidy

_SEPARATORS = "\t;,|"
_NAMED_SEPARATOR = re.compile(r'"?sep=(.)"?[\r\n]+', re.IGNORECASE)
_SAMPLE_CHARS = 60_000
_SAMPLE_ROWS = 200
_MOST_CELLS = 5 * limits.LINES


def read_delimited(text: str, _url: str = "") -> Document:
    """Values keep their spelling, so `1.234` and `01/02` are never taken one way or the other."""
    if named := _NAMED_SEPARATOR.match(text):
        text = text[named.end() :]
    separator = named[1] if named else max(_SEPARATORS, key=lambda mark: _fit(text, mark))
    too_large = FileError("limit", f"a table of over {_MOST_CELLS:,} cells", "Try a part of it.")
    if text.count(separator) > _MOST_CELLS:
        raise too_large
    rows: list[list[str]] = []
    with suppress(csv.Error):  # One more row shows whether a cell swallowed the rest of the file.
        rows = [[c and tidy(c) for c in row] for row in _rows(f"{text}\n{separator}", separator)]
    if rows[-1:] != [["", ""]]:
        what = "a table with a quotation mark that is never closed, or a vast cell"
        raise FileError("unsupported", what, "Save it again from a spreadsheet.")
    if len(rows) * max(map(len, rows), default=0) > _MOST_CELLS:
        raise too_large
    return Document(blocks=list(sheet_blocks(rows)))


def is_delimited(text: str) -> bool:
    """Whether text that is not called CSV has the same number of fields on every line."""
    for separator in "\t;,":
        rows = _sample(text, separator)
        is_prose = f"{separator} " in text[:200]
        is_even = len(rows) > 2 and len({len(row) for row in rows}) == 1
        if is_even and not is_prose and len(rows[0]) > 1 and all(rows[0][1:]) and rows[1][0]:
            return True
    return False


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _sample(text: str, separator: str) -> list[list[str]]:
    rows = list(islice(filter(any, _rows(text[:_SAMPLE_CHARS], separator)), _SAMPLE_ROWS))
    return rows[:-1] if len(text) > _SAMPLE_CHARS and len(rows) > 1 else rows


def _fit(text: str, separator: str) -> float:
    """How far rows agree on their width. `csv.Sniffer` is misled by titles and `1,50`."""
    rows = _sample(text, separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return (max(widths.values(), default=0) + widths.total()) / max(len(rows), 1)
