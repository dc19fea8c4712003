"""Decide which lines are the main content."""

from scrapemind.reading.html.layout import Layout


def mark_chosen(layout: Layout, chosen: set[int]) -> bool:
    """Make the lines in the chosen elements the main content. False if they hold none."""
    boxes = [box for box in layout.boxes if box.node.mem_id in chosen]
    inside = {at for box in boxes for at in range(box.start, box.end)}
    for at, line in enumerate(layout.lines):
        line.main = at in inside
    return bool(inside)


def mark_main(layout: Layout, title: str) -> None:
    mains = [box for box in layout.boxes if box.tag == "main"]
    for box in mains[-1:]:
        for at, line in enumerate(layout.lines):
            line.main = box.start <= at < box.end
    for box in layout.boxes:
        if box.tag in ("nav", "footer"):
            for line in layout.inside(box):
                line.main = False
