"""Logistic regression with an L2 penalty, on standardised columns."""

from typing import Self

import attrs
import numpy as np

from semsim.sentence_pairs.units import Flags, Floats

MOST_STEPS = 100
TOLERANCE = 1e-6
"""Of the loss that one more step could save."""


@attrs.frozen(eq=False)
class Logistic:
    low: Floats
    high: Floats
    """Values are held to the range seen in training, so that no one measure of an odd pair can decide alone."""
    centre: Floats
    scale: Floats
    weights: Floats
    """One for each column, and then the bias."""

    @classmethod
    def fit(cls, rows: Floats, labels: Flags, penalty: float) -> Self:
        return cls.path(rows, labels, [penalty])[0]

    @classmethod
    def path(cls, rows: Floats, labels: Flags, penalties: list[float]) -> list[Self]:
        """A model for each penalty. Each search starts where the last one ended."""
        low, high, centre = rows.min(axis=0), rows.max(axis=0), rows.mean(axis=0)
        scale = np.where(high > low, rows.std(axis=0), 1)
        design = np.column_stack([(rows - centre) / scale, np.ones(len(rows))])
        models, weights = [], np.zeros(design.shape[1])
        for penalty in penalties:
            weights = _minimum(design, labels, np.append(np.full(len(scale), penalty), 0), weights)
            models.append(cls(low, high, centre, scale, weights))
        return models

    def terms(self, rows: Floats) -> Floats:
        """What each column adds to the log odds of an average training pair."""
        return (np.clip(rows, self.low, self.high) - self.centre) / self.scale * self.weights[:-1]

    def log_odds(self, rows: Floats) -> Floats:
        return self.terms(rows).sum(axis=1) + self.weights[-1]


def probability_of(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def log_loss(log_odds: Floats, labels: Flags) -> float:
    return float(np.logaddexp(0, np.where(labels, -log_odds, log_odds)).sum())


def _minimum(design: Floats, labels: Flags, penalties: Floats, weights: Floats) -> Floats:
    """Newton's method, with steps halved until they go down."""

    def loss(weights: Floats) -> float:
        return log_loss(design @ weights, labels) + float(penalties @ weights**2) / 2

    for _ in range(MOST_STEPS):
        chances = probability_of(design @ weights)
        gradient = (chances - labels) @ design + penalties * weights
        weighted = design * np.sqrt(chances * (1 - chances))[:, None]
        step = np.linalg.solve(weighted.T @ weighted + np.diag(penalties), gradient)
        if gradient @ step < TOLERANCE:
            return weights - step
        before = loss(weights)
        while loss(weights - step) > before:
            step /= 2
        weights = weights - step
    return weights
