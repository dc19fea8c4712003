"""Telling a font that draws proper letters, but whose map to Unicode yields nonsense."""

import re
from collections import defaultdict
from statistics import median

from scrapemind.reading.formats.pdf.geometry import Word
from scrapemind.reading.formats.pdf.glyphs import Glyphs

_SHAPES = ("acemnorsuvwx", "bdhkl", "gpqy", "ABCDEFGHIKLMNOPRSTUVWXYZ", "!#%&?")
"""The characters of each group reach equally high and equally low, in nearly every typeface."""
_UNMAPPED = re.compile(r"[\x00-\x1f\ue000-\uf8ff\ufffd]")
_ODD = re.compile(r"[!-+/;-@\[-^`{-\xff]")
_PRONOUNCEABLE = re.compile(
    r"\W*(?=.*[aeiouyAEIOUY])(?!.*(?i:[b-df-hj-np-tv-xz]{5}))([A-Z]?[a-z]+|[A-Z]+)\W*"
)


def garbled_words(words: list[Word], glyphs: Glyphs) -> set[Word]:
    by_font = defaultdict(list)
    for word in words:
        by_font[word.font].append(word)
    return {word for group in by_font.values() if _is_garbled(group, glyphs) for word in group}


def _is_garbled(words: list[Word], glyphs: Glyphs) -> bool:
    long = [word for word in words if len(word.text) > 1]
    text = "".join(word.text for word in long)
    if len(_UNMAPPED.findall(text)) > max(10, len(text) / 4):
        return True
    odd = _ODD.findall(text)
    if len(odd) > max(40, len(text) / 2) and len(set(odd)) > 12:
        return True
    plain = [word for word in long if word.text.isascii() and not word.text.isdigit()]
    if sum(bool(_PRONOUNCEABLE.fullmatch(word.text)) for word in plain) >= 0.85 * len(plain):
        return False
    return _has_wrong_shapes(words, glyphs)


def _has_wrong_shapes(words: list[Word], glyphs: Glyphs) -> bool:
    """Whether letters are drawn as others, such as an `H` as short as an `e`, in any language."""
    places = {glyphs.text[n]: n for word in words if not word.degrees for n in word.indexes}
    wrong = judged = 0
    for group in _SHAPES:
        letters = [glyphs.word(range(places[c], places[c] + 1)) for c in group if c in places]
        tops = [(letter.box.top - letter.y) / letter.size for letter in letters]
        bottoms = [(letter.box.bottom - letter.y) / letter.size for letter in letters]
        judged += len(letters)
        wrong += sum(
            max(abs(top - median(tops)), abs(bottom - median(bottoms))) > 0.12
            for top, bottom in zip(tops, bottoms, strict=True)
        )
    return wrong >= max(3, judged / 5)
