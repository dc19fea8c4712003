"""The way out to the terminal or a pipe. Nothing that a terminal would obey gets through."""

import json
import re
import sys
from typing import Any, TextIO

_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff"
_BIDI = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_UNSAFE = re.compile(f"[{_CONTROLS}{_BIDI}]")


def plain(text: str) -> str:
    """`text` without control characters, or those that reorder a line. Tabs and newlines stay."""
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(plain(text).split())


def json_line(record: dict[str, Any]) -> str:
    """Unsafe characters are escaped, not dropped: a quote stays an exact slice of its chunk."""
    line = json.dumps(record, ensure_ascii=False, default=str)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def write(text: str, stream: TextIO | None = None) -> None:
    """Write at once. A pipe or a file gets UTF-8, whatever the locale."""
    stream = stream or sys.stdout
    stream.flush()
    stream.buffer.write(text.encode(stream.encoding if stream.isatty() else "utf-8", "replace"))
    stream.buffer.flush()


def read_stdin() -> str:
    from w3lib.encoding import html_to_unicode

    return html_to_unicode("text/plain; charset=utf-8", sys.stdin.buffer.read())[1]
