"""The loops over pairs of words. `bounds` has a row for each line: where it starts and ends."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel

Array = NDArray[Any]

LONGEST_LINE = 200
EMPTY_WORD_CHANCE = 0.08
DIAGONAL_PULL = 4.0


@kernel
def expect(
    source: Array,
    source_bounds: Array,
    target: Array,
    target_bounds: Array,
    starts: Array,
    columns: Array,
    chances: Array,
    counts: Array,
    best: Array,
) -> None:
    """EM's expectation step. `starts` and `columns` lay out the sparse table of p(target word | source word)."""
    cells, weights = np.empty(LONGEST_LINE + 1, np.int64), np.empty(LONGEST_LINE + 1)
    for line in range(len(source_bounds)):
        first, size = source_bounds[line, 0], source_bounds[line, 1] - source_bounds[line, 0]
        start, end = target_bounds[line, 0], target_bounds[line, 1]
        for place in range(start, end):
            pull = 0.0
            for at in range(size):
                weights[at] = np.exp(-DIAGONAL_PULL * abs((at + 1) / size - (place - start + 1) / (end - start)))
                pull += weights[at]
            weights[size] = pull * EMPTY_WORD_CHANCE / (1 - EMPTY_WORD_CHANCE)
            total, winner = 0.0, 0
            for at in range(size + 1):
                word = source[first + at]  # the last is the sentence end, as the empty word
                cells[at] = _find(columns, starts[word], starts[word + 1], target[place])
                weights[at] *= chances[cells[at]]
                total += weights[at]
                if weights[at] > weights[winner]:
                    winner = at
            for at in range(size + 1):
                counts[cells[at]] += weights[at] / total
            best[place] = winner if winner < size else -1


@kernel
def extract(bounds: Array, other_bounds: Array, forward: Array, backward: Array, longest: int) -> Array:
    """The pairs of phrases that no aligned word leads out of, and whose first and last words are aligned."""
    found, count = np.empty((len(forward) * longest, 4), np.int32), 0
    for line in range(len(bounds)):
        start, other_start = bounds[line, 0], other_bounds[line, 0]
        own, other = forward[start : bounds[line, 1]], backward[other_start : other_bounds[line, 1]]
        reach, other_reach = np.full((len(own), 2), -1), np.full((len(other), 2), -1)
        _symmetrize(own, other, np.zeros((len(own), len(other)), np.bool_), reach, other_reach)
        for first in range(len(own)):
            low, high = len(other), -1
            for last in range(first, min(first + longest, len(own))):
                if reach[first, 0] < 0 or reach[last, 0] < 0:
                    continue
                low, high = min(low, reach[last, 0]), max(high, reach[last, 1])
                is_closed = high - low < longest
                for at in range(low, high + 1):
                    if other_reach[at, 0] >= 0 and (other_reach[at, 0] < first or other_reach[at, 1] > last):
                        is_closed = False
                if is_closed:
                    found[count, 0], found[count, 1] = start + first, last - first + 1
                    found[count, 2], found[count, 3] = other_start + low, high - low + 1
                    count += 1
    return found[:count]


@helper
def _find(values: Array, low: int, high: int, value: int) -> int:
    while high - low > 1:
        middle = (low + high) // 2
        if values[middle] <= value:
            low = middle
        else:
            high = middle
    return low


@helper
def _symmetrize(own: Array, other: Array, joined: Array, reach: Array, other_reach: Array) -> None:
    """Grow-diag-final-and (Koehn et al., 2005). A word's reach is the first and last word that it is joined to."""
    for i in range(len(own)):
        if own[i] >= 0 and other[own[i]] == i:
            _join(i, own[i], joined, reach, other_reach)
    is_growing = True
    while is_growing:
        is_growing = False
        for i in range(len(own)):
            for j in range(len(other)):
                is_free = reach[i, 0] < 0 or other_reach[j, 0] < 0
                if (own[i] == j or other[j] == i) and is_free and _touches(joined, i, j):
                    _join(i, j, joined, reach, other_reach)
                    is_growing = True
    for i in range(len(own)):
        for j in range(len(other)):
            if (own[i] == j or other[j] == i) and reach[i, 0] < 0 and other_reach[j, 0] < 0:
                _join(i, j, joined, reach, other_reach)


@helper
def _touches(joined: Array, i: int, j: int) -> bool:
    for row in range(max(i - 1, 0), min(i + 2, joined.shape[0])):
        for column in range(max(j - 1, 0), min(j + 2, joined.shape[1])):
            if joined[row, column]:
                return True
    return False


@helper
def _join(i: int, j: int, joined: Array, reach: Array, other_reach: Array) -> None:
    joined[i, j] = True
    _widen(reach, i, j)
    _widen(other_reach, j, i)


@helper
def _widen(reach: Array, word: int, partner: int) -> None:
    reach[word, 0] = partner if reach[word, 0] < 0 else min(reach[word, 0], partner)
    reach[word, 1] = max(reach[word, 1], partner)
