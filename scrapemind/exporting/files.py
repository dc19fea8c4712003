"""Writes an export's files, and lists each with its checksum in the manifest."""

import csv
import hashlib
import io
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import IO

import msgspec

from scrapemind.exporting.layout import MANIFEST
from scrapemind.exporting.schemas import File, Manifest

# A spreadsheet set for much of Europe splits a line at semicolons, even inside quotes.
_FORMULA = re.compile(r"""(^|;)(?=[\s"\ufeff\u200b]*[=+\-@＝＋－＠])""")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LINE_BREAKS = {char.encode(): f"\\u{ord(char):04x}".encode() for char in "\x85\u2028\u2029"}


class Files:
    """The list of files waits in `listing`, on disk, as it grows with the site."""

    def __init__(self, root: Path, listing: IO[bytes]) -> None:
        self._root, self._listing = root, listing
        self.count = self.bytes = 0

    def write(self, path: str, data: bytes) -> None:
        with self.writing(path) as write:
            write(data)

    @contextmanager
    def writing(self, path: str) -> Iterator[Callable[[bytes], None]]:
        digest = hashlib.sha256()
        with (self._root / path).open("xb") as file:

            def write(data: bytes) -> None:
                digest.update(data)
                file.write(data)

            yield write
            entry = File(path=path, bytes=file.tell(), sha256=digest.hexdigest())
        self._listing.write(b"," * bool(self.count) + b"\n    " + msgspec.json.encode(entry))
        self.count += 1
        self.bytes += entry.bytes

    def finish(self, manifest: Manifest) -> None:
        """Write the manifest, with the files in place of its last field, an empty list."""
        before, _, after = json_file(manifest).rpartition(b"[]")
        self._listing.seek(0)
        with (self._root / MANIFEST).open("xb") as file:
            file.write(before + b"[")
            shutil.copyfileobj(self._listing, file)
            file.write(b"\n  ]" + after)
            self.count += 1
            self.bytes += file.tell()


def json_file(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def json_line(value: object) -> bytes:
    """One line, even to a reader that splits at Unicode's other line breaks."""
    line = msgspec.json.encode(value)
    for raw, escaped in _LINE_BREAKS.items():
        line = line.replace(raw, escaped)
    return line + b"\n"


def csv_lines(kind: type, rows: Iterable[object]) -> Iterator[bytes]:
    """A header of the fields of the dataclass `kind`, then a line for each row."""
    yield csv_line([field.name for field in fields(kind)])
    for row in rows:
        yield csv_line([csv_cell(value) for value in msgspec.to_builtins(row).values()])


def csv_line(cells: Sequence[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode()


def csv_cell(value: object) -> object:
    """An apostrophe makes a spreadsheet take what follows as text."""
    if isinstance(value, bool):
        return str(value).lower()
    return _FORMULA.sub(r"\1'", _CONTROLS.sub(" ", value)) if isinstance(value, str) else value
