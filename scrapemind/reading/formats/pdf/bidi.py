"""Arabic and Hebrew, from the order in which letters stand to the order in which they are read."""

import re
import unicodedata
from itertools import pairwise

from scrapemind.reading.formats.pdf.geometry import Word

_SCRIPTS = "\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_SCRIPTS}]")
_OTHER_LETTER = rf"[^\W\d_{_SCRIPTS}]"
_NUMBER = r"[$€£₪]?\d+(?:[-.,:/٫٬]\d+)*[%$€£₪]?"
_LEFT_TO_RIGHT = re.compile(rf"\d*{_OTHER_LETTER}(?:[^{_SCRIPTS}]*[^\W{_SCRIPTS}])?|{_NUMBER}")
_EMBEDDED = re.compile(rf"[{_SCRIPTS}](?:(?:(?!{_OTHER_LETTER}).)*[{_SCRIPTS}])?")
_SCRIPTS_MEET = re.compile(f"(?<=[A-Za-z])(?=[{_SCRIPTS}])|(?<=[{_SCRIPTS}])(?=[A-Za-z])")
_MIRRORED = str.maketrans("()[]", ")(][")


def is_right_to_left(text: str) -> bool:
    return len(RIGHT_TO_LEFT.findall(text)) > len(re.findall(_OTHER_LETTER, text))


def in_logical_order(letters: list[Word], from_right: bool) -> str:
    """A line's text. Its words are parted by where they stand, as PDFium's spaces go astray."""
    marks = [letter for letter in letters if unicodedata.combining(letter.text[0])]
    # The letters of a ligature share a place, and PDFium has already turned them round.
    bases = [letter for letter in letters if letter not in marks]
    bases.sort(key=lambda letter: (round(letter.left, 1), letter.right, letter.indexes.start))
    texts = {letter: letter.text for letter in bases}
    for mark in marks if bases else ():
        middle = (mark.box.left + mark.box.right) / 2
        base = min(bases, key=lambda letter: abs((letter.box.left + letter.box.right) / 2 - middle))
        texts[base] = mark.text + texts[base]
    visual = "".join(
        " " * (letter.left - before.right > 0.12 * letter.size) + texts[letter]
        for before, letter in pairwise(bases[:1] + bases)
    )
    visual = _SCRIPTS_MEET.sub(" ", visual)
    return _reversed(visual) if from_right else _EMBEDDED.sub(lambda m: _reversed(m[0]), visual)


def _reversed(visual: str) -> str:
    text = _LEFT_TO_RIGHT.sub(lambda run: run[0][::-1], visual)[::-1]
    # Some files name a bracket by its shape, and others by its meaning.
    is_mirrored = re.search(r"(^| )[)\]]\w|\w[(\[]([ .,]|$)", text)
    return text.translate(_MIRRORED) if is_mirrored else text
