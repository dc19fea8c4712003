"""Where sentences start and end."""

import re
from collections.abc import Iterator

import sentencex

Span = tuple[int, int]

_LINE = re.compile(r"\S.*")


def lines(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    return (line.span() for line in _LINE.finditer(text, start, len(text) if end is None else end))


def sentences(text: str, language: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """None runs over a line break, and none starts or ends with a space."""
    for first, last in lines(text, start, end):
        for bound in sentencex.get_sentence_boundaries(language or "en", text[first:last]):
            if length := len(bound["text"].rstrip()):
                yield first + bound["start_index"], first + bound["start_index"] + length
