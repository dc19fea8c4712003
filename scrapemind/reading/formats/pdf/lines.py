"""From words to lines, by where they stand. Raised digits stay raised, and struck words struck."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from scrapemind.reading.formats.pdf import bidi
from scrapemind.reading.formats.pdf.geometry import Rect, TextLine, Word
from scrapemind.reading.formats.pdf.glyphs import Glyphs
from scrapemind.reading.formats.pdf.paper import Sheet

_HYPHENS = str.maketrans("\ufffe\x02", "--")
_NOT_A_POWER = re.compile(r"st|nd|rd|th|[èe]?[mr]?e|er|TM|[^\w]+")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|cmb\d|sfbx", re.IGNORECASE)
_MONOSPACED = re.compile(rb"mono(?!type)|monl|courier|consol|cmtt|sftt", re.IGNORECASE)
_CELL_GAP = 1.1
"""A gap wider than this many ems parts two cells."""


def lines_of(words: list[Word], glyphs: Glyphs, bare: Sheet | None = None) -> list[TextLine]:
    """`bare` is the page without its text. A page read from the right is mirrored."""
    from_right = bidi.is_right_to_left(glyphs.text)
    lines: list[TextLine] = []
    for quarters, run in groupby(words, lambda word: round(word.degrees / 90) % 4):
        sheet, turned = bare and bare.turned(quarters), list(run)
        if sheet:
            turned = list(_struck(turned, glyphs, sheet))
        for row in _rows(turned, sheet, from_right):
            found = [_line(cell, glyphs, sheet, from_right) for cell in row]
            lines += map(_mirrored, reversed(found)) if from_right else found
    return lines


def _struck(words: list[Word], glyphs: Glyphs, sheet: Sheet) -> Iterator[Word]:
    for word in words:
        ends = sheet.strike(word) if word.indexes else None
        if not (ends and any(_starts_strike(other, word.y, ends[0]) for other in words)):
            yield word
            continue

        def is_crossed(part: Word, ends: tuple[float, float] = ends) -> bool:
            return ends[0] < (part.left + part.right) / 2 < ends[1]

        for part in glyphs.split(word, is_crossed):
            yield replace(part, struck=is_crossed(part))


def _starts_strike(word: Word, y: float, start: float) -> bool:
    """A chart's grid line may cross a label too, but it starts far from any word."""
    return abs(word.y - y) < word.size / 2 and word.left - 1.5 * word.size < start < word.right


def _rows(words: list[Word], sheet: Sheet | None, from_right: bool) -> Iterator[list[list[Word]]]:
    """Words that were drawn one after another at one height, parted at gaps and rules."""
    rows: list[list[Word]] = []
    for word in words:
        if rows and abs(word.y - rows[-1][-1].y) < 0.6 * max(word.size, rows[-1][-1].size):
            rows[-1].append(word)
        else:
            rows.append([word])
    margins = Counter(round(b.left) for a, b in pairwise(words) if not is_beside(a, b))
    for row in rows:
        if from_right or any(bidi.RIGHT_TO_LEFT.search(word.text) for word in row):
            row.sort(key=lambda word: word.left)
        cells = [row[:1]]
        for before, word in pairwise(row):
            # Justified text stretches the space between sentences most.
            is_sentence = re.fullmatch(r"[a-z]+\.", before.text) and word.text[0].isupper()
            stretched = is_sentence and margins[round(word.left)] < 3
            is_near = is_beside(before, word, 3 if stretched else _CELL_GAP)
            if is_near and not (sheet and _is_walled_off(before, word, sheet)):
                cells[-1].append(word)
            else:
                cells.append([word])
        yield cells


def is_beside(before: Word, word: Word, ems: float = _CELL_GAP) -> bool:
    em = max(before.size, word.size)
    gap = max(word.left - before.right, before.left - word.right)
    return abs(word.y - before.y) < 0.6 * em and gap < ems * em


def _is_walled_off(before: Word, word: Word, sheet: Sheet) -> bool:
    if is_beside(before, word, 0.45):
        return False
    return sheet.walls(word.left, word.right, word.y, word.size)[0] > before.right


def _line(words: list[Word], glyphs: Glyphs, sheet: Sheet | None, from_right: bool) -> TextLine:
    main = sorted(words, key=lambda word: (round(word.size), len(word.text)))[len(words) // 2]
    text = _text(words, main)
    if bidi.RIGHT_TO_LEFT.search(text):
        letters = [letter for word in words for letter in _letters(word, glyphs)]
        text = bidi.in_logical_order(letters, from_right or bidi.is_right_to_left(text))
    text = text.replace("~~ ~~", " ").replace("~~~~", "").translate(_HYPHENS)
    left, right = min(word.left for word in words), max(word.right for word in words)
    fonts = {word.font for word in (words[0], main, words[-1])}
    return TextLine(
        text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"),
        left,
        right,
        main.y,
        main.size,
        bold=all(map(_BOLD.search, fonts)),
        monospaced=all(map(_MONOSPACED.search, fonts)),
        rules=sheet.rules(left, right, main.y, main.size) if sheet else Rect(),
    )


def _letters(word: Word, glyphs: Glyphs) -> list[Word]:
    letters = sorted(glyphs.letters(word), key=lambda letter: letter.left) or [word]
    if word.struck:
        letters[0].text = f"~~{letters[0].text}"
        letters[-1].text += "~~"
    return letters


def _text(words: list[Word], main: Word) -> str:
    pieces, before = [], None
    for word in words:
        text = f"~~{word.text}~~" if word.struck else word.text
        if before:
            base = before if before.size > word.size else main
            is_small = word.size < 0.9 * base.size
            is_close = abs(word.left - before.right) < 0.15 * base.size
            is_parted = word.indexes.start != before.indexes.stop
            if is_small and word.y - base.y > 0.2 * base.size and len(text) < 9:
                is_new = abs(word.y - before.y) > 0.1 * base.size
                text = f"^{text}" if is_new and not _NOT_A_POWER.fullmatch(text) else text
                text = text if is_new or is_close else f" {text}"
            elif is_small and is_close and word.y < base.y and before.text[-1].isdigit():
                text = f"_{text}"
            elif is_parted and (not is_close or word.y == before.y):
                text = f" {text}"
        pieces.append(text)
        before = word
    return "".join(pieces)


def _mirrored(line: TextLine) -> TextLine:
    rules = line.rules._replace(left=-line.rules.right, right=-line.rules.left)
    return replace(line, left=-line.right, right=-line.left, rules=rules)
