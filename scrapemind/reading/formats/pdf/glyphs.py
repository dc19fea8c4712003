"""From PDFium's characters to words, each with its place."""

import ctypes
import math
import re
from collections.abc import Callable, Hashable, Iterator
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scrapemind.reading.formats.pdf.bidi import RIGHT_TO_LEFT
from scrapemind.reading.formats.pdf.geometry import Rect, Word

# PDFium writes a hyphen at the end of a line as U+FFFE or U+0002, with no line break after it.
_WORD = re.compile(r"_{3,}|(?:(?!___)[^\s\ufffe\x02])+[\ufffe\x02]?")
_DIGIT = re.compile(r"\d")


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


class Glyphs:
    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._text_page, self._page = text_page, text_page.raw
        self._numbers = [ctypes.c_double() for _ in range(4)]
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._name = ctypes.create_string_buffer(256)
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range() if count > 0 else ""
        if len(self.text) != count:  # Then its indexes are not the characters'.
            codes = (raw.FPDFText_GetUnicode(self._page, n) for n in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes)

    def words(self) -> Iterator[Word]:
        """A raised digit is a word of its own. So is each letter that may be out of order."""
        for match in _WORD.finditer(self.text):
            word = self.word(range(*match.span()))
            if RIGHT_TO_LEFT.search(word.text):
                yield from self.letters(word)
            elif len(word.text) > 1 and _DIGIT.search(word.text):
                yield from self.split(word, lambda letter: round(letter.y))
            else:
                yield word

    def letters(self, word: Word) -> list[Word]:
        return [self.word(range(n, n + 1)) for n in word.indexes]

    def split(self, word: Word, key: Callable[[Word], Hashable]) -> Iterator[Word]:
        for _, run in groupby(self.letters(word), key):
            first, *rest = (letter.indexes.start for letter in run)
            yield self.word(range(first, first + len(rest) + 1))

    def word(self, indexes: range) -> Word:
        first, last, matrix, box = indexes[0], indexes[-1], self._matrix, self._box
        raw.FPDFText_GetMatrix(self._page, first, matrix)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        (left, y), end = self._origin(first, cos, sin), self._origin(last, cos, sin)[0]
        raw.FPDFText_GetLooseCharBox(self._page, last if end >= left else first, box)
        right = max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin)
        size = abs(raw.FPDFText_GetFontSize(self._page, first)) * math.hypot(matrix.c, matrix.d)
        if size < 2:  # A Type 3 font does its own scaling.
            size = max(abs(box.top - box.bottom), 2)
        self._name.value = b""
        raw.FPDFText_GetFontInfo(self._page, first, self._name, len(self._name), None)
        ink = self._ink(first, last)
        text, degrees = self.text[first : last + 1], round(math.degrees(angle)) % 360
        left, right = min(left, end, right), max(left, right)
        return Word(text, indexes, left, right, y, size, degrees, ink, self._name.value)

    def drawn_by(self, index: int) -> int:
        """The address of a character's text object."""
        return address(raw.FPDFText_GetTextObject(self._page, index))

    def _origin(self, index: int, cos: float, sin: float) -> tuple[float, float]:
        x, y = self._numbers[:2]
        raw.FPDFText_GetCharOrigin(self._page, index, x, y)
        return x.value * cos + y.value * sin, y.value * cos - x.value * sin

    def _ink(self, first: int, last: int) -> Rect:
        left, right, bottom, top = self._numbers
        raw.FPDFText_GetCharBox(self._page, first, left, right, bottom, top)
        x0, y0, x1, y1 = left.value, bottom.value, right.value, top.value
        raw.FPDFText_GetCharBox(self._page, last, left, right, bottom, top)
        return Rect(
            min(x0, left.value), min(y0, bottom.value), max(x1, right.value), max(y1, top.value)
        )
