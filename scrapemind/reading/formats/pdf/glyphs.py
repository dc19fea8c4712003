"""From PDFium's characters to lines, by where they stand. Raised digits stay raised."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scrapemind.reading.formats.pdf.geometry import TextLine

# PDFium writes a hyphen at the end of a line as U+FFFE or U+0002, with no line break after it.
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_HYPHENS = str.maketrans("\ufffe\x02", "--")
_DIGIT = re.compile(r"\d")
_NOT_A_POWER = re.compile(r"st|nd|rd|th|[èe]?[mr]?e|er|TM|[^\w]+")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|cmb\d|sfbx", re.IGNORECASE)
_MONOSPACED = re.compile(rb"mono(?!type)|monl|courier|consol|cmtt|sftt", re.IGNORECASE)
_CELL_GAP = 1.1
"""A gap wider than this many ems parts two cells."""


class _Word(NamedTuple):
    text: str
    start: int
    left: float
    right: float
    y: float
    size: float


class _Glyphs:
    """Measures characters along their own direction of writing, so a turned page reads alike."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._page = text_page.raw
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._name = ctypes.create_string_buffer(256)
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range() if count > 0 else ""
        if len(self.text) != count:  # Then its indexes are not the characters'.
            codes = (raw.FPDFText_GetUnicode(self._page, n) for n in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes)

    def words(self) -> Iterator[_Word]:
        for match in _WORD.finditer(self.text):
            start, end = match.span()
            raw.FPDFText_GetMatrix(self._page, start, self._matrix)
            angle = math.atan2(self._matrix.b, self._matrix.a)
            cos, sin = math.cos(angle), math.sin(angle)
            if end - start == 1 or not _DIGIT.search(match[0]):
                yield self._word(start, end, cos, sin)
                continue
            for _, run in groupby(range(start, end), lambda n: round(self._at(n, cos, sin)[1])):  # noqa: B023
                indexes = list(run)
                yield self._word(indexes[0], indexes[-1] + 1, cos, sin)

    def font(self, index: int) -> bytes:
        self._name.value = b""
        raw.FPDFText_GetFontInfo(self._page, index, self._name, len(self._name), None)
        return self._name.value

    def _at(self, index: int, cos: float, sin: float) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        return x * cos + y * sin, y * cos - x * sin

    def _word(self, start: int, end: int, cos: float, sin: float) -> _Word:
        left, y = self._at(start, cos, sin)
        box, matrix = self._box, self._matrix
        raw.FPDFText_GetLooseCharBox(self._page, end - 1, box)
        right = max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin)
        size = abs(raw.FPDFText_GetFontSize(self._page, start)) * math.hypot(matrix.c, matrix.d)
        if size < 2:  # A Type 3 font does its own scaling.
            size = max(abs(box.top - box.bottom), 2)
        return _Word(self.text[start:end], start, min(left, right), max(left, right), y, size)


def lines_of(text_page: pdfium.PdfTextPage) -> list[TextLine]:
    glyphs = _Glyphs(text_page)
    runs: list[list[_Word]] = []
    for word in glyphs.words():
        if runs and _is_beside(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_line(run, glyphs) for run in runs]


def _is_beside(before: _Word, word: _Word) -> bool:
    em = max(before.size, word.size)
    gap = max(word.left - before.right, before.left - word.right)
    # Justified text stretches the space between sentences most.
    is_sentence_end = before.text.endswith(".") and before.text.islower() and word.text[0].isupper()
    return abs(word.y - before.y) < 0.6 * em and gap < (3 if is_sentence_end else _CELL_GAP) * em


def _line(words: list[_Word], glyphs: _Glyphs) -> TextLine:
    main = sorted(words, key=lambda word: (round(word.size), len(word.text)))[len(words) // 2]
    pieces, before = [], None
    for word in words:
        text = word.text
        if before:
            base = before if before.size > word.size else main
            is_small = word.size < 0.9 * base.size
            is_close = abs(word.left - before.right) < 0.15 * base.size
            if is_small and word.y - base.y > 0.2 * base.size and len(text) < 9:
                is_new = abs(word.y - before.y) > 0.1 * base.size
                text = f"^{text}" if is_new and not _NOT_A_POWER.fullmatch(text) else text
                text = text if is_new or is_close else f" {text}"
            elif is_small and is_close and word.y < base.y and before.text[-1].isdigit():
                text = f"_{text}"
            elif word.start > before.start + len(before.text) and (
                not is_close or word.y == before.y
            ):
                text = f" {text}"
        pieces.append(text)
        before = word
    whole = "".join(pieces).translate(_HYPHENS)
    fonts = {glyphs.font(word.start) for word in (words[0], main, words[-1])}
    return TextLine(
        whole.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"),
        min(word.left for word in words),
        max(word.right for word in words),
        main.y,
        main.size,
        bold=all(map(_BOLD.search, fonts)),
        monospaced=all(map(_MONOSPACED.search, fonts)),
    )
