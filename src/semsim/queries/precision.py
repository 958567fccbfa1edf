"""Matrices stored in fewer bits than float32."""

from typing import Any, Literal, get_args

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.errors import OptionError, unknown_name

Precision = Literal["float32", "float16", "int8"]
Matrix = NDArray[np.float32]

ROWS_AT_ONCE = 2048
LARGEST_CODE = {"float16": 1024, "int8": 127}


@attrs.frozen(eq=False)
class Quantized:
    """Row `r` is `codes[r] * scales[r]`. With a scale for each row, no row overflows or vanishes."""

    codes: NDArray[np.float16 | np.int8]
    scales: NDArray[np.float32]

    @classmethod
    def of(cls, matrix: "Matrix | Quantized", precision: Precision) -> "Quantized":
        if precision not in LARGEST_CODE:
            raise OptionError(unknown_name("precision", precision, get_args(Precision)))
        quantized = cls(np.empty(matrix.shape, precision), np.empty(len(matrix), np.float32))
        for rows in row_blocks(len(matrix)):
            block = matrix[rows]
            scales = np.abs(block).max(axis=1, initial=0) / LARGEST_CODE[precision]
            codes = block * reciprocal(scales)[:, None]
            quantized.codes[rows] = np.rint(codes) if precision == "int8" else codes
            quantized.scales[rows] = scales
        return quantized

    @property
    def shape(self) -> tuple[int, ...]:
        return self.codes.shape

    def __len__(self) -> int:
        return len(self.codes)

    def part(self, rows: slice) -> "Quantized":
        return Quantized(self.codes[rows], self.scales[rows])

    def __getitem__(self, rows: int | slice | NDArray[np.intp]) -> Matrix:
        return self.codes[rows] * self.scales[rows, None]


def row_blocks(stop: int, size: int = ROWS_AT_ONCE) -> list[slice]:
    return [slice(start, min(start + size, stop)) for start in range(0, stop, size)]


def reciprocal(lengths: NDArray[np.float32]) -> NDArray[np.float32]:
    """1 / `lengths`, and 0 where that would be infinite."""
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths >= np.finfo(np.float32).tiny)


def quantize_matrices(state: Any, precision: Precision) -> Any:
    """Stored state, with each float32 matrix in it replaced by its codes and scales."""
    if isinstance(state, np.ndarray) and state.ndim == 2 and state.dtype == np.float32 and precision != "float32":
        return attrs.asdict(Quantized.of(state, precision))
    return _map_items(state, quantize_matrices, precision)


def restore_matrices(state: Any) -> Any:
    if isinstance(state, dict) and state.keys() == attrs.fields_dict(Quantized).keys():
        return Quantized(**state)[:]
    return _map_items(state, restore_matrices)


def _map_items(state: Any, change: Any, *arguments: Any) -> Any:
    if isinstance(state, dict):
        return {key: change(item, *arguments) for key, item in state.items()}
    return [change(item, *arguments) for item in state] if isinstance(state, list | tuple) else state
