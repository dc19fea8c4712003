"""Describe a page's lines and boxes as the numbers and words that the classifier reads."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from scrapemind.reading.html.parse.layout import Layout, LayoutLine

Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]

_KINDS = {
    kind: n
    for n, kind in enumerate(
        ("paragraph", "heading", "item", "term", "record", "table", "code", "image")
    )
}
_WORD = re.compile(r"\w+")
_HAS_DIGIT = re.compile(r"[0-9]").search
_BOX_WORDS = 8
_PROSE_CHARS = 80
_CHARS, _LINKED, _SPACES, _COMMAS, _SENTENCE, _REPEATS, _BOLD, _DIGIT, _H1, _TITLE, _KIND = range(
    11
)


@dataclass(slots=True)
class Features:
    """Boxes that hold the same lines count as one, and a box of one line is part of that line."""

    lines: Floats
    boxes: Floats
    starts: Indexes
    ends: Indexes
    parents: Indexes
    """Each line's innermost box."""
    words: list[str]
    word_ends: Indexes
    """Where each line's words end, and then each box's, after a leading 0."""


def features_of(layout: Layout, lines: list[LayoutLine], title: str) -> Features:
    """`lines` are those of the layout that are not gone."""
    line_words = [_text_words(line.text) for line in lines]
    box_words: dict[tuple[int, int], tuple[str, ...]] = {}
    position = [0, *accumulate([line.kind != "gone" for line in layout.lines])]
    for box in layout.boxes:
        start, end, words = (
            position[box.start],
            position[box.end],
            (box.tag, *box.words[:_BOX_WORDS]),
        )
        if end - start == 1:
            line_words[start] += words
        elif end > start:
            box_words[start, end] = box_words.get((start, end), ()) + words
    box_words.setdefault((0, len(lines)), ())
    starts, ends = np.array(list(box_words), dtype=np.intp).T
    counts = _counts(lines, title)
    amounts = _amounts(counts)
    bags = [*line_words, *box_words.values()]
    return Features(
        _line_numbers(counts, amounts),
        _box_numbers(amounts, starts, ends),
        starts,
        ends,
        _parents(list(box_words), len(lines)),
        list(chain.from_iterable(bags)),
        np.array([0, *accumulate(map(len, bags))]),
    )


def _text_words(text: str) -> tuple[str, ...]:
    """Boilerplate gives itself away in its first words. Capitals keep them apart from names."""
    return (*text[:40].upper().split(maxsplit=4)[:4], "$" + text[-1])


def _counts(lines: list[LayoutLine], title: str) -> Floats:
    """One row a measure, and one column a line."""
    repeats = Counter([line.text for line in lines])
    in_title = set(_WORD.findall(title.lower()))
    rows = [
        (
            len(text := line.text),
            line.link_chars,
            text.count(" "),
            text.count(","),
            text[-1] in ".!?" or ". " in text,
            repeats[text] - 1,
            line.bold,
            _HAS_DIGIT(text, 0, 40) is not None,
            line.level == 1,
            _share(text, in_title) if line.kind == "heading" else 0,
            _KINDS[line.kind],
        )
        for line in lines
    ]
    counts = np.fromiter(chain.from_iterable(rows), np.float32).reshape(len(rows), -1).T
    if counts[_CHARS, counts[_REPEATS] > 1].sum() > counts[_CHARS].sum() / 2:
        counts[_REPEATS] = 0  # Repetition marks boilerplate only where it is the exception.
    return counts


def _share(text: str, known: set[str]) -> float:
    words = set(_WORD.findall(text.lower()))
    return len(words & known) / max(len(words), len(known) / 2, 1)


def _amounts(counts: Floats) -> Floats:
    """By line: its characters, those outside links, those of prose, and its being the title."""
    chars, unlinked = counts[_CHARS], (counts[_CHARS] - counts[_LINKED]).clip(0)
    prose = unlinked * (unlinked > _PROSE_CHARS) * (counts[_SENTENCE] > 0)
    titles = (counts[_H1] + 0.1) * (counts[_TITLE] + 0.1) * (counts[_H1] + counts[_TITLE] > 0.5)
    return np.stack([chars, unlinked, prose, titles], axis=1)


def _line_numbers(counts: Floats, amounts: Floats) -> Floats:
    totals = amounts.sum(0)
    columns: list[NDArray[np.generic]] = [
        np.log1p(counts[:_BOLD].T) / (3, 3, 2, 1, 1, 1),
        counts[_BOLD:_KIND].T,
        np.equal(counts[_KIND:].T, np.arange(len(_KINDS))),
        amounts[:, 1:3] / amounts[:, :1],
        amounts.cumsum(0) / (totals + 1e-3),
        np.sqrt(amounts[:, :3] / (totals[:3] + 1)),
        np.arange(len(amounts))[:, None] / len(amounts),
        np.broadcast_to(np.log1p(totals[:3]).clip(0, 11) / 5 - 1.5, (len(amounts), 3)),
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _box_numbers(amounts: Floats, starts: Indexes, ends: Indexes) -> Floats:
    sums = np.concatenate([np.zeros((1, 4)), amounts.cumsum(0, dtype=np.float64)])
    inside, totals, lines = sums[ends] - sums[starts], sums[-1] + 1e-3, (ends - starts)[:, None]
    columns = [
        np.sqrt(inside.clip(0) / totals),
        sums[starts] / totals,
        sums[ends] / totals,
        inside[:, 1:3] / inside[:, :1],
        np.log1p(inside[:, :3]).clip(0, 11) / 5 - 1,
        np.log(lines).clip(0, 7) / 3,
        np.log(inside[:, :1] / lines) / 3 - 1,
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _parents(ranges: list[tuple[int, int]], count: int) -> Indexes:
    parents = np.zeros(count, dtype=np.intp)
    for box in range(len(ranges) - 1, -1, -1):
        start, end = ranges[box]
        parents[start:end] = box
    return parents
