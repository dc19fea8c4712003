"""Turn lines into `Block`s, each with its place under headings, terms and list items."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scrapemind.page import Block
from scrapemind.reading.html.parse.layout import LayoutLine

_LOOKS_LIKE_STRUCTURE = re.compile(
    r"^(?:(?=#{1,6}(?:\s|$)|>|[-+](?:\s|$)|[-=: ]+$|[-|: ]*\||~~~)|\d{1,9}(?=[.)](?:\s|$)))",
    re.MULTILINE,
)


@dataclass(slots=True)
class _Scope:
    until: int
    anchor: str
    main: bool = True


def blocks_of(lines: list[LayoutLine]) -> list[Block]:
    _demote_outer_headings(lines)
    _drop_idle_terms(lines)
    blocks = list(_blocks(lines))
    _repair_items(blocks)
    return blocks


def _demote_outer_headings(lines: list[LayoutLine]) -> None:
    """A sidebar's heading names the sidebar, and not the main text that resumes after it."""
    ends = [len(lines)] * 7
    for at in range(len(lines) - 1, -1, -1):
        line = lines[at]
        if line.kind == "gone":
            continue
        if line.main:
            ends = [at] * 7
        elif line.kind == "heading":
            line.kind, line.until = "term", min(ends[line.level], line.until or len(lines))
            ends[line.level :] = [at] * (7 - line.level)


def _drop_idle_terms(lines: list[LayoutLine]) -> None:
    """A term with nothing under it is plain text, or the title of a menu that has been dropped."""
    following = len(lines)
    for at in range(len(lines) - 1, -1, -1):
        line = lines[at]
        if line.kind == "term" and following >= line.until:
            had_lines = line.until > at + 1 and not any(map(str.isdigit, line.text))
            line.kind = (
                "gone" if had_lines and not line.main and len(line.text) < 30 else "paragraph"
            )
        if line.kind != "gone":
            following = at


def _blocks(lines: list[LayoutLine]) -> Iterator[Block]:
    headings: list[tuple[int, str]] = []
    terms: list[_Scope] = []
    items: list[int] = []
    latest = ""
    for at, line in enumerate(lines):
        kind = line.kind
        if kind == "gone":
            continue
        while terms and (terms[-1].until <= at or (line.main and not terms[-1].main)):
            latest = terms.pop().anchor
        block = Block("paragraph" if kind == "image" else kind, line.text, main=line.main)
        block.within, block.voice = len(terms), line.voice
        if kind == "heading":
            while headings and headings[-1][0] >= line.level:
                headings.pop()
            latest = line.anchor or (headings[-1][1] if headings else "")
            headings.append((line.level, latest))
            block.level = len(headings)
        elif kind == "term":
            terms.append(_Scope(line.until, latest, line.main))
            latest, block.level = line.anchor or latest, len(terms)
        elif kind == "item":
            while items and items[-1] <= at:
                items.pop()
            items.append(line.until)
            block.text, block.level = f"{line.marker} {line.text}", len(items)
        elif kind == "table":
            block.caption, block.html = line.caption, line.html
        block.anchor = line.anchor or latest
        if (linked := _markdown(line)) != block.text:
            block.linked = linked
        yield block


def _markdown(line: LayoutLine) -> str:
    linked = line.linked
    if line.kind in ("code", "table"):
        return linked
    if line.kind == "heading":
        return linked[:-1] + "\\#" if linked.endswith(" #") else linked
    if "\n" in linked or not (linked[0].isalpha() or linked[0] == "["):
        linked = _LOOKS_LIKE_STRUCTURE.sub(r"\g<0>\\", linked).replace("\n", "  \n")
    if line.kind == "item":
        is_markdown = line.marker == "-" or line.marker[0].isdigit()
        return f"{line.marker} {linked}" if is_markdown else f"- {line.marker} {linked}"
    return linked


def _repair_items(blocks: list[Block]) -> None:
    """Markdown takes an indented item for code unless it directly follows its parent."""
    above: list[int] = []
    for block in blocks:
        if block.main and block.kind != "item":
            above.clear()
        elif block.main:
            while above and above[-1] >= block.level:
                above.pop()
            above.append(block.level)
            block.level = len(above)
