"""Narrows a search for neighbours by a pass over int8 codes, which reads a quarter of the memory."""

import os
from concurrent.futures import ThreadPoolExecutor

import numkong
import numpy as np
from numpy.typing import NDArray

from semsim.queries.precision import Matrix, Quantized, row_blocks
from semsim.queries.ranking import best_first

VALUES_AT_ONCE = 1 << 22
MOST_THREADS = 8
"""More would only wait for memory."""
ROUNDING = 1e-4
"""More than float32 loses in a cosine."""


class Sketch:
    def __init__(self, vectors: Matrix | Quantized, inverse_lengths: NDArray[np.float32]) -> None:
        if not (isinstance(vectors, Quantized) and vectors.codes.dtype == np.int8):
            vectors = Quantized.of(vectors, "int8")
        self._units = Quantized(vectors.codes, vectors.scales * inverse_lengths)
        self._largest_error = float(self._units.scales.max()) / 2

    def shortlist(self, direction: NDArray[np.float32], rows: range, count: int) -> NDArray[np.intp]:
        """Some of the `rows`, in order. The `count` nearest to the unit vector `direction` are surely among them."""
        query = Quantized.of(direction[None], "int8")
        cosines = _cosines(self._units.part(slice(rows.start, rows.stop)), query)
        # u·q - û·q̂ = (u - û)·q̂ + u·(q - q̂), for a unit row u, the query q, and their rounded forms û and q̂.
        error = self._largest_error * np.abs(query[0]).sum() + np.linalg.norm(direction - query[0]) + ROUNDING
        return rows.start + np.flatnonzero(cosines >= cosines[best_first(cosines, count)[-1]] - 2 * error)


def _cosines(units: Quantized, query: Quantized) -> NDArray[np.float32]:
    cosines = np.empty(len(units), np.float32)

    def fill(block: slice) -> None:
        dots = np.asarray(numkong.cdist(units.codes[block].data, query.codes.data, "dot", out_dtype="float32"))
        cosines[block] = dots.ravel() * units.scales[block] * query.scales

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        list(pool.map(fill, row_blocks(len(units), VALUES_AT_ONCE // units.shape[1] + 1)))
    return cosines
