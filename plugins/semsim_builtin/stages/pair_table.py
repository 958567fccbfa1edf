"""A hash table from pairs of word ids to positive numbers. It is an array with a row (pair, number) for each slot."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel

Array = NDArray[Any]

PAIR, NUMBER = 0, 1
ID_BITS = 32
FULL_MIX = np.uint64(0x9E3779B97F4A7C15)
MOST_FILLED = 0.7


def table_of(rows: Array, capacity: int) -> Array:
    """A table that holds the filled `rows`, with room for `capacity` pairs in all."""
    table = np.zeros((int(capacity / MOST_FILLED) + 1, 2), np.int64)
    _copy(rows, table)
    return table


@helper
def slot_of(table: Array, pair: int) -> int:
    """Where `pair` is, or else the empty slot where it belongs."""
    # The hash's high bits pick the slot, so a copy into a larger table runs through both in order.
    slot = np.int64((((np.uint64(pair) * FULL_MIX) >> np.uint64(32)) * np.uint64(len(table))) >> np.uint64(32))
    while table[slot, NUMBER] and table[slot, PAIR] != pair:
        slot = slot + 1 if slot + 1 < len(table) else np.int64(0)
    return int(slot)


@helper
def pair_of(first: int, second: int) -> int:
    return int(np.int64(first) << ID_BITS | np.int64(second))


@kernel
def _copy(rows: Array, table: Array) -> None:
    for row in range(len(rows)):
        if rows[row, NUMBER]:
            slot = slot_of(table, rows[row, PAIR])
            table[slot, PAIR], table[slot, NUMBER] = rows[row, PAIR], rows[row, NUMBER]
