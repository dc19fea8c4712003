"""A page as a browser lays it out: lines of text, in nested boxes.

Later steps merge lines but never move them, so a box's range of lines stays true.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from selectolax.lexbor import LexborNode

from scrapemind.page import BlockKind, Voice

Attributes = Mapping[str, str | None]
HEADINGS = {f"h{level}": level for level in range(1, 7)}

_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTERS_ONLY = bytes(byte if bytes([byte]).islower() else 32 for byte in range(256))


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element, which holds `lines[start:end]`."""

    tag: str
    """The HTML tag that says what it is: `tr` for a `div` with the role of a row, too."""
    attributes: Attributes
    node: LexborNode
    start: int
    end: int
    children: list["Box"]
    words: tuple[str, ...] = ()
    """The words of its class and id."""

    @property
    def classes(self) -> str:
        return self.attributes.get("class") or ""


def names(text: str) -> frozenset[str]:
    """A set of words, written with spaces between them."""
    return frozenset(text.split())


@lru_cache(maxsize=16384)
def words_in(name: str | None) -> tuple[str, ...]:
    """The words of a class or id, in lower case."""
    if not name:
        return ()
    if not name.islower():
        name = _CAPITAL.sub(" ", name).lower()
    return tuple(name.encode().translate(_LETTERS_ONLY).decode().split())


@dataclass(slots=True, eq=False)
class LayoutLine:
    """Text between two block edges, on its way to becoming a `Block`."""

    text: str
    linked: str
    link_chars: int = 0
    bold: bool = False
    kind: BlockKind | Literal["image", "gone"] = "paragraph"
    tag: str = ""
    """That of the innermost box."""
    anchor: str = ""
    level: int = 0
    until: int = 0
    """For a term, the index of the first line that it does not govern."""
    marker: str = ""
    """An item's bullet or number."""
    caption: str = ""
    html: str = ""
    main: bool = True
    voice: Voice = ""

    @property
    def is_link(self) -> bool:
        return self.link_chars >= 0.8 * len(self.text)


@dataclass(slots=True)
class Layout:
    lines: list[LayoutLine] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    """Those that hold any lines, each after the boxes inside it."""

    def inside(self, box: Box) -> list[LayoutLine]:
        return [line for line in self.lines[box.start : box.end] if line.kind != "gone"]


def merge(lines: Sequence[LayoutLine], separator: str | Sequence[str]) -> LayoutLine:
    """Join lines into the first of them, by one separator or by one for each gap."""
    first, *rest = lines
    gaps = [separator] * len(rest) if isinstance(separator, str) else separator
    first.text += "".join(gap + line.text for gap, line in zip(gaps, rest, strict=True))
    first.linked += "".join(gap + line.linked for gap, line in zip(gaps, rest, strict=True))
    for line in rest:
        first.link_chars += line.link_chars
        first.bold &= line.bold
        first.anchor = first.anchor or line.anchor
        line.kind = "gone"
    return first


def on_one_line(line: LayoutLine, separator: str = " ") -> LayoutLine:
    line.text = line.text.replace("\n", separator)
    line.linked = line.linked.replace("\n", separator)
    return line


def is_sentence(text: str) -> bool:
    return text.rstrip("\"')").endswith((".", "!", "?", "。", "…")) and (
        text.count(" ") > 2 or not text.isascii()
    )
