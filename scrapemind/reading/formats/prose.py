"""Small rules of running text that several formats share."""

import re

from scrapemind.page import Block, Document
from scrapemind.reading.html.parse.inline import plain

SENTENCE_END = re.compile(r"[.!?…。！？][\"')\]]*$")
_BULLET = re.compile(r"[-*+–—]\s+|[•◦▪■●○‣·\uf0a7\uf0b7]\s*")
_NUMBER = re.compile(r"\d{1,3}[.)]\s+(?=\S)")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
_GLYPHS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\uf0a7": "•", "\uf0b7": "•"}
_ODD = re.compile(f"[{''.join(_GLYPHS)}\\ud800-\\udfff]|\x1b\\[[0-9;]*m")


def tidy(text: str) -> str:
    """On one line and normalised as HTML is, without ligatures, surrogates or colour codes."""
    return plain(_ODD.sub(lambda odd: _GLYPHS.get(odd[0], ""), text))


def starts_item(line: str) -> bool:
    return bool(_BULLET.match(line) or _NUMBER.match(line))


def item_or_paragraph(text: str, anchor: str = "") -> Block:
    if bullet := _BULLET.match(text):
        return Block("item", f"- {text[bullet.end() :]}", level=1, anchor=anchor)
    if _NUMBER.match(text):
        return Block("item", text, level=1, anchor=anchor)
    return Block("paragraph", text, anchor=anchor)


def gap(before: str, after: str) -> str:
    """What stands for the line break between two lines of one sentence."""
    return "" if _UNSPACED.fullmatch(before[-1:] + after[:1]) else " "


def unread(what: str, anchor: str = "") -> Block:
    return Block("gap", f"[Not read: {what}]", anchor=anchor)


def titled(document: Document) -> Document:
    """A file with no title of its own takes the heading that it opens with."""
    headings = (block.text for block in document.blocks[:5] if block.kind == "heading")
    document.title = document.title or next(headings, "")
    return document


def close_up_levels(blocks: list[Block]) -> list[Block]:
    """Renumber the headings so that no level is skipped."""
    above: list[int] = []
    for block in blocks:
        if block.kind == "heading":
            above = [level for level in above if level < block.level] + [block.level]
            block.level = min(len(above), 6)
    return blocks
