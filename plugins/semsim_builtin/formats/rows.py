"""Checks that all formats share: on declared sizes, on rows as they are read, and on rows before they are written."""

import logging
import re
from collections.abc import Sequence

import numpy as np
import psutil
from numpy.typing import NDArray

from semsim.errors import SemsimError
from semsim.model import Model
from semsim.protocols import Composer
from semsim.queries.precision import Matrix, row_blocks
from semsim.vector_files import VectorFile

MAX_DIM = 100_000
MAX_WORD_BYTES = 100_000
BLOCK_BYTES = 1 << 22
SPACED = re.compile(r"[ \t\n\r\v\f\0]|^$")


def check_declared(file: VectorFile, rows: int, dim: int, least_row_bytes: int) -> None:
    """Refuse at once a header that cannot be true, or whose rows would not fit in memory."""
    declared = f"{file}: its header declares {rows:,} rows of {dim:,} numbers"
    if rows < 1 or not 1 <= dim <= MAX_DIM:
        raise SemsimError(f"{declared}; there must be a row or more, of 1 to {MAX_DIM:,} numbers")
    rows = min(rows, file.limit or rows)
    if file.size is not None and rows * least_row_bytes > file.size:
        raise SemsimError(f"{declared}, but the file is cut: it ends by row {file.size // least_row_bytes + 1:,}")
    if rows * dim * 4 > psutil.virtual_memory().total:
        raise SemsimError(f"{declared}, more than this machine's memory holds. Read fewer with `export --limit`.")


class RowCollector:
    """Memory follows what has been read, never what a header claims."""

    def __init__(self, file: VectorFile, dim: int) -> None:
        self.file = file
        self.dim = dim
        self.keys: list[str] = []
        self._values = bytearray()

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def wanted(self) -> int | None:
        """How many more rows the limit allows."""
        return self.file.limit and self.file.limit - len(self)

    def add(self, keys: Sequence[bytes], vectors: Matrix) -> None:
        first, vectors = len(self), vectors[: self.wanted]
        self.keys += [self.file.decode(key, row) for row, key in enumerate(keys[: self.wanted], first)]
        if (row := first_not_finite(vectors)) is not None:
            raise self.file.error(first + row, f"the vector of {self.keys[first + row]!r} holds NaN or infinity")
        self._values += vectors.data

    def check_count(self, declared: int) -> None:
        if len(self) > declared:
            raise self.file.error(declared, f"the header declares only {declared:,} rows")
        if len(self) < declared and self.wanted != 0:
            raise self.file.error(len(self), f"the file is cut; its header declares {declared:,} rows")

    def model(self, counts: NDArray[np.int64] | None = None, composer: Composer | None = None) -> Model:
        keys, vectors = self.keys, np.frombuffer(self._values, np.float32).reshape(-1, self.dim)
        if len(set(keys)) < len(keys):
            kept = self._first_occurrences()
            keys, vectors, counts = [keys[row] for row in kept], vectors[kept], None if counts is None else counts[kept]
        return Model(keys, vectors, counts=counts, composer=composer)

    def _first_occurrences(self) -> list[int]:
        firsts: dict[str, int] = {}
        repeats = [row for row, key in enumerate(self.keys) if firsts.setdefault(key, row) != row]
        problem = f"{self.keys[repeats[0]]!r} has had a row already. Left out {len(repeats):,} such later rows."
        logging.getLogger("semsim").warning("%s", self.file.error(repeats[0], problem))
        return list(firsts.values())


def first_not_finite(vectors: Matrix) -> int | None:
    for rows in row_blocks(len(vectors)):
        if not (finite := np.isfinite(vectors[rows])).all():
            return int(rows.start + finite.all(axis=1).argmin())
    return None


def check_writable(model: Model, forbidden: re.Pattern[str] = SPACED) -> None:
    """Refuse what would make a file that other tools misread."""
    model.check_has_vectors()
    keys = model.index_to_key
    for row, key in enumerate(keys):
        if forbidden.search(key):
            raise SemsimError(
                f"row {row + 1:,}: this format cannot hold the word {key!r}, as white space ends a word in it."
                " The format `semsim` can."
            )
    if (broken := first_not_finite(model.vectors)) is not None:
        raise SemsimError(f"row {broken + 1:,}: the vector of {keys[broken]!r} holds NaN or infinity")
