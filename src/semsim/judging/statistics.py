"""Measures of agreement. Scores are arrays of items by judges, with NaN where a judge gave none.

Each distinct score is a category. With `rounded`, the kappas take each for the nearest whole number, halves going up.
A measure that is not defined, such as kappa with one category, is NaN.
"""

import math
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


class Comparison(NamedTuple):
    """Two judges, or one judge's two rounds, on the items that have both scores."""

    items: int
    pearson: float
    cohen: float
    pooled: float


def compare(first: Scores, second: Scores, rounded: bool = False) -> Comparison:
    both = ~(np.isnan(first) | np.isnan(second))
    first, second, count = first[both], second[both], int(both.sum())
    if count < 2:
        return Comparison(count, math.nan, math.nan, math.nan)
    category_count, codes = _categories(np.concatenate([first, second]), rounded)
    shares = [np.bincount(row, minlength=category_count) / count for row in (codes[:count], codes[count:])]
    observed = float(np.mean(codes[:count] == codes[count:]))
    pooled_shares = (shares[0] + shares[1]) / 2  # equation 6.7 of the paraphrase thesis, also known as Scott's pi
    varies = np.ptp(first) > 0 and np.ptp(second) > 0
    return Comparison(
        count,
        pearson=float(np.corrcoef(first, second)[0, 1]) if varies else math.nan,
        cohen=_kappa(observed, shares[0], shares[1]),
        pooled=_kappa(observed, pooled_shares, pooled_shares),
    )


def compare_all(scores: Scores, rounded: bool = False) -> dict[tuple[int, int], Comparison]:
    """Each pair of judges that has an item in common."""
    given = (~np.isnan(scores)).astype(np.float32)
    overlap = given.T @ given
    by_judge = np.ascontiguousarray(scores.T)
    pairs = [pair for pair in combinations(range(len(by_judge)), 2) if overlap[pair]]
    return {(a, b): compare(by_judge[a], by_judge[b], rounded) for a, b in pairs}


def fleiss_kappa(scores: Scores, rounded: bool = False) -> float:
    """Over the items with two or more scores. Each item weighs the same, however many judges it had."""
    scores = scores[(~np.isnan(scores)).sum(axis=1) >= 2]
    if not len(scores):
        return math.nan
    items, judges = np.nonzero(~np.isnan(scores))
    category_count, codes = _categories(scores[items, judges], rounded)
    raters = np.bincount(items)
    cells, votes = np.unique(items * category_count + codes, return_counts=True)
    agreeing_pairs = np.bincount(cells // category_count, votes * (votes - 1))
    shares = np.bincount(codes, 1 / raters[items]) / len(scores)
    return _kappa(float(np.mean(agreeing_pairs / (raters * (raters - 1)))), shares, shares)


def mean_of_defined(values: Iterable[float]) -> float:
    defined = [value for value in values if not math.isnan(value)]
    return math.fsum(defined) / len(defined) if defined else math.nan


def _categories(scores: Scores, rounded: bool) -> tuple[int, NDArray[np.intp]]:
    categories, codes = np.unique(np.floor(scores + 0.5) if rounded else scores, return_inverse=True)
    return len(categories), codes


def _kappa(observed: float, first_shares: Scores, second_shares: Scores) -> float:
    by_chance = first_shares @ second_shares
    return math.nan if math.isclose(by_chance, 1) else float((observed - by_chance) / (1 - by_chance))
