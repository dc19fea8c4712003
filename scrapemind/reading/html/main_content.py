"""Decide which lines are the main content. When in doubt, they are."""

from itertools import pairwise

from scrapemind.reading.html.layout import Layout, Line

THRESHOLD = 0.2
"""Low, since a line wrongly left out costs more than one wrongly kept."""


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
    from scrapemind.reading.html.features import features_of
    from scrapemind.reading.html.network import probabilities

    lines = [line for line in layout.lines if line.kind != "gone"]
    if lines:
        apply(layout, lines, probabilities(features_of(layout, lines, title)).tolist())


def apply(layout: Layout, lines: list[Line], scores: list[float]) -> None:
    for line, score in zip(lines, scores, strict=True):
        line.main = score > THRESHOLD
    for line, following in reversed(list(pairwise(lines))):
        if line.kind in ("heading", "term") and following.main:
            line.main |= following.kind != "heading" or following.level > line.level
