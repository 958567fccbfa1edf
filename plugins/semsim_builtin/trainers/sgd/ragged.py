"""Arrays whose rows differ in length."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import kernel

Array = NDArray[Any]


class Ragged(NamedTuple):
    """Row r is `values[starts[r] : starts[r + 1]]`."""

    starts: Array
    values: Array


@kernel
def take_rows(ragged: Ragged, chosen: Array, run: int) -> Ragged:
    """For each c in `chosen`, the `run` rows from row c × `run` on."""
    starts = np.empty(len(chosen) * run + 1, np.int64)
    sources = np.empty(len(chosen), np.int64)
    size = 0
    for at in range(len(chosen)):
        sources[at] = ragged.starts[chosen[at] * run]
        for offset in range(run):
            starts[at * run + offset] = size + ragged.starts[chosen[at] * run + offset] - sources[at]
        size += ragged.starts[(chosen[at] + 1) * run] - sources[at]
    starts[-1] = size
    # Marking where rows begin avoids a loop of uneven length, whose branches would hold up the reads.
    values = np.empty(size, ragged.values.dtype)
    jumps = np.zeros(size + 1, np.int64)
    shift = 0
    for at in range(len(chosen)):
        jumps[starts[at * run]] += sources[at] - starts[at * run] - shift
        shift = sources[at] - starts[at * run]
    shift = 0
    for at in range(size):
        shift += jumps[at]
        values[at] = ragged.values[at + shift]
    return Ragged(starts, values)


def row_taker(ragged: Ragged, run: int) -> Callable[[Array], Ragged]:
    """`take_rows` of this array, by a short cut if each choice has one value, as whole words do."""
    if run == 1 and (np.diff(ragged.starts) == 1).all():
        return lambda chosen: Ragged(np.arange(len(chosen) + 1), ragged.values.take(chosen))
    return lambda chosen: take_rows(ragged, chosen, run)


def interleave(arrays: Sequence[Ragged]) -> Ragged:
    """The first row of each array, then the second of each, and so on."""
    if len(arrays) == 1:
        return arrays[0]
    lengths = np.concatenate([[0], *(np.diff(array.starts) for array in arrays)])
    order = np.arange(len(lengths) - 1, dtype=np.int32).reshape(len(arrays), -1).T.ravel()
    return take_rows(Ragged(lengths.cumsum(), np.concatenate([array.values for array in arrays])), order, 1)
