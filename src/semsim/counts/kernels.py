"""The compiled part of counting. A word's whole row is summed in a dense array, so nothing is hashed or sorted."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from semsim.compiling import kernel

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]

WEIGHTINGS = 3


@kernel
def find_positions(tokens: Ids, place_of_id: Ids, starts: Offsets) -> Offsets:
    """The positions of the words that have a place, grouped by it."""
    positions, ends = np.empty(starts[-1], np.int64), starts.copy()
    for position, token in enumerate(tokens):
        place = place_of_id[token] if token >= 0 else -1
        if place >= 0:
            positions[ends[place]] = position
            ends[place] += 1
    return positions


@kernel
def count_preceding(
    tokens: Ids,
    index_of_id: Ids,
    words: int,
    starts: Offsets,
    positions: Offsets,
    weights: NDArray[np.float64],
    room: int,
) -> tuple[Offsets, Ids, NDArray[np.float32]]:
    """As many of the first rows as are sure to fit in `room` cells. `weights` has a row for each distance."""
    lengths = np.empty(len(starts) - 1, np.int64)
    columns, values = np.empty(room, np.int32), np.empty((WEIGHTINGS, room), np.float32)
    sums, touched = np.zeros((words, WEIGHTINGS)), np.zeros(words // 64 + 1, np.int64)
    row = cells = 0
    while row < len(lengths) and cells + words <= room:
        for position in positions[starts[row] : starts[row + 1]]:
            distance = 0
            for earlier in range(position - 1, -1, -1):
                token = tokens[np.uint64(earlier)]  # unsigned indices spare numba's check for negative ones
                if token < 0 or distance == len(weights):
                    break
                column = index_of_id[np.uint32(token)]
                if column >= 0:
                    touched[np.uint32(column >> 6)] |= 1 << (column & 63)
                    for weighting in range(WEIGHTINGS):
                        sums[np.uint32(column), weighting] += weights[distance, weighting]
                    distance += 1
        first = cells
        for group, bits in enumerate(touched):
            while bits:
                columns[cells] = found = 64 * group + trailing_zeros(bits)
                for weighting in range(WEIGHTINGS):
                    values[weighting, cells] = sums[found, weighting]
                    sums[found, weighting] = 0
                cells += 1
                bits &= bits - 1
        touched[:] = 0
        lengths[row] = cells - first
        row += 1
    return lengths[:row], columns[:cells], values[:, :cells]
