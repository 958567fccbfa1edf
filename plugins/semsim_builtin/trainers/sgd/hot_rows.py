"""Private copies of the rows that every thread writes all the time, which would else bounce between the cores."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from semsim.alignment import aligned_copy
from semsim.compiling import kernel

Matrix = NDArray[np.float32]


@contextmanager
def borrowed(rows: Matrix, share: float | None = None) -> Iterator[Matrix]:
    """A copy to train, whose change is then merged into `rows`; or only a `share` of it, if that is given."""
    before = rows.copy()
    own = aligned_copy(before)
    yield own
    if share is None:
        merge(rows, before, own)
    else:
        rows += (own - before) * share


@kernel
def merge(shared: Matrix, before: Matrix, own: Matrix) -> None:
    """Add each row's own change, less the part of it that others have made meanwhile, which would overshoot."""
    for row in range(len(shared)):
        agreement = size = np.float32(0)
        for at in range(shared.shape[1]):
            theirs = shared[row, at] - before[row, at]
            agreement += theirs * (own[row, at] - before[row, at])
            size += theirs * theirs
        kept = np.float32(1 if agreement <= 0 else 0 if agreement >= size else 1 - agreement / size)
        for at in range(shared.shape[1]):
            shared[row, at] = own[row, at] + kept * (shared[row, at] - before[row, at])
