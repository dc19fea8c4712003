"""Tells a page whose scripts and styles change what it says from one that they only decorate."""

import re
from collections.abc import Iterator

from scrapemind.page import Block, Page

LABEL_WORDS = 2

_WORD = re.compile(r"\w+|[$£€¥%✓✔✗✘★]|~~")
_LINK = re.compile(r"\[[^\]]*\]\([^)]*\)")


def says_otherwise(drawn: Page, plain: Page) -> bool:
    """Whether the browser added, changed or hid something that an answer could rest on."""
    return any(_only_in(drawn, plain)) or any(_only_in(plain, drawn))


def _only_in(page: Page, other: Page) -> Iterator[Block]:
    """The browser may also split and join blocks, so each is sought in the whole text."""
    texts = [_words(block.text) for block in other.blocks]
    same, whole = set(texts), f" {' '.join(filter(None, texts))} "
    for at, block in enumerate(page.blocks):
        if not (text := _words(block.text)) or text in same or f" {text} " in whole:
            continue
        if not _is_furniture(block, page.blocks[max(0, at - 1) : at + 2]):
            yield block


def _is_furniture(block: Block, around: list[Block]) -> bool:
    """A menu, a table of contents, or a button on a piece of code. A figure never is."""
    unlinked = _LINK.sub("", block.markdown)
    if re.search(r"\d", unlinked):
        return False
    is_label = len(block.text.split()) <= LABEL_WORDS and block.kind != "code"
    is_button = is_label and any(other.kind == "code" for other in around)
    return not block.main or block.kind == "heading" or not _words(unlinked) or is_button


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))
