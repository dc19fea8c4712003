"""Fit a `Scorer` with NumPy alone: several small networks, averaged into one, and then trees."""

from collections.abc import Sequence

import numpy as np
from forests import Loss, boost

from scrapemind.answering.drafters.local.calibration import Scorer, Signals

_NETWORKS = 4
_STEPS = 250
_RATE = 0.02


def fit_chance(
    examples: Sequence[tuple[Signals, bool]], hidden: int = 0, penalty: float = 8, trees: int = 0
) -> Scorer:
    """The chance that each example's label is true."""
    labels = np.array([label for _, label in examples])

    def loss(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances = 1 / (1 + np.exp(-logits))
        return chances - labels, chances * (1 - chances)

    return _fit([signals for signals, _ in examples], loss, hidden, penalty, trees)


def fit_choice(
    examples: Sequence[tuple[list[Signals], list[float]]],
    hidden: int = 8,
    penalty: float = 6,
    trees: int = 0,
) -> Scorer:
    """A softmax over rivals, which should put its weight on those of the most merit."""
    merit = np.array([one for _, merits in examples for one in merits])
    group = np.repeat(np.arange(len(examples)), [len(rivals) for rivals, _ in examples])

    def loss(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(np.clip(logits, -30, 30))
        shares, wanted = (one / np.bincount(group, one)[group] for one in (odds, odds * merit))
        return shares - wanted, shares * (1 - shares)

    return _fit([one for rivals, _ in examples for one in rivals], loss, hidden, penalty, trees)


def _fit(rows: Sequence[Signals], loss: Loss, hidden: int, penalty: float, trees: int) -> Scorer:
    """Trees, if there are any, make up for half of what the networks say."""
    names = list(rows[0])
    values = np.array([[row[name] for name in names] for row in rows], dtype=np.float32)
    mean, spread = values.mean(axis=0), np.maximum(values.std(axis=0), 0.25)
    x = np.column_stack([(values - mean) / spread, np.ones(len(values), np.float32)])
    nets = [_train(x, loss, hidden, penalty, seed) for seed in range(_NETWORKS if hidden else 1)]
    part = 0.5 if trees else 1
    outputs = np.concatenate([out for _, out in nets]) / len(nets)
    alive = np.abs(outputs) > 1e-2
    units = np.column_stack([weights[:, 1:] for weights, _ in nets])[:, alive]
    linear = part * np.mean([weights[:, 0] for weights, _ in nets], axis=0)
    weights, outputs = np.column_stack([linear, units]), part * outputs[alive]
    scaled = weights[:-1] / spread[:, None]
    return Scorer(
        dict(zip(names, _rounded(scaled), strict=True)),
        _rounded(weights[-1] - mean @ scaled),
        _rounded(outputs),
        boost(values, x @ linear + np.maximum(x @ units, 0) @ outputs, loss, trees),
    )


def _train(
    x: np.ndarray, loss: Loss, hidden: int, penalty: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Adam on the whole set. `penalty` is L2, on standardised signals."""
    random = np.random.default_rng(seed)
    weights = random.normal(0, 0.08, (x.shape[1], 1 + hidden)).astype(np.float32)
    out = random.normal(0, 0.3, hidden).astype(np.float32)
    moments = [(np.zeros_like(one), np.zeros_like(one)) for one in (weights, out)]
    for step in range(1, _STEPS + 1):
        sums = x @ weights
        active = np.maximum(sums[:, 1:], 0)
        error = loss(sums[:, 0] + active @ out)[0].astype(np.float32)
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
