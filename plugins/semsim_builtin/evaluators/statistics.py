"""Correlations and 95% confidence intervals, in numpy alone: scipy.stats takes longer to import than most tests run."""

import math

import numpy as np
from numpy.typing import NDArray

Z_95 = 1.959964
Values = NDArray[np.float64]


def pearson(first: Values, second: Values) -> float | None:
    """None unless both vary."""
    if len(first) < 2 or not (np.ptp(first) > 0 and np.ptp(second) > 0):
        return None
    return float(np.corrcoef(first / np.abs(first).max(), second)[0, 1])


def spearman(first: Values, second: Values) -> float | None:
    return None if pearson(first, second) is None else pearson(_ranks(first), _ranks(second))


def correlation_interval(value: float | None, count: int, *, of_ranks: bool) -> list[float] | None:
    """By Fisher's transformation. For ranks, the variance is that of Bonett and Wright (2000)."""
    if value is None or count <= 3:
        return None
    reach = math.tanh(Z_95 * math.sqrt((1 + of_ranks * value**2 / 2) / (count - 3)))
    return [(value + step) / (1 + value * step) for step in (-reach, reach)]  # tanh(atanh(value) ± ...), also at ±1


def share_interval(share: float, count: float) -> list[float]:
    """Wilson's interval for a share of `count` independent trials."""
    weight = Z_95**2 / count
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    return [min(1.0, max(0.0, (share + weight / 2 + step) / (1 + weight))) for step in (-reach, reach)]


def paired_share_interval(share: float, errors: Values, pairs: NDArray[np.intp]) -> list[float]:
    """The interval of an accuracy over questions that each join two word pairs.

    `errors` are the questions' weighted deviations, and `pairs` has the ids of their two word pairs. Questions that
    share a pair may covary, so all their products count towards the variance (dyadic clustering). That variance says
    how many independent questions the set is worth.
    """
    low, high = np.sort(pairs, axis=1).T
    by_pair = np.bincount(np.concatenate([low, high]), np.concatenate([errors, errors * (low != high)]))
    couples, couple_of = np.unique(low * len(by_pair) + high, return_inverse=True)
    counted_twice = np.bincount(couple_of, errors * (low != high), len(couples))
    variance = max(by_pair @ by_pair - counted_twice @ counted_twice, errors @ errors)
    worth = share * (1 - share) / variance if variance > 0 else len(np.unique(pairs)) / 2
    return share_interval(share, min(float(worth), len(errors)))


def _ranks(values: Values) -> Values:
    """Equal values share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[places]
