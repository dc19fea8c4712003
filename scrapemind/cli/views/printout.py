"""Styled lines for a terminal, plain ones for a pipe. All text is data here, never markup."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scrapemind.cli.streams import one_line, plain

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

Piece = str | tuple[str, str]
"""Text, or text and its rich style."""

_WIDEST = 100


@dataclass(frozen=True)
class _Paragraph:
    pieces: list[tuple[str, str]]
    margin: str
    hang: int
    wrap: bool


class Printout:
    """Only a terminal gets colour and wrapped lines, and only then is rich imported."""

    def __init__(self) -> None:
        self.is_terminal = sys.stdout.isatty()
        self._paragraphs: list[_Paragraph] = []

    def add(self, *pieces: Piece, margin: str = "", hang: int = 0, wrap: bool = True) -> None:
        """A paragraph. `margin` starts each of its lines, and `hang` indents all but the first."""
        cleaned = [(plain(text), style) for text, style in map(_pair, pieces)]
        self._paragraphs.append(_Paragraph(cleaned, margin, hang, wrap))

    def gap(self) -> None:
        if self._paragraphs and self._paragraphs[-1].pieces:
            self.add()

    def heading(self, title: str) -> None:
        self.gap()
        self.add((title, "bold"))

    def say(self, text: str, style: str = "") -> None:
        """An indented paragraph after a gap, if there is any text."""
        if text:
            self.gap()
            self.add((text, style), margin="  ")

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.say(warning, "yellow")

    def table(
        self, rows: Iterable[Sequence[Piece]], header: Sequence[str] = (), right: Sequence[int] = ()
    ) -> None:
        """Aligned columns, those in `right` to the right. Only the last may run long."""
        given = [[(name, "dim") for name in header], *rows] if header else rows
        cells = [[(one_line(text), style) for text, style in map(_pair, row)] for row in given]
        widths = [max(len(text) for text, _ in column) for column in zip(*cells, strict=True)]
        for row in cells:
            padded = [
                (text.rjust(width) if n in right else text.ljust(width * (n < len(row) - 1)), style)
                for n, ((text, style), width) in enumerate(zip(row, widths, strict=True))
            ]
            spaced = [piece for cell in padded for piece in ("  ", cell)][1:]
            hang = sum(widths[:-1]) + 2 * len(widths[1:])
            self.add(*spaced, margin="  ", hang=hang, wrap=" " in row[-1][0])  # A URL stays whole.

    def render(self) -> str:
        return self._styled() if self.is_terminal else self._plain()

    def _plain(self) -> str:
        return "".join(
            f"{paragraph.margin}{' ' * paragraph.hang * (n > 0)}{line}".rstrip() + "\n"
            for paragraph in self._paragraphs
            for n, line in enumerate("".join(text for text, _ in paragraph.pieces).split("\n"))
        )

    def _styled(self) -> str:
        from rich.console import Console

        console = Console()
        with console.capture() as captured:
            for paragraph in self._paragraphs:
                for line in _lines(paragraph, console):
                    console.print(line, soft_wrap=True)
        return captured.get()


def _pair(piece: Piece) -> tuple[str, str]:
    return (piece, "") if isinstance(piece, str) else piece


def _lines(paragraph: _Paragraph, console: "Console") -> Iterator["Text"]:
    from rich.text import Text

    text, hang = Text.assemble(*paragraph.pieces), paragraph.hang
    room = max(min(console.width, _WIDEST) - len(paragraph.margin), 10)
    if hang > room * 0.7:
        hang = 0
    lines = [text[hang:]]
    if paragraph.wrap:
        lines = list(lines[0].wrap(console, room - hang, overflow="fold", tab_size=4))
    for n, line in enumerate(lines):
        whole = Text.assemble((paragraph.margin, "dim"), " " * hang if n else text[:hang], line)
        whole.rstrip()
        yield whole
