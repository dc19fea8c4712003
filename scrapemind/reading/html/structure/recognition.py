"""Recognise headings, tables, lists, cards and terms among the boxes, innermost first."""

from scrapemind.reading.html.parse.layout import HEADINGS, Layout
from scrapemind.reading.html.structure.lists import read_list
from scrapemind.reading.html.structure.records import read_cards, read_pairs, read_row
from scrapemind.reading.html.structure.tables import Tables
from scrapemind.reading.html.structure.terms import read_definitions, read_heading, read_titles

_LISTS = frozenset(("ul", "ol", "menu", "dir"))
_TABLE_PARTS = frozenset(("tr", "thead", "tbody", "tfoot"))


def recognise(layout: Layout) -> None:
    tables = Tables(layout)
    for box in layout.boxes:
        tag, children = box.tag, box.children
        if tag in HEADINGS:
            read_heading(layout, box)
        elif not children:
            continue
        elif tag == "table":
            for row in tables.read(box):
                read_row(layout, row)
        elif tag in _LISTS:
            read_cards(layout, box)
            read_list(layout, box)
        elif tag in _TABLE_PARTS or children[0].end - children[0].start == box.end - box.start:
            continue  # It is left for its table, or it only wraps its child.
        elif "dt" in [child.tag for child in children]:
            read_definitions(layout, box)
        else:
            read_cards(layout, box)
            read_pairs(layout, box)
            read_titles(layout, box)
