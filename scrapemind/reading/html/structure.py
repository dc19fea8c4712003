"""Recognise headings, tables, lists, cards and terms among the boxes, innermost first."""

from scrapemind.reading.html.layout import HEADINGS, Layout
from scrapemind.reading.html.lists import read_list
from scrapemind.reading.html.records import read_cards, read_pairs, read_row
from scrapemind.reading.html.tables import Tables
from scrapemind.reading.html.terms import read_definitions, read_heading, read_titles


def recognise(layout: Layout) -> None:
    tables = Tables(layout)
    for box in layout.boxes:
        if box.tag in HEADINGS:
            read_heading(layout, box)
        elif box.tag == "table":
            for row in tables.read(box):
                read_row(layout, row)
        elif box.tag in ("ul", "ol", "menu", "dir"):
            read_cards(layout, box)
            read_list(layout, box)
        elif box.end - box.start < 2 or not box.children:
            continue
        elif box.tag in ("tr", "thead", "tbody", "tfoot"):
            continue  # Left for their table.
        elif any(child.tag == "dt" for child in box.children):
            read_definitions(layout, box)
        else:
            read_cards(layout, box)
            read_pairs(layout, box)
            read_titles(layout, box)
