"""Chapters and sections from a PDF's outline, in the words and with the numbers printed there."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from scrapemind.page import Block
from scrapemind.reading.formats import prose
from scrapemind.reading.formats.pdf.geometry import Bookmark, TextLine

FILE_NAME = re.compile(
    r"untitled|microsoft \w+ - |about:blank|.*\.(pdf|docx?|xlsx?|pptx?|\w{3})$", re.I
)
BY_SIZE = 1000
"""A heading that the outline lacks has this level, less the size of its type."""
_NO_TITLE = re.compile(r"(blank )?(page|slide)?\W*\d*", re.IGNORECASE)
_NUMBERING = re.compile(r"(?:[^\W\d]{2,12} |§ ?)?(?:[\dIVXivx]+|[A-Z])(?:\.\d+)*\W+")
_CHAPTER = re.compile(r"(?i:chapter|part|appendix|annex) \w+|[A-Z\d]+( [A-Z\d]+)?")
_MOST_LINES = 15


def with_headings(lines: list[TextLine], bookmarks: list[Bookmark]) -> list[TextLine]:
    """Each bookmark's title becomes one line that has a `level`."""
    lines = list(lines)
    for title, level, y in bookmarks:
        title = prose.tidy(title)
        if found := list(_printed(lines, title)):
            start, end, text = min(found, key=lambda at: _rank(lines[at[0]], y))
            label = " ".join(line.text for line in lines[:start])
            if level == 1 and _CHAPTER.fullmatch(label) and not lines[0].level:
                start, text = 0, f"{label}: {text}"
            lines[start:end] = [replace(lines[end - 1], text=text, level=level)]
        elif lines and not (FILE_NAME.match(title) or _NO_TITLE.fullmatch(title)):
            below = (n for n, line in enumerate(lines) if line.y <= y and not line.level)
            lines.insert(next(below, len(lines)), TextLine(title, 0, 0, y, 0, level=level))
    return lines


def _rank(line: TextLine, y: float) -> tuple[float, float]:
    """Nearest to where the bookmark leads, or if that is only a page, in the largest type."""
    return abs(line.y - y), -line.size


def _printed(lines: list[TextLine], title: str) -> Iterator[tuple[int, int, str]]:
    """The runs of lines in one type that spell a title, and that title with its printed number."""
    key = _key(title)
    for start, first in enumerate(lines):
        text = ""
        for end, line in enumerate(lines[start : start + _MOST_LINES], start + 1):
            if line.level or line.bold != first.bold or abs(line.size - first.size) > 0.5:
                break
            text = f"{text} {line.text}".lstrip()
            number = found[0] if (found := _NUMBERING.match(f"{text} ")) else ""
            if _key(text) == key:
                yield start, end, title
            elif (rest := _key(text[len(number) :])) == key:
                yield start, end, number + title
            elif key.startswith(rest) or key.startswith(_key(text)):
                continue
            break


def _key(text: str) -> str:
    return re.sub(r"\^\d+|[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def levelled(blocks: list[Block], outlined: dict[int, int]) -> list[Block]:
    """`outlined` gives the level at which the outline has headings in type of each size."""
    for block in blocks:
        if block.kind == "heading":
            block.level = outlined.get(BY_SIZE - block.level, block.level)
    return prose.close_up_levels(blocks)
