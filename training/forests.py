"""Fit a `Forest` by gradient boosting, with NumPy alone."""

from collections.abc import Callable

import numpy as np

from scrapemind.answering.drafters.local.calibration import Forest

Loss = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From the logits to the first and second derivatives of the loss by each."""

_DEPTH = 5
_BINS = 16
_TOTAL_RATE = 10
_PENALTY = 10
_ROWS, _SIGNALS = 0.7, 0.3  # The shares that each tree, and each level, gets to see.
_SETTLED = 0.005
_MARGIN = 0.0005  # A cut lies a little above a value that occurs, so that rounding cannot move it.


def boost(values: np.ndarray, logits: np.ndarray, loss: Loss, trees: int) -> Forest | None:
    """Trees that mend what `logits` get wrong."""
    if not trees:
        return None
    random, forest = np.random.default_rng(0), Forest([], [], [])
    quantiles = np.quantile(values, np.arange(1, _BINS) / _BINS, axis=0, method="lower")
    cuts = (quantiles.T.astype(float) + _MARGIN).round(4)
    bins = np.array([np.searchsorted(*pair) for pair in zip(cuts, values.T, strict=True)], np.int8)
    for _ in range(trees):
        slope, curve = loss(logits)
        seen = np.flatnonzero((abs(slope) + curve > _SETTLED) & (random.random(len(slope)) < _ROWS))
        leaf, tests = np.zeros(len(logits), int), []
        for _ in range(_DEPTH):
            some = random.choice(len(bins), int(len(bins) * _SIGNALS), replace=False)
            n, cut = _best_test(bins[np.ix_(some, seen)], leaf[seen], slope[seen], curve[seen])
            tests.append((int(some[n]), float(cuts[some[n], cut])))
            leaf = 2 * leaf + (bins[some[n]] > cut)
        slopes, curves = (np.bincount(leaf[seen], one[seen], 2**_DEPTH) for one in (slope, curve))
        leaves = (-_TOTAL_RATE / trees * slopes / (curves + _PENALTY)).round(3)
        logits = logits + leaves[leaf]
        forest.signals.append([signal for signal, _ in tests])
        forest.cuts.append([cut for _, cut in tests])
        forest.leaves.append(leaves.tolist())
    return forest


def _best_test(
    bins: np.ndarray, leaf: np.ndarray, slope: np.ndarray, curve: np.ndarray
) -> tuple[int, int]:
    """The signal, and the bin after which to cut it, that gain most over all the leaves."""
    shape = len(bins), leaf.max() + 1, _BINS
    cells = np.ravel_multi_index((np.arange(len(bins))[:, None], leaf, bins), shape).ravel()
    slopes, curves = (
        np.bincount(cells, np.tile(one, len(bins)), np.prod(shape)).reshape(shape).cumsum(axis=2)
        for one in (slope, curve)
    )
    above = (slopes[..., -1:] - slopes) ** 2 / (curves[..., -1:] - curves + _PENALTY)
    gains = (slopes**2 / (curves + _PENALTY) + above).sum(axis=1)[:, :-1]
    return divmod(int(gains.argmax()), _BINS - 1)
