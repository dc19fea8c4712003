"""Decide which lines are the main content. When in doubt, they are."""

import re
from itertools import groupby, pairwise

from scrapemind.reading.html.parse.layout import Layout, LayoutLine

THRESHOLD = 0.2
"""Low, since a line wrongly left out costs more than one wrongly kept."""

# At either extreme of size, the classifier has seen too few pages to overrule the markup.
_BRIEF_CHARS = 1500
_VAST_MAIN_LINES = 600
_VAST_PAGE_LINES = 5000
_DESCRIPTION_WORDS = 4
_AGREEMENT = 0.9
"""If the classifier keeps this share of `main`, the element holds no sidebar and can be trusted."""


def mark_chosen(layout: Layout, chosen: set[int]) -> bool:
    """Make the lines in the chosen elements the main content. False if they hold none."""
    inside, done_from = set[int](), len(layout.lines)
    for box in reversed(layout.boxes):
        if box.start < done_from and box.node.mem_id in chosen:
            done_from = box.start
            inside.update(range(box.start, box.end))
    owner = None
    for at, line in enumerate(layout.lines):
        line.main = at in inside
        if line.kind != "gone":
            owner = line
        elif line.main and owner and owner.kind in ("table", "record"):
            owner.main = True  # A chosen cell brings its table along.
    return bool(inside)


def mark_main(layout: Layout, title: str) -> None:
    lines = [line for line in layout.lines if line.kind != "gone"]
    declared = _declared(layout)
    is_vast = len(declared) >= _VAST_MAIN_LINES
    if is_vast or not 0 < len(lines) < _VAST_PAGE_LINES:
        scores = [float(not is_vast)] * len(lines)
    else:
        scores = _scores(layout, lines, title)
    for line, score in zip(lines, scores, strict=True):
        line.main = score > THRESHOLD
    if is_vast or _is_brief(declared):
        for line in declared:
            line.main = True
    _complete(declared or (lines if _is_brief(lines) else []))
    _set_frame_apart(layout, lines, has_main=bool(declared))
    _fill_gaps(lines)
    _keep_lists_whole(lines)
    _keep_titles(lines)


def _is_brief(lines: list[LayoutLine]) -> bool:
    return sum([len(line.text) for line in lines]) <= _BRIEF_CHARS


def _scores(layout: Layout, lines: list[LayoutLine], title: str) -> list[float]:
    from scrapemind.reading.html.content.classifier import probabilities
    from scrapemind.reading.html.content.features import features_of

    scores: list[float] = probabilities(features_of(layout, lines, title)).tolist()
    return scores


def _declared(layout: Layout) -> list[LayoutLine]:
    """The lines of the `main` element, without those of its menus and asides."""
    mains = [box for box in layout.boxes if box.tag == "main"]
    if not mains:
        return []
    lines, start, end = list[LayoutLine](), mains[-1].start, mains[-1].end
    for box in reversed(layout.boxes):
        is_aside = box.tag in ("nav", "aside", "dialog") and "footnote" not in box.words
        if is_aside and start <= box.start < box.end <= end:
            lines += reversed(layout.lines[box.end : end])
            end = box.start
    lines += reversed(layout.lines[start:end])
    return [line for line in reversed(lines) if line.kind != "gone"]


def _set_frame_apart(layout: Layout, lines: list[LayoutLine], *, has_main: bool) -> None:
    """Believe a page that marks its own header and footer, unless they hold most of its text."""
    tags = ("footer", "nav", "header") if has_main else ("footer", "nav")
    done_from, total = len(layout.lines), sum([len(line.text) for line in lines if line.main])
    for box in reversed(layout.boxes):
        if box.start < done_from and (
            box.tag in tags or box.tag in ("main", "article", "blockquote")
        ):
            done_from = box.start
            kept = [line for line in layout.inside(box) if line.main] if box.tag in tags else []
            has_title = any(line.kind == "heading" and line.level == 1 for line in kept)
            if not has_title and sum(len(line.text) for line in kept) < total / 2:
                for line in kept:
                    line.main = False


def _complete(declared: list[LayoutLine]) -> None:
    """The classifier tires towards the end of a text, and `main` says where that really is.

    If the two nearly agree, all its prose is kept; else each paragraph that follows content.
    """
    unlinked = [line for line in declared if line.kind != "image" and not line.is_link]
    kept = sum([len(line.text) for line in unlinked if line.main])
    if kept >= _AGREEMENT * sum([len(line.text) for line in unlinked]):
        for line in unlinked:
            is_prose = line.tag in ("p", "dd") and line.kind != "record"
            line.main |= is_prose or line.kind in ("term", "code", "table")
    for before, line in pairwise(declared):
        if before.main and line.tag == "p" and line.kind == "paragraph" and not line.link_chars:
            line.main = True


def _fill_gaps(lines: list[LayoutLine]) -> None:
    """A lone line amid main content joins it, unless it is a link or a picture with no figure."""
    for before, line, after in zip(lines, lines[1:], lines[2:], strict=False):
        if not line.main and before.main and after.main:
            is_ornament = line.kind == "image" and not _gives_a_figure(line.text)
            line.main = not (line.is_link or is_ornament) or line.kind == before.kind == "item"


def _gives_a_figure(description: str) -> bool:
    is_long = description.count(" ") >= _DESCRIPTION_WORDS - 1
    return is_long and re.search(r"\b\d+\b", description) is not None


def _keep_lists_whole(lines: list[LayoutLine]) -> None:
    """A list with items missing would still look complete."""
    for is_list, run in groupby(lines, lambda line: line.kind == "item" and not line.is_link):
        items = list(run) if is_list else []
        if 2 * sum([item.main for item in items]) >= len(items):
            for item in items:
                item.main = True


def _keep_titles(lines: list[LayoutLine]) -> None:
    """The heading or term over main content is main content."""
    for line, following in reversed(list(pairwise(lines))):
        if line.kind in ("heading", "term") and following.main:
            line.main |= following.kind != "heading" or following.level > line.level
