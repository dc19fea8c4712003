"""One page as its reader sees it: with its forms filled in, and without what is hidden."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_
from statistics import median

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scrapemind.reading.formats.pdf import paper
from scrapemind.reading.formats.pdf.fonts import garbled_words
from scrapemind.reading.formats.pdf.geometry import PdfPage, Rect, Word
from scrapemind.reading.formats.pdf.glyphs import Glyphs
from scrapemind.reading.formats.pdf.lines import is_beside, lines_of

_WRITTEN_ON = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP)
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_FIGURE = 0.06
"""The share of a page from which a picture is more than a logo."""
_OUTLINED_LETTERS = 500


def read_page(pdf: pdfium.PdfDocument, number: int) -> PdfPage:
    page, ticks = _flattened(pdf, number)
    glyphs = Glyphs(page.get_textpage())
    words = list(glyphs.words())
    unseen, bare, is_layer = _unseen(page, glyphs, words)
    words = _filled_in(words, unseen, ticks)
    garbled = set() if is_layer else garbled_words(words, glyphs)
    stamps = _stamps(words)
    shown = [word for word in words if word not in garbled and word not in stamps]
    read = PdfPage(lines_of(shown, glyphs, None if is_layer else bare))
    stamped = lines_of([word for word in words if word in stamps - garbled], glyphs)
    read.aside = [line.text for line in stamped]
    if garbled:
        read.unread = "text in a font that maps to nonsense"
        is_part = len(garbled) < len(shown)
        read.unread_box = reduce(or_, (word.box for word in garbled)) if is_part else None
    elif not is_layer:
        _note_pictures(read, page, shown)
    page.close()
    return read


def _flattened(pdf: pdfium.PdfDocument, number: int) -> tuple[pdfium.PdfPage, list[Word]]:
    """A page with what was typed on it made part of it, and its tick boxes as words."""
    page, ticks, is_written_on = pdf[number], [], False
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, rect = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        is_written_on |= raw.FPDFAnnot_GetSubtype(note) in _WRITTEN_ON
        if raw.FPDFAnnot_GetFlags(note) & _NOT_SHOWN:
            raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
        elif pdf.formenv and raw.FPDFAnnot_GetFormFieldType(pdf.formenv, note) in _TICKED:
            raw.FPDFAnnot_GetRect(note, rect)
            raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
            box = Rect(rect.left, rect.bottom, rect.right, rect.top)
            text = "[x]" if raw.FPDFAnnot_IsChecked(pdf.formenv, note) else "[ ]"
            y = (box.bottom + box.top) / 2 - 3
            ticks.append(Word(text, range(-1, -1), box.left, box.right, y, 10, 0, box))
        raw.FPDFPage_CloseAnnot(note)
    if is_written_on:
        paper.draw(page, 0.05)  # This gives an appearance to the marks that have none.
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        page = pdf[number]
    return page, ticks


def _unseen(
    page: pdfium.PdfPage, glyphs: Glyphs, words: list[Word]
) -> tuple[set[Word], paper.Sheet | None, bool]:
    """The hidden words, the bare page, and whether its words are a scan's layer of text."""
    if not words:
        return set(), None, False
    unseen, bare = paper.look(page, glyphs, words)
    parts = {word: bare.part(word.box) for word in unseen}
    over_ink = {word for word, part in parts.items() if part.size and np.ptp(part) > 60}
    is_layer = len(over_ink) > len(words) / 2
    return (set() if is_layer else unseen), bare, is_layer


def _filled_in(words: list[Word], unseen: set[Word], ticks: list[Word]) -> list[Word]:
    """What was written later over a blank, or over a hidden word, takes that one's place."""
    blanks: defaultdict[int, list[tuple[int, Word]]] = defaultdict(list)
    places: dict[Word, float] = {}
    before = None
    for n, word in enumerate(words):
        height = round(word.y / 8)
        if word in unseen or word.text.startswith("___"):
            for near in (height - 1, height, height + 1):
                blanks[near].append((n, word))
            continue
        under = (place for place, blank in blanks[height] if is_beside(blank, word, -0.2))
        follows = before and places[before] < n - 1 and is_beside(before, word)
        places[word] = next(under, places[before] if before and follows else n)
        before = word
    for tick in ticks:
        level = [word for word in places if word.indexes and abs(word.y - tick.y) < 7]
        label = min(level, key=lambda word: _distance_to_label(tick, word), default=None)
        side = 0.5 if label and label.left < tick.left else -0.5
        places[tick] = places[label] + side if label else len(words)
        if label:
            tick.y, tick.size, tick.font = label.y, label.size, label.font
    return sorted(places, key=places.__getitem__)


def _distance_to_label(tick: Word, word: Word) -> float:
    return max(word.left - tick.right, tick.left - word.right)


def _stamps(words: list[Word]) -> set[Word]:
    """Words that slant, or that are far larger than the text which they lie across."""
    slanting = {word for word in words if 10 < word.degrees % 90 < 80}
    if len(slanting) > len(words) / 2 or not words:
        return set()
    usual = median(word.size for word in words)
    large = {word for word in words if word.size > max(30, 3 * usual) and len(word.text) > 1}
    small = [word for word in words if word.size < 2 * usual] if large else []
    return slanting | {w for w in large if any((w.box & other.box).area for other in small)}


def _note_pictures(read: PdfPage, page: pdfium.PdfPage, words: list[Word]) -> None:
    """A picture that is not merely the ground behind text may say anything."""
    sheet = Rect(*page.get_bbox())
    pictures = [box & sheet for box in _pictures(page)]
    pictures = [box for box in pictures if box.area > sheet.area / 500]
    pictures = [b for b in pictures if sum((b & w.box).area for w in words) < 0.06 * b.area]
    share = sum(box.area for box in pictures) / sheet.area
    margin = 0.12 * (sheet.top - sheet.bottom)
    has_body = any(sheet.bottom + margin < word.box.top < sheet.top - margin for word in words)
    if (share > 0.3 and not has_body) or (share > 0.7 and _is_mostly_white(page)):
        read.unread = "a scan"
    elif len(words) < 60 and _outlines(page) > _OUTLINED_LETTERS:
        read.unread, read.unread_box = "letters drawn as shapes", sheet if has_body else None
    elif share > _FIGURE:
        read.unread, read.unread_box = "a picture", reduce(or_, pictures)


def _pictures(page: pdfium.PdfPage) -> Iterator[Rect]:
    for thing in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        bounds = thing.get_bounds()
        while thing.level:  # Inside a form, its own bounds are not the page's.
            thing = thing.container
            bounds = thing.get_matrix().on_rect(*bounds)
        yield Rect(*bounds)


def _outlines(page: pdfium.PdfPage) -> int:
    paths = page.get_objects([raw.FPDF_PAGEOBJ_PATH])
    return sum(raw.FPDFPath_CountSegments(path) // 10 for path in paths)


def _is_mostly_white(page: pdfium.PdfPage) -> bool:
    """Paper is, and the photograph on a cover is not."""
    return bool((paper.draw(page, 0.2).pixels > 170).mean() > 0.6)
