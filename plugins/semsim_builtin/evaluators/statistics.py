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


def paired_variance(right: NDArray[np.bool_], pairs: NDArray[np.intp]) -> float:
    """The variance of the accuracy over questions that each join two word pairs, whose ids are in `pairs`.

    Questions that share a pair may covary, so the products of their errors count too (dyadic clustering).
    """
    count = len(right)
    low, high = np.sort(pairs, axis=1).T
    _, pair_of = np.unique(np.concatenate([low, high]), return_inverse=True)
    _, couple_of = np.unique(low * (high.max() + 1) + high, return_inverse=True)

    def mean_shared_product(values: Values) -> float:
        second = values * (low != high)
        by_pair, counted_twice = np.bincount(pair_of, np.concatenate([values, second])), np.bincount(couple_of, second)
        return float(by_pair @ by_pair - counted_twice @ counted_twice) / count**2

    errors = right - right.mean()
    unrelated = 1 - mean_shared_product(np.ones(count))  # errors about their own mean show only this share of it
    if unrelated <= 0:
        return float(right.var())
    return max(mean_shared_product(errors) / unrelated, float(right.var()) / count)


def _ranks(values: Values) -> Values:
    """Equal values share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[places]
