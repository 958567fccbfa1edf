"""Counting and joining on arrays, for the miners that do not loop over couples."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from semsim.ranges import joined_ranges

Numbers = NDArray[np.integer[Any]]


def numbered(*columns: Numbers) -> tuple[Numbers, Numbers]:
    """A number for each row, the same for equal rows, and the first row of each number. No value may be negative."""
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        size = int(column.max(initial=0)) + 1
        if (int(keys.max(initial=0)) + 1) * size >= 1 << 63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * size + column
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return numbers, firsts


def matches(left: Numbers, right: Numbers) -> tuple[Numbers, Numbers]:
    """Every i and j for which left[i] equals right[j]."""
    order = np.argsort(right, kind="stable")
    starts = np.searchsorted(right[order], left)
    sizes = np.searchsorted(right[order], left, "right") - starts
    return np.repeat(np.arange(len(left)), sizes), order[joined_ranges(starts, sizes)]


class Groups:
    """The places at which each number occurs."""

    def __init__(self, numbers: Numbers, count: int = 0) -> None:
        self.sizes = np.bincount(numbers, minlength=count)
        self._places, self._ends = np.argsort(numbers, kind="stable"), np.cumsum(self.sizes)

    def __getitem__(self, number: int) -> Numbers:
        return self._places[self._ends[number] - self.sizes[number] : self._ends[number]]


def counted(rows: Numbers, columns: Numbers, shape: tuple[int, int] | None = None) -> sparse.csr_array:
    """How often each row occurs with each column."""
    shape = shape or (int(rows.max(initial=0)) + 1, int(columns.max(initial=0)) + 1)
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)


def positive_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    cells = counts.tocoo()
    expected = counts.sum(1)[cells.row] * counts.sum(0)[cells.col] / counts.sum()
    kept = cells.data > expected
    return sparse.csr_array((np.log(cells.data / expected)[kept], (cells.row[kept], cells.col[kept])), counts.shape)
