"""Arrays whose rows differ in length: row r is `values[starts[r] : starts[r + 1]]`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ragged = tuple[NDArray[Any], NDArray[Any]]


def take_rows(ragged: Ragged, chosen: NDArray[Any]) -> Ragged:
    starts, values = ragged
    lengths = np.diff(starts)[chosen]
    new_starts = _starts(lengths)
    return new_starts, values[np.repeat(starts[chosen] - new_starts[:-1], lengths) + np.arange(new_starts[-1])]


def interleave(arrays: Sequence[Ragged]) -> Ragged:
    """The first row of each array, then the second of each, and so on."""
    if len(arrays) == 1:
        return arrays[0]
    lengths = np.concatenate([np.diff(starts) for starts, _ in arrays])
    order = np.arange(len(lengths)).reshape(len(arrays), -1).T.ravel()
    return take_rows((_starts(lengths), np.concatenate([values for _, values in arrays])), order)


def _starts(lengths: NDArray[Any]) -> NDArray[np.int64]:
    return np.concatenate([[0], lengths.cumsum()])
