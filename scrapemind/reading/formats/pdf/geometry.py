"""Text with its place on the paper, as PDFium or OCR finds it. `y` grows upwards."""

from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple


class Rect(NamedTuple):
    left: float = -inf
    bottom: float = -inf
    right: float = inf
    top: float = inf

    @property
    def area(self) -> float:
        return max(self.right - self.left, 0) * max(self.top - self.bottom, 0)

    def __or__(self, other: "Rect") -> "Rect":
        return Rect(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def __and__(self, other: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


@dataclass(slots=True, eq=False)
class Word:
    """`left`, `right` and `y` are measured along its own direction, so turned text reads alike."""

    text: str
    indexes: range
    """Of its characters among the page's."""
    left: float
    right: float
    y: float
    size: float
    degrees: int
    box: Rect
    """Around its ink, on the unturned page."""
    font: bytes = b""
    struck: bool = False


@dataclass(slots=True, eq=False)
class TextLine:
    """Words side by side with no wide gap between them: a line of prose, or of one table cell."""

    text: str
    left: float
    right: float
    y: float
    """The baseline."""
    size: float
    bold: bool = False
    monospaced: bool = False
    rules: Rect = field(default_factory=Rect)
    """The nearest rule, or edge of a shaded area, on each side."""
    level: int = 0
    """Its depth in the PDF's outline, if it is a heading there."""

    def is_under(self, above: "TextLine") -> bool:
        overlaps = self.left < above.right and above.left < self.right
        return overlaps and 0.5 * self.size < above.y - self.y < 1.6 * self.size


Cell = list[TextLine]
Table = list[list[Cell]]
"""Rows of equal length. A merged cell stands in every place that it covers."""


class Bookmark(NamedTuple):
    title: str
    level: int
    y: float


@dataclass(slots=True)
class PdfPage:
    """One page, with its lines in the order in which they were drawn."""

    lines: list[TextLine]
    label: str = ""
    """The number printed on it."""
    aside: list[str] = field(default_factory=list)
    """Watermarks and slanting stamps."""
    bookmarks: list[Bookmark] = field(default_factory=list)
    unread: str = ""
    """A few words for what on it has no text to read, if anything."""
    unread_box: Rect | None = None
    """Where that is. None if it is the whole page."""
    picture: bytes = b""
    """That part as PNG, if OCR is to read it."""

    @property
    def is_wholly_unread(self) -> bool:
        return bool(self.unread) and not self.unread_box


@dataclass(slots=True)
class Contents:
    title: str
    pages: list[PdfPage]
    attachments: list[str]
