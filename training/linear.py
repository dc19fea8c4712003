"""Fit the two kinds of linear model that the calibration uses, with NumPy alone."""

import numpy as np

from scrapemind.answering.drafters.local.calibration import Linear
from scrapemind.answering.drafters.local.signals import Signals

_PENALTY = 6.0  # L2, on standardised signals.


def fit_chance(examples: list[tuple[Signals, bool]]) -> Linear:
    """Logistic regression, by Newton's method."""
    names, x, mean, spread = _standardised([signals for signals, _ in examples])
    x = np.column_stack([x, np.ones(len(x))])
    y = np.array([label for _, label in examples])
    weights, penalty = np.zeros(x.shape[1]), np.append(np.full(len(names), _PENALTY), 1e-6)
    for _ in range(12):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * p * (1 - p)) @ x + np.diag(penalty)
        weights -= np.linalg.solve(curvature, x.T @ (p - y) + penalty * weights)
    scaled = weights[:-1] / spread
    return _linear(names, scaled, weights[-1] - scaled @ mean)


def fit_choice(examples: list[tuple[list[Signals], list[bool]]]) -> Linear:
    """A softmax over rivals that puts its weight on any of the right ones, by gradient descent."""
    names, x, _, spread = _standardised([one for rivals, _ in examples for one in rivals])
    right = np.array([label for _, labels in examples for label in labels])
    group = np.repeat(np.arange(len(examples)), [len(rivals) for rivals, _ in examples])
    weights = np.zeros(len(names))
    for _ in range(600):
        odds = np.exp(x @ weights)
        believed = odds / np.bincount(group, odds)[group]
        wanted = odds * right / np.bincount(group, odds * right)[group]
        weights -= 0.3 * (x.T @ (believed - wanted) + _PENALTY * weights) / len(examples)
    return _linear(names, weights / spread, 0)


def _standardised(rows: list[Signals]) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    x = np.array([list(row.values()) for row in rows], dtype=float)
    mean, spread = x.mean(axis=0), np.maximum(x.std(axis=0), 0.2)
    return list(rows[0]), (x - mean) / spread, mean, spread


def _linear(names: list[str], weights: np.ndarray, bias: float) -> Linear:
    return Linear(dict(zip(names, weights.round(4).tolist(), strict=True)), round(float(bias), 4))
