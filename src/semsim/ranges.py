"""Many ranges at once, without a loop."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def joined_ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.int64]:
    """`range(start, start + length)` for each, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts + lengths - lengths.cumsum(), lengths)
