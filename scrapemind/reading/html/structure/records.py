"""Keep together what belongs together: the fields of a card, and a label and its value."""

import re
from collections import defaultdict
from itertools import pairwise

from scrapemind.reading.html.parse.layout import (
    Box,
    Layout,
    LayoutLine,
    is_sentence,
    merge,
    names,
    on_one_line,
)
from scrapemind.reading.html.parse.values import CURRENCIES, PRICE

_CARD_CHARS = 400
_CARD_LINES = 24
_LABEL_CHARS = 50
_VALUE_CHARS = 100
_NOT_CARDS = names(
    """section p dl dt dd ul ol details summary table thead tbody tfoot td th nav main header footer
    blockquote form"""
)
_LABELS = frozenset(("label", "key", "term"))
_TITLES = frozenset(("title", "name", "heading"))
_CONTINUES_PRICE = re.compile(r"[.,]\d\d\b|/ ?\w")


def read_cards(layout: Layout, parent: Box) -> None:
    """Children that are built alike, each of several lines, are the cards of a grid."""
    cards = [
        box for box in parent.children if box.end - box.start > 1 and box.tag not in _NOT_CARDS
    ]
    if len(cards) < 2:
        return
    groups = defaultdict(list)
    for card in cards:
        groups[card.tag, _family(card)].append(card)
    for group in groups.values():
        if len(group) > 1:
            _read_group(layout, group)


def read_row(layout: Layout, cells: list[Box]) -> None:
    """Even in a table used for layout, a row of short cells is read across."""
    if len(cells) > 1 and all(cell.end - cell.start <= 1 for cell in cells):
        lines = [line for cell in cells for line in layout.inside(cell)]
        if all(line.kind == "paragraph" and len(line.text) <= _CARD_CHARS for line in lines):
            _as_record(lines)


def _family(box: Box) -> str:
    return box.classes.lstrip().partition(" ")[0].rstrip("0123456789")


def _read_group(layout: Layout, group: list[Box]) -> None:
    cards = [(box, layout.inside(box)) for box in group if box.end - box.start <= 3 * _CARD_LINES]
    short = [lines for box, lines in cards if _is_short_card(box, lines)]
    is_headed = any(line.kind == "heading" for _, lines in cards for line in lines)
    # Among headed cards, a lone record would fall under its neighbour's heading.
    if len(short) == len(group) or not is_headed:
        for lines in short:
            _as_record(lines)
    for box, lines in cards:
        if len(lines) > 2 and lines[1].kind != "gone":
            _put_title_first(layout, box, lines)


def _is_short_card(box: Box, lines: list[LayoutLine]) -> bool:
    kinds = [line.kind for line in lines]
    if len(lines) > _CARD_LINES or {"table", "code", "term"}.intersection(kinds):
        return False
    if sum(len(line.text) for line in lines if line.kind != "image") > _CARD_CHARS:
        return False
    prices = sum(bool(PRICE.search(line.text)) for line in lines)
    if kinds.count("record") > 1 or (kinds.count("heading") > 1 and prices != 1):
        return False  # A row of cards.
    if any(line.kind == "heading" and line.level == 1 for line in lines):
        return False
    if "item" in kinds and (box.tag == "li" or not prices) and not (prices and "heading" in kinds):
        return False  # A nested list, or a column of links.
    fields = [line for line in lines if line.kind not in ("heading", "image")]
    return not fields or not all(is_sentence(line.text) for line in fields)


def _as_record(lines: list[LayoutLine]) -> None:
    """One line. Pictures that only repeat the card's words, and repeated fields, are left out."""
    words = " ".join(line.text for line in lines if line.kind != "image").lower()
    fields: list[LayoutLine] = []
    for line in lines:
        if (line.kind == "image" and line.text.lower() in words) or (
            fields and line.text == fields[-1].text and len(line.text) > 12
        ):
            line.kind = "gone"
        else:
            fields.append(on_one_line(line, " · "))
    if len(fields) > 1:
        record = merge(fields, [_between(a.text, b.text) for a, b in pairwise(fields)])
        record.kind, record.bold = "record", False


def _between(left: str, right: str) -> str:
    if (left in CURRENCIES and right[0].isdigit()) or (
        left[-1].isdigit() and (right in CURRENCIES or _CONTINUES_PRICE.match(right))
    ):
        return ""
    return " " if left.endswith(":") else " · "


def _put_title_first(layout: Layout, card: Box, lines: list[LayoutLine]) -> None:
    """A badge or price above a long card's heading would be taken for the card before's."""
    at = next((n for n, line in enumerate(lines[:4]) if line.kind == "heading"), None)
    if at is None:
        _title_as_term(layout, card, lines)
    elif at and all(len(line.text) <= _VALUE_CHARS and line.kind != "term" for line in lines[:at]):
        end = layout.lines.index(lines[at], card.start)
        layout.lines[card.start : end + 1] = [lines[at], *layout.lines[card.start : end]]


def _title_as_term(layout: Layout, card: Box, lines: list[LayoutLine]) -> None:
    title = next((line for line in lines if line.kind not in ("image", "gone")), None)
    if title is None or title.kind != "paragraph" or not _is_label(title) or card.tag == "li":
        return
    at, box = layout.lines.index(title, card.start), card
    while inner := next((child for child in box.children if child.start <= at < child.end), None):
        box = inner
    if _TITLES.intersection(box.words) or any(PRICE.search(line.text) for line in lines):
        title.kind, title.until = "term", card.end


def read_pairs(layout: Layout, box: Box) -> None:
    """Join labels to their values, and the parts of a price, where each has a box of its own."""
    if box.end - box.start <= 4 and box.tag not in _NOT_CARDS:
        lines = layout.inside(box)
        if len(lines) > 1 and _is_one_fact(lines):
            merge(lines, [_between(a.text, b.text) for a, b in pairwise(lines)])
            return
    for left, right in pairwise(box.children):
        if left.end - left.start == 1 == right.end - right.start and left.end == right.start:
            label, value = layout.lines[left.start], layout.lines[right.start]
            if _are_named_a_pair(left, right, label) and _is_label(label) and _is_value(value):
                merge([label, value], _between(label.text, value.text)).kind = "record"


def _is_one_fact(lines: list[LayoutLine]) -> bool:
    if not all(map(_is_value, lines)) or all(line.tag == "p" and line.bold for line in lines):
        return False
    if len(lines) == 2 and _is_label(lines[0]) and not lines[1].is_link:
        return lines[0].tag != "p" or not is_sentence(lines[1].text)
    return any(not _between(a.text, b.text) for a, b in pairwise(lines))


def _are_named_a_pair(left: Box, right: Box, label: LayoutLine) -> bool:
    if left.tag in ("li", "td", "th", "dt", "dd"):
        return False
    if label.text.endswith(":"):
        return True
    if left.tag == "p" or left.classes == right.classes:
        return False
    return not _LABELS.isdisjoint(left.words) or "value" in right.words or "price" in right.words


def _is_label(line: LayoutLine) -> bool:
    return _is_value(line) and len(line.text) <= _LABEL_CHARS and not is_sentence(line.text)


def _is_value(line: LayoutLine) -> bool:
    return (
        line.kind == "paragraph"
        and len(line.text) <= _VALUE_CHARS
        and line.tag != "summary"
        and "\n" not in line.text
        and not (line.text.endswith(":") and len(line.text) > _LABEL_CHARS)
    )
