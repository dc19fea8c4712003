"""Where sentences start and end."""

import re
from collections.abc import Iterator

import sentencex

Span = tuple[int, int]

_LINE = re.compile(r"\S.*")
_DOTTED_NAME = re.compile(r"(?<=[A-Za-z\d_)])\.[A-Za-z_]")


def lines(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    return (line.span() for line in _LINE.finditer(text, start, len(text) if end is None else end))


def sentences(text: str, language: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """None runs over a line break, starts or ends with a space, or ends inside `System.Net`."""
    for first, last in lines(text, start, end):
        begun: int | None = None
        for bound in sentencex.get_sentence_boundaries(language or "en", text[first:last]):
            if length := len(bound["text"].rstrip()):
                at = first + bound["start_index"]
                begun = at if begun is None else begun
                if not _DOTTED_NAME.match(text, at + length - 1, last):
                    yield begun, at + length
                    begun = None
