"""The layout while it is being written: the open boxes, and the line in progress."""

from selectolax.lexbor import LexborNode

from scrapemind.reading.html.parse.anchors import Anchors
from scrapemind.reading.html.parse.inline import InlineRun
from scrapemind.reading.html.parse.layout import (
    HEADINGS,
    Attributes,
    Box,
    Layout,
    LayoutLine,
    words_in,
)
from scrapemind.reading.html.parse.links import Links

_KEPT_IF_EMPTY = frozenset(("td", "th", "tr", "li"))
"""They take up a column or a number."""
_SETTINGS = {
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("header", "footer", "aside"), "margin"),
    "nav": "nav",
    **dict.fromkeys(("main", "article"), "content"),
}


class LayoutBuilder:
    def __init__(self, links: Links) -> None:
        self.layout, self.links = Layout(), links
        self.run, self.anchors = InlineRun(), Anchors()
        self.pieces = self.run.pieces
        """Empty until the line has text."""
        self.boxes: list[Box] = []
        self.within = dict.fromkeys(_SETTINGS.values(), 0)
        """How many boxes of each sort are open."""
        self._lines = self.layout.lines

    @property
    def is_between_blocks(self) -> bool:
        is_held = self.within["heading"] or self.within["cell"]
        return not (self.pieces or is_held) and self.boxes[-1].tag not in ("p", "summary")

    @property
    def is_in_margin(self) -> bool:
        return self.within["margin"] + self.within["nav"] > 0

    def write(self, text: str) -> None:
        if text and (self.pieces or text != " "):
            self.pieces.append(text)

    def attach(self, text: str) -> None:
        """Write `text`, against the number before it if it is that number's cents."""
        if text.startswith(".") and self.pieces:
            self.pieces[-1] = self.pieces[-1].rstrip()
        self.write(text)

    def end_line(self) -> None:
        if self.pieces and (line := self.run.take()).text:
            self.add(line)

    def add(self, line: LayoutLine) -> None:
        line.tag = self.boxes[-1].tag
        if self.anchors.best:
            line.anchor = self.anchors.take()
        self._lines.append(line)

    def open_box(self, tag: str, node: LexborNode, attributes: Attributes) -> Box:
        if self.pieces:
            self.end_line()
        self.boxes.append(box := Box(tag, attributes, node, len(self._lines), 0, []))
        if tag in _SETTINGS:
            self.within[_SETTINGS[tag]] += 1
        return box

    def close_box(self) -> None:
        if self.pieces:
            self.end_line()
        box = self.boxes.pop()
        box.end = len(self._lines)
        if box.tag in _SETTINGS:
            self.within[_SETTINGS[box.tag]] -= 1
        if box.end > box.start:
            self.layout.boxes.append(box)
            if "class" in (attributes := box.attributes):
                box.words = words_in(attributes["class"])
            if "id" in attributes:
                box.words = words_in(attributes["id"]) + box.words
        elif box.tag not in _KEPT_IF_EMPTY:
            return
        if self.boxes:
            self.boxes[-1].children.append(box)
