"""Arrays that start on a cache line, where vector instructions read and write them fastest."""

import math

import numpy as np
from numpy.typing import NDArray

LINE_FLOATS = 16


def aligned_zeros(*shape: int) -> NDArray[np.float32]:
    size = math.prod(shape)
    floats = np.zeros(size + LINE_FLOATS, np.float32)
    skipped = -(floats.ctypes.data // floats.itemsize) % LINE_FLOATS
    return floats[skipped : skipped + size].reshape(shape)


def aligned_copy(values: NDArray[np.float32]) -> NDArray[np.float32]:
    copy = aligned_zeros(*values.shape)
    copy[:] = values
    return copy
