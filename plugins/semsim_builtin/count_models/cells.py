"""Arithmetic on the cells of a sparse matrix, in place, where scipy would copy all of it."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Figures = NDArray[np.float64]


def row_sums(matrix: "csr_array", values: NDArray[np.float32] | None = None) -> Figures:
    """Of `values` in place of the matrix's own, if given."""
    sums, is_filled = np.zeros(matrix.shape[0]), np.diff(matrix.indptr) > 0
    sums[is_filled] = np.add.reduceat(matrix.data if values is None else values, matrix.indptr[:-1][is_filled])
    return sums


def scale_rows(matrix: "csr_array", factors: Figures) -> None:
    matrix.data *= factors.astype(np.float32).repeat(np.diff(matrix.indptr))


def scale_columns(matrix: "csr_array", factors: Figures) -> None:
    matrix.data *= factors.astype(np.float32)[matrix.indices]
