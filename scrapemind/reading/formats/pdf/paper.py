"""A page as it is drawn. Its pixels tell which words can be seen, and where lines run.

A PDF has many ways to hide a word or to draw a rule, and all of them end in pixels.
"""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from scrapemind.reading.formats.pdf.geometry import Rect, Word
from scrapemind.reading.formats.pdf.glyphs import Glyphs, address

_SCALE = 1.25
_MOST_PIXELS = 12e6
_FAINT = 10
"""Grey levels, of 255. A smaller difference is not seen."""
_CLEAR = 40
_DEEPEST = 3

Pixels = NDArray[np.uint8]


class Sheet:
    """Pixels, addressed in the page's points."""

    def __init__(self, pixels: Pixels, box: Rect) -> None:
        self.pixels, self._box = pixels, box
        self._scale: float = pixels.shape[1] / (box.right - box.left)

    def turned(self, quarters: int) -> "Sheet":
        """As a word that is turned so far measures it."""
        box = self._box
        for _ in range(quarters):
            box = Rect(box.bottom, -box.right, box.top, -box.left)
        return Sheet(np.rot90(self.pixels, -quarters), box)

    def part(self, box: Rect) -> Pixels:
        """Empty if the box is off the page."""
        x, y, scale = self._box.left, self._box.top, self._scale
        rows = _span((y - box.top) * scale, (y - box.bottom) * scale)
        return self.pixels[rows, _span((box.left - x) * scale, (box.right - x) * scale)]

    def strike(self, word: Word) -> tuple[float, float] | None:
        """The ends of a thin line that runs through the middle of a word."""
        y, em = word.y, word.size
        band = self.part(Rect(word.left, y + 0.08 * em, word.right, y + 0.7 * em))
        is_blank = not (shades := band.tobytes()).strip(shades[:1])  # Quicker than NumPy here.
        if len(band) < 3 or is_blank or np.ptp(band[0]) > _CLEAR:
            return None
        marked = (_apart(band, band[:1]) > _CLEAR) & (_apart(band, band[-1:]) > _CLEAR)
        row = int(marked.sum(axis=1).argmax())
        columns = np.flatnonzero(marked[row])
        if len(columns) < min(0.4 * em * self._scale, 0.7 * band.shape[1]):
            return None
        middle = self._column(word.left) + int(columns[len(columns) // 2])
        line = self.pixels[self._row(y + 0.7 * em) + row]
        start, end = _around(_apart(line, line[middle : middle + 1]) > _CLEAR, middle, middle)
        return self._x(max(start, -1) + 1), self._x(min(end, len(line)))

    def walls(self, left: float, right: float, y: float, em: float) -> tuple[float, float]:
        """The nearest upright rule on each side of some text."""
        rows = [self._row(y + height * em) for height in (0.7, 0.3, -0.1)]
        start, end = _around(
            _edges(self.pixels[rows].T), self._column(left), self._column(right) - 2
        )
        return self._x(start + 1), self._x(end + 1)

    def rules(self, left: float, right: float, y: float, em: float) -> Rect:
        """An underline is no rule, and between two walls a rule runs from one to the other."""
        walls = self.walls(left, right, y, em)
        if math.isfinite(walls[1] - walls[0]):
            left, right = walls
        columns = [self._column(x) for x in (left + 2, (left + right) / 2, right - 2)]
        above, below = self._row(y + 0.7 * em), self._row(y - 0.2 * em)
        top, bottom = _around(_edges(self.pixels[:, columns]), above, below)
        return Rect(walls[0], self._y(bottom + 1), walls[1], self._y(top + 1))

    def _row(self, y: float) -> int:
        return min(max(int((self._box.top - y) * self._scale), 0), len(self.pixels) - 1)

    def _column(self, x: float) -> int:
        return min(max(int((x - self._box.left) * self._scale), 0), self.pixels.shape[1] - 1)

    def _x(self, column: float) -> float:
        return self._box.left + column / self._scale

    def _y(self, row: float) -> float:
        return self._box.top - row / self._scale


def _span(start: float, end: float) -> slice:
    return slice(int(start) if start > 0 else 0, int(end) + 1 if end > 0 else 0)


def _apart(one: Pixels, other: Pixels) -> Pixels:
    return np.maximum(one, other) - np.minimum(one, other)


def _edges(strips: Pixels) -> NDArray[np.bool_]:
    """Where the shade changes in all of some parallel strips."""
    return np.asarray((_apart(strips[1:], strips[:-1]) > _FAINT / 2).all(axis=1))


def _around(marks: NDArray[np.bool_], start: int, end: int) -> tuple[float, float]:
    """The last mark up to `start`, and the first from `end` on."""
    places = np.flatnonzero(marks).tolist()
    return (
        max((place for place in places if place <= start), default=-math.inf),
        min((place for place in places if place >= end), default=math.inf),
    )


def draw(page: pdfium.PdfPage, scale: float = _SCALE) -> Sheet:
    box, rotation = Rect(*page.get_bbox()), page.get_rotation()
    page.set_rotation(0)
    scale = min(scale, math.sqrt(_MOST_PIXELS / box.area))
    pixels = page.render(scale, grayscale=True, may_draw_forms=False).to_numpy().copy()
    page.set_rotation(rotation)
    return Sheet(pixels, box)


def look(page: pdfium.PdfPage, glyphs: Glyphs, words: list[Word]) -> tuple[set[Word], Sheet]:
    """The words that cannot be seen, and the page without its text.

    A word is seen if the page changes there when it is taken away. Words that others were
    written over are taken away first, so that the change is their own.
    """
    before, box = draw(page), Rect(*page.get_bbox())
    objects = {address(thing.raw): thing for thing in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])}
    depths: dict[int, int] = {}
    for word, depth in _written_over(words, Sheet(np.zeros_like(before.pixels), box)):
        for key in map(glyphs.drawn_by, word.indexes):
            depths[key] = max(depth, depths.get(key, 0))
    judged = defaultdict(list)
    for word in words:
        judged[depths.get(glyphs.drawn_by(word.indexes[0]), 0) if depths else 0].append(word)
    unseen = set()
    for depth in sorted({0, *depths.values()}, reverse=True):
        for key, thing in objects.items():
            raw.FPDFPageObj_SetIsActive(thing, depths.get(key, 0) < depth)
        after = draw(page)
        change = Sheet((_apart(before.pixels, after.pixels) > _FAINT).view(np.uint8), box)
        unseen |= {word for word in judged[depth] if not _is_inked(change.part(word.box))}
        before = after
    for thing in objects.values():
        raw.FPDFPageObj_SetIsActive(thing, True)
    drawn = {word: objects.get(glyphs.drawn_by(word.indexes[0])) for word in unseen}
    return {word for word, thing in drawn.items() if thing and _can_be_drawn(word, thing)}, before


def _written_over(words: list[Word], layers: Sheet) -> Iterator[tuple[Word, int]]:
    """Each word that lies under later ones, and how deep."""
    for word in reversed(words):
        place = layers.part(word.box)
        core = place[1:-1, 2:-2]
        depth = min(int(core.max()), _DEEPEST) if _is_inked(core) else 0
        place[:] = depth + 1
        if depth:
            yield word, depth


def _is_inked(marks: Pixels) -> bool:
    return int(np.count_nonzero(marks)) > 0.06 * marks.size


def _can_be_drawn(word: Word, thing: pdfium.PdfObject) -> bool:
    """For other scripts than Latin, this machine may lack a font that the reader's has."""
    is_embedded = raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(thing)) > 0
    return word.box.area > 0 and (is_embedded or max(word.text) < "\u0100")
