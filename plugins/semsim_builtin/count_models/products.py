"""Sparse times dense, several times as fast as scipy: a panel of the dense matrix is narrow enough for the cache."""

from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semsim.alignment import aligned_zeros
from semsim.compiling import kernel
from semsim.simd import INT64, Code, Memory, Register, Value, simd

Matrix = NDArray[np.float32]

PANEL = 64
CELLS_A_TASK = 1 << 20


class GramMatrix:
    """A Aᵀ, which is never formed."""

    def __init__(self, matrix: csr_array, threads: int) -> None:
        self._matrix, self._transposed, self._threads = matrix, matrix.T.tocsr(), threads

    def times(self, dense: Matrix) -> Matrix:
        result = np.empty_like(dense)
        by_word, by_context = (aligned_zeros(rows, PANEL) for rows in self._matrix.shape)
        with ThreadPoolExecutor(self._threads) as pool:
            for first in range(0, dense.shape[1], PANEL):
                width = min(PANEL, dense.shape[1] - first)
                by_word[:, :width], by_word[:, width:] = dense[:, first : first + width], 0
                _multiply(self._transposed, by_word, by_context, pool)
                _multiply(self._matrix, by_context, by_word, pool)
                result[:, first : first + width] = by_word[:, :width]
        return result


def _multiply(sparse: csr_array, panel: Matrix, result: Matrix, pool: Executor) -> None:
    def multiply(first: int, last: int) -> None:
        _multiply_rows(sparse.indptr[first : last + 1], sparse.indices, sparse.data, panel, result[first:last])

    cuts = [0, *sparse.indptr.searchsorted(range(CELLS_A_TASK, sparse.nnz, CELLS_A_TASK)), len(result)]
    list(pool.map(multiply, cuts, cuts[1:]))


@kernel
def _multiply_rows(starts: NDArray[Any], columns: NDArray[Any], values: Matrix, panel: Matrix, result: Matrix) -> None:
    for row in range(len(result)):
        _sum_rows(columns, values, starts[row], starts[row + 1], panel, result[row])


@simd
def _sum_rows(
    code: Code, columns: Memory, values: Memory, start: Value, stop: Value, panel: Memory, out: Memory
) -> None:
    total = Register(code.zeros(PANEL))
    with code.loop(stop - start) as at:
        column = Value(code, code.builder.sext((columns + (start + at)).scalar().ir, INT64))
        total.add((values + (start + at)).scalar().splat(PANEL) * (panel + column * PANEL).load(PANEL))
    out.store(total.value)
