"""Find the lines that name what follows them, and how far each one's reach extends."""

import re
from itertools import groupby

from scrapemind.reading.html.parse.layout import (
    HEADINGS,
    Box,
    Layout,
    LayoutLine,
    merge,
    on_one_line,
)
from scrapemind.reading.html.parse.values import PRICE

_HEADING_CHARS = 300
_TITLE_LINES = 8
_TERM_CHARS = 1000
_BOLD_TITLE_CHARS = 100
_NAMES_NOTHING = re.compile(r"(?:read|show|see|view|learn|load) (?:more|less|all)\b|\W*$", re.I)


def read_heading(layout: Layout, box: Box) -> None:
    """A heading that swallowed the page, its end tag forgotten, is only its first line."""
    lines = layout.inside(box) if box.end - box.start <= _TITLE_LINES else [layout.lines[box.start]]
    words = [line for line in lines if line.kind == "paragraph"] or lines[:1]
    if sum(len(line.text) for line in words) > _HEADING_CHARS:
        words = words[:1]
    if words and words[0].kind in ("paragraph", "image") and len(words[0].text) <= _HEADING_CHARS:
        line = on_one_line(merge(words, " "))
        line.kind, line.level = "heading", HEADINGS[box.tag]


def read_definitions(layout: Layout, box: Box) -> None:
    """Terms that share their definitions, such as a function's signatures, become one."""
    waiting: list[Box] = []
    for is_term, run in groupby(box.children, lambda child: child.tag == "dt"):
        boxes = list(run)
        if not is_term and waiting:
            names = [line for term in waiting if (line := _name(layout, term))]
            if names:
                term = merge(names, "; ")
                term.kind, term.until = "term", boxes[-1].end
        waiting = boxes if is_term else []


def _name(layout: Layout, box: Box) -> LayoutLine | None:
    if box.end - box.start > _TITLE_LINES:
        return None
    lines = [line for line in layout.inside(box) if line.kind != "image"]
    if not lines or any(line.kind not in ("paragraph", "record") for line in lines):
        return None
    fits = sum(len(line.text) for line in lines) <= _TERM_CHARS
    return on_one_line(merge(lines, " ")) if fits else None


def read_titles(layout: Layout, box: Box) -> None:
    """A toggle or a bold line names what follows it in the first box that holds more than it."""
    lines, until = layout.lines, box.end
    for child in reversed(box.children):
        toggle = _toggle_in(child) if child.end - child.start <= _TITLE_LINES else None
        if toggle is not None:
            title = _name(layout, toggle) if child.end < until else None
        elif child.end - child.start == 1 and child.tag not in ("li", "td", "th", "dt", "dd"):
            title = lines[child.start]
            if title.kind == "heading":
                until = child.start
            if not (child.end < until and _is_title(title, child)):
                continue
        else:
            continue
        if title and not _NAMES_NOTHING.match(title.text):
            title.kind, title.until = "term", until
            until = child.start


def _toggle_in(box: Box) -> Box | None:
    while box.tag != "summary":
        if (
            len(box.children) != 1
            or box.children[0].end - box.children[0].start < box.end - box.start
        ):
            return None
        box = box.children[0]
    return box


def _is_title(line: LayoutLine, box: Box) -> bool:
    if not (line.bold or box.tag == "legend" or box.classes in ("admonition-title", "rubric")):
        return False
    return (
        line.kind == "paragraph"
        and len(line.text) <= _BOLD_TITLE_CHARS
        and not line.text.endswith((".", "!", ","))
        and "\n" not in line.text
        and not PRICE.search(line.text)
        and any(map(str.isalpha, line.text))
    )
