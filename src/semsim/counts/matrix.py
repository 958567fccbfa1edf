"""The counts on disk: one pattern of cells, with a file of values for each weighting."""

import time
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semsim.counts.contexts import CountedContexts, Rows, Weighting
from semsim.errors import SemsimError
from semsim.storage import StoredFormat

if TYPE_CHECKING:
    from scipy.sparse import csr_array

INDEX = StoredFormat("count index", 1)
INDEX_FILE = "index.safetensors"
COLUMNS = "columns"


class Size(NamedTuple):
    words: int
    contexts: int
    cells: int
    """Those that are not zero."""


class Counts:
    """A row for each vocabulary word, and a column for each context."""

    def __init__(self, folder: Path) -> None:
        index = INDEX.load(folder / INDEX_FILE)
        self._folder, self._starts = folder, index["starts"]
        self.size = Size(len(self._starts) - 1, index["contexts"], int(self._starts[-1]))
        self.seconds: float = index["seconds"]
        """What the pass took, whenever it ran."""

    def matrix(self, weighting: Weighting = "flat") -> "csr_array":
        """For windows, cell (i, j) counts word j before word i. Writing to it leaves the cache as it is."""
        from scipy.sparse import csr_array

        values = np.asarray(np.memmap(self._folder / weighting, np.float32, "c"))
        columns = np.asarray(np.memmap(self._folder / COLUMNS, np.int32, "c"))
        starts = self._starts.astype(np.int32 if self.size.cells < 2**31 else np.int64)  # or scipy widens `columns`
        return csr_array((values, columns, starts), self.size[:2])

    def symmetric(self, weighting: Weighting = "flat") -> "csr_array":
        """Windows that reach to both sides."""
        before = self.matrix(weighting)
        return before + before.T


def write_counts(folder: Path, batches: Iterable[Rows], contexts: CountedContexts, width: int) -> None:
    started, lengths = time.perf_counter(), [np.zeros(1, np.int64)]
    try:
        with ExitStack() as stack:
            files = [stack.enter_context((folder / name).open("wb")) for name in (COLUMNS, *contexts.weightings)]
            for rows in batches:
                lengths.append(rows.lengths)
                for file, array in zip(files, (rows.columns, *rows.values), strict=True):
                    file.write(array.data)
    except OSError as error:
        raise SemsimError(
            f"cannot write the counts to {folder.parent}: {error.strerror}. SEMSIM_CACHE names another folder."
        ) from error
    starts = np.concatenate(lengths).cumsum()
    if not starts[-1]:
        raise SemsimError(
            "nothing was counted: no line of the corpus has two vocabulary words. Give a sentence or paragraph a line."
        )
    INDEX.save(folder / INDEX_FILE, {"starts": starts, "contexts": width, "seconds": time.perf_counter() - started})
