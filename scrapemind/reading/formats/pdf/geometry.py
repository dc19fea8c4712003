"""Text with its place on the paper, as PDFium or OCR finds it."""

from dataclasses import dataclass, field

from scrapemind.page import Problem


@dataclass(slots=True)
class TextLine:
    """Words side by side with no wide gap between them: a line of prose, or of one table cell."""

    text: str
    left: float
    right: float
    y: float
    """The baseline. It grows upwards."""
    size: float
    bold: bool = False
    monospaced: bool = False


@dataclass(slots=True)
class PdfPage:
    """One page, with its lines in the order in which they were drawn."""

    lines: list[TextLine]
    is_scan: bool = False
    picture: bytes = b""
    """A scan as PNG, if it is to be read."""


@dataclass(slots=True)
class Contents:
    title: str = ""
    pages: list[PdfPage] = field(default_factory=list)
    fault: tuple[Problem, str, str] | None = None
    """The problem, what arrived, and what to try."""
