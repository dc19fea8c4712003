"""The classifier of main content: a small neural network that scores each line in its surroundings.

A line is first read alone. Then, twice, each box is summed up from its lines, and each line is
read again with the boxes over it, its neighbours, and the page before and after it. A box is a
range of lines, so every sum is a difference of two running totals, and the cost is linear.

`training/main_content.py` fits the weights by running `logits` on PyTorch tensors.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import repeat
from types import ModuleType
from typing import Any

import numpy as np

from scrapemind.reading.html.content.features import Features, Floats

Array = Any
"""A NumPy array or a PyTorch tensor."""

ROUNDS = 2
_NEIGHBOURS = 3
_ROWS_AT_ONCE = 32
"""BLAS hands larger products to threads, which burn more time in waiting than they save."""


def probabilities(features: Features) -> Floats:
    """How likely each line is to be main content."""
    vocabulary, weights = _fitted()
    scores = logits(np, weights, inputs(features, vocabulary))
    likely: Floats = 0.5 + 0.5 * np.tanh(scores / 2)
    return likely


@cache
def _fitted() -> tuple[dict[str, int], dict[str, Floats]]:
    with (files(__package__) / "main_content.npz").open("rb") as file, np.load(file) as saved:
        vocabulary = {word: n for n, word in enumerate(saved["vocabulary"].tolist())}
        names = set(saved.files) - {"vocabulary"}
        return vocabulary, {name: saved[name].astype(np.float32) for name in names}


def inputs(features: Features, vocabulary: Mapping[str, int]) -> dict[str, Array]:
    """Word 0 stands for all that are not in the vocabulary."""
    at = np.arange(len(features.lines))
    words = np.fromiter(map(vocabulary.get, features.words, repeat(0)), np.intp)
    word_ends = np.concatenate([[0], np.cumsum(words > 0)])[features.word_ends]
    by_start, by_end = np.argsort(features.starts), np.argsort(features.ends)
    return {
        "lines": features.lines,
        "boxes": features.boxes,
        "mass": np.exp(features.lines[:, :1] * 1.5) / 8,
        "words": words[words > 0],
        "word_ends": word_ends,
        "word_scale": np.diff(word_ends).clip(1).astype(np.float32)[:, None] ** -0.5,
        "starts": features.starts,
        "ends": features.ends,
        "parents": features.parents,
        "by_start": by_start,
        "by_end": by_end,
        "opened": np.searchsorted(features.starts[by_start], at, "right"),
        "closed": np.searchsorted(features.ends[by_end], at, "right"),
        "behind": (at - _NEIGHBOURS).clip(0),
        "ahead": (at + 1 + _NEIGHBOURS).clip(0, len(at)),
    }


def logits(xp: ModuleType, weights: Mapping[str, Array], page: Mapping[str, Array]) -> Array:
    """`xp` is `numpy` or `torch`."""

    def totals(rows: Array) -> Array:
        return xp.concatenate([xp.zeros((1, rows.shape[1]), dtype=rows.dtype), rows.cumsum(0)])

    def layer(name: str, *parts: Array) -> Array:
        rows, matrix = xp.concatenate(parts, 1), weights[name]
        product = _product(rows, matrix) if xp is np else rows @ matrix
        return product + weights[f"{name}_bias"]

    count, starts, ends = len(page["lines"]), page["starts"], page["ends"]
    bags = totals(weights["words"][page["words"]])[page["word_ends"]]
    bags = (bags[1:] - bags[:-1]) * page["word_scale"]
    lines = layer("line", page["lines"], bags[:count]).clip(0)
    masses = totals(page["mass"])
    for n in range(ROUNDS):
        sums = totals(lines * page["mass"])

        def mean(start: Array, end: Array, sums: Array = sums) -> Array:
            return (sums[end] - sums[start]) / (masses[end] - masses[start] + 0.1)

        boxes = layer(f"box{n}", mean(starts, ends), page["boxes"], bags[count:]).clip(0)
        above = totals(boxes[page["by_start"]])[page["opened"]]
        above = above - totals(boxes[page["by_end"]])[page["closed"]]
        around = [
            boxes[page["parents"]],
            xp.log1p(above.clip(0)),
            mean(page["behind"], slice(None, -1)),
            mean(slice(1, None), page["ahead"]),
            sums[:-1] / masses[-1],
            (sums[-1] - sums[1:]) / masses[-1],
        ]
        lines = lines + layer(f"context{n}", lines, *around).clip(0)
    return layer("score", lines)[:, 0]


def _product(rows: Floats, matrix: Floats) -> Floats:
    whole = len(rows) - len(rows) % _ROWS_AT_ONCE
    slabs = rows[:whole].reshape(-1, _ROWS_AT_ONCE, len(matrix)) @ matrix
    return np.concatenate([slabs.reshape(whole, matrix.shape[1]), rows[whole:] @ matrix])
