"""Joining lines. Whether a final hyphen belongs to the word is judged from the document itself."""

import re
from collections.abc import Iterable

from scrapemind.reading.formats.prose import gap

_LETTERS = r"[^\W\d_]{1,40}"
_WORD = re.compile(rf"{_LETTERS}(?:-{_LETTERS})*")
_HEAD = re.compile(rf"({_LETTERS})[-\u2010]$")
_TAIL = re.compile(_LETTERS)
_PREFIXES = {
    *("non", "self", "well", "half", "cross", "third", "first", "full", "long", "short", "high"),
    *("low", "two", "three", "four", "five", "twenty", "thirty", "forty", "fifty", "sixty", "year"),
}
_ENDINGS = {"ing", "ed", "er", "est", "ly", "teen", "ty", "ness", "less", "ers"}
_CONJUNCTIONS = {"and", "or", "und", "oder"}


class Joiner:
    def __init__(self, lines: Iterable[str]) -> None:
        self._words: set[str] = set()
        is_broken = False
        for line in lines:  # The two halves of a broken word are no evidence.
            words, was_broken = _WORD.findall(line.lower()), is_broken
            is_broken = line.endswith(("-", "\u2010", "\xad"))
            self._words.update(words[was_broken : len(words) - is_broken])

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces:
                pieces[-1] = self.ending(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces)

    def ending(self, line: str, following: str) -> str:
        """`line`, ready to have the next one put straight after it."""
        if line.endswith("\xad"):
            return line[:-1]
        head, tail = _HEAD.search(line[-41:]), _TAIL.match(following)
        if not (head and tail):
            is_open = re.search(r"\S[-–—/]$", line[-2:])
            return line if is_open else line + gap(line, following)
        if tail[0] in _CONJUNCTIONS:
            return f"{line} "
        return line if self._is_compound(head[1], tail[0]) else line[:-1]

    def _is_compound(self, head: str, tail: str) -> bool:
        left, right = head.lower(), tail.lower()
        if f"{left}-{right}" in self._words:
            return True
        if left + right in self._words or right in _ENDINGS:
            return False
        if head[-1].isupper() != tail[0].isupper() or len(left) == 1 or left in _PREFIXES:
            return True
        return min(len(left), len(right)) > 3 and {left, right} <= self._words
