"""How much memory and disk a plan needs, and the refusal when they are not there."""

import shutil
from contextlib import suppress
from pathlib import Path

import attrs
import psutil

from semsim.embeddings.plan import Plan, width_of
from semsim.errors import SemsimError
from semsim.textfiles import COMPRESSION_SUFFIXES

FLOAT_BYTES = 4
BASE_MEMORY = 300e6
"""Python, the libraries and the word lists."""
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
REMEDY = "Lower model.dim, raise training.min_count, or set training.max_vocabulary."


@attrs.frozen
class Needs:
    memory: float
    disk: float

    @classmethod
    def of(cls, plan: Plan, guessed_words: int | None = None) -> "Needs":
        """In bytes. A guess at the number of words stands for the rows of every table that has none yet."""
        tables = sum(FLOAT_BYTES * table.width * (len(table.pieces) or guessed_words or 0) for table in plan.tables)
        words = guessed_words or plan.word_count
        vectors = FLOAT_BYTES * words * width_of(plan.final)
        cut = [placed for placed in plan.final if not placed.pieces.are_words]
        pieces = sum(FLOAT_BYTES * placed.table.width * (guessed_words or len(placed.pieces)) for placed in cut)
        # A new checkpoint is written before the old one goes.
        return cls(tables + (0 if plan.is_one_word_table else vectors), tables + max(tables, vectors + pieces))

    def check(self, folder: Path | None) -> None:
        if self.memory > (available := _available_memory()):
            raise SemsimError(
                f"the model needs {_size(self.memory)} of memory, and {_size(available)} is free. {REMEDY}"
            )
        if folder and self.disk > (free := shutil.disk_usage(folder).free):
            raise SemsimError(
                f"the model and its checkpoints need {_size(self.disk)} of disk, and {folder.parent} has "
                f"{_size(free)} free. Choose another --out. Or: {REMEDY}"
            )

    def __str__(self) -> str:
        return f"{_size(self.memory + BASE_MEMORY)} of memory and up to {_size(self.disk)} of disk"


def guess_words(paths: list[Path], min_count: int) -> int:
    """Heaps' law, through one point: 80 MB of Czech has 110,000 words that occur five times."""
    size = sum(path.stat().st_size * (3 if path.suffix in COMPRESSION_SUFFIXES else 1) for path in paths)
    return max(2, round(110_000 * (size / 80e6) ** 0.6 * (5 / min_count) ** 0.75))


def _available_memory() -> int:
    available = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # no container, or "max"
        available = min(available, int(CONTAINER_LIMIT.read_text()))
    return available


def _size(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"
