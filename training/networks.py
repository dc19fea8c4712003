"""Fit a `Scorer` with NumPy alone: several small networks, averaged into one."""

from collections.abc import Callable, Sequence

import numpy as np

from scrapemind.answering.drafters.local.calibration import Scorer, Signals

_NETWORKS = 4
_STEPS = 250
_RATE = 0.02

Slope = Callable[[np.ndarray], np.ndarray]
"""From the logits to the loss's derivative by each."""


def fit_chance(
    examples: Sequence[tuple[Signals, bool]], hidden: int = 0, penalty: float = 8
) -> Scorer:
    """The chance that each example's label is true."""
    labels = np.array([label for _, label in examples])
    rows = [signals for signals, _ in examples]
    return _fit(rows, lambda logits: 1 / (1 + np.exp(-logits)) - labels, hidden, penalty)


def fit_choice(
    examples: Sequence[tuple[list[Signals], list[float]]], hidden: int = 8, penalty: float = 6
) -> Scorer:
    """A softmax over rivals, which should put its weight on those of the most merit."""
    merit = np.array([one for _, merits in examples for one in merits])
    group = np.repeat(np.arange(len(examples)), [len(rivals) for rivals, _ in examples])

    def slope(logits: np.ndarray) -> np.ndarray:
        odds = np.exp(np.clip(logits, -30, 30))
        wanted = odds * merit
        return odds / np.bincount(group, odds)[group] - wanted / np.bincount(group, wanted)[group]

    return _fit([one for rivals, _ in examples for one in rivals], slope, hidden, penalty)


def _fit(rows: Sequence[Signals], slope: Slope, hidden: int, penalty: float) -> Scorer:
    names = list(rows[0])
    x = np.array([[row[name] for name in names] for row in rows], dtype=np.float32)
    mean, spread = x.mean(axis=0), np.maximum(x.std(axis=0), 0.25)
    x = np.column_stack([(x - mean) / spread, np.ones(len(x), np.float32)])
    nets = [_train(x, slope, hidden, penalty, seed) for seed in range(_NETWORKS if hidden else 1)]
    outputs = np.concatenate([out for _, out in nets]) / len(nets)
    alive = np.abs(outputs) > 1e-2
    units = np.column_stack([weights[:, 1:] for weights, _ in nets])[:, alive]
    weights = np.column_stack([np.mean([weights[:, 0] for weights, _ in nets], axis=0), units])
    scaled = weights[:-1] / spread[:, None]
    return Scorer(
        dict(zip(names, _rounded(scaled), strict=True)),
        _rounded(weights[-1] - mean @ scaled),
        _rounded(outputs[alive]),
    )


def _train(
    x: np.ndarray, slope: Slope, hidden: int, penalty: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Adam on the whole set. `penalty` is L2, on standardised signals."""
    random = np.random.default_rng(seed)
    weights = random.normal(0, 0.08, (x.shape[1], 1 + hidden)).astype(np.float32)
    out = random.normal(0, 0.3, hidden).astype(np.float32)
    moments = [(np.zeros_like(one), np.zeros_like(one)) for one in (weights, out)]
    for step in range(1, _STEPS + 1):
        sums = x @ weights
        active = np.maximum(sums[:, 1:], 0)
        error = slope(sums[:, 0] + active @ out).astype(np.float32)
        by_sum = np.column_stack([error, np.outer(error, out) * (active > 0)])
        decay = penalty * weights
        decay[-1] = 0
        gradients = x.T @ by_sum + decay, active.T @ error + penalty * out
        rate = _RATE * min(1, 3 * (1 - step / _STEPS) + 0.02)
        for values, gradient, (mean, square) in zip(
            (weights, out), gradients, moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            values -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
    return weights, out


def _rounded(values: np.ndarray) -> list:
    return values.astype(float).round(3).tolist()
