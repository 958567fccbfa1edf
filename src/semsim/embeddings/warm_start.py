"""Training that starts from an earlier run's tables, or from any tool's word vectors."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.context import Context
from semsim.embeddings.checkpoints import CHECKPOINT, CHECKPOINT_FILE
from semsim.embeddings.plan import Plan, Weights
from semsim.embeddings.vocabulary import Vocabulary
from semsim.errors import SemsimError
from semsim.frozen import Frozen
from semsim.loading import load
from semsim.options import Pluggable
from semsim.recipes.building import describe
from semsim.registry import Registry
from semsim.sources import Source
from semsim.storage import State, pack_strings, unpack_strings


def lineage(plan: Plan, vocabulary: Vocabulary, parts: Sequence[Pluggable], loss: str, registry: Registry) -> State:
    """What a checkpoint's rows stand for. `parts` are the components that turned text into those rows."""
    return {
        "words": pack_strings(vocabulary.words),
        "counts": vocabulary.all_time_counts,
        "rows": {table.name: pack_strings(table.pieces.names) for table in plan.tables},
        "parts": [Frozen.of(part, registry).state for part in parts],
        "loss": loss,
    }


class WarmStart(ABC):
    @staticmethod
    def open(source: Source, context: Context) -> "WarmStart":
        path = Path(source.name) if Path(source.name).is_dir() else source.file()
        if (path / CHECKPOINT_FILE).is_file():
            return _EarlierRun(path, CHECKPOINT.load(path / CHECKPOINT_FILE))
        if path.is_dir():
            context.notify(f"{path} kept no checkpoint, so only its word vectors are taken over.")
        return _GivenVectors(path, context.registry)

    def restore(self, parts: Sequence[Pluggable], registry: Registry) -> bool:
        """Give `parts` what they had learnt. False if they must learn from the new text."""
        return False

    def word_counts(self) -> Mapping[str, int]:
        """Words to keep, whether the new text has them or not."""
        return {}

    @abstractmethod
    def fill(self, plan: Plan, weights: Weights, loss: str) -> int:
        """Copy the known rows into `weights`, and say how many there were."""


@attrs.frozen
class _EarlierRun(WarmStart):
    path: Path
    checkpoint: State

    @property
    def _lineage(self) -> State:
        return self.checkpoint["origin"]["lineage"]

    def restore(self, parts: Sequence[Pluggable], registry: Registry) -> bool:
        earlier = [Frozen[Pluggable](Pluggable, state) for state in self._lineage["parts"]]
        for old, new in zip_longest([frozen.state["recipe"] for frozen in earlier], describe(parts, registry)):
            if old != new:
                raise self._mismatch(f"{old or 'nothing'} where this recipe has {new or 'nothing'}")
        for frozen, part in zip(earlier, parts, strict=True):
            frozen.teach(part)
        return True

    def word_counts(self) -> Mapping[str, int]:
        return dict(zip(unpack_strings(self._lineage["words"]), self._lineage["counts"].tolist(), strict=True))

    def fill(self, plan: Plan, weights: Weights, loss: str) -> int:
        earlier = self.checkpoint["weights"]
        if {name: rows.shape[1] for name, rows in earlier.items()} != {
            table.name: table.width for table in plan.tables
        }:
            raise self._mismatch("another architecture or dimension")
        copied = 0
        for table in plan.tables:
            # The rows of hierarchical softmax are a tree's nodes, and new counts give a new tree.
            if not table.is_output or loss == self._lineage["loss"] == "negative":
                rows = {name: row for row, name in enumerate(unpack_strings(self._lineage["rows"][table.name]))}
                found = np.array([rows.get(name, -1) for name in table.pieces.names])
                copied += _copy_rows(earlier[table.name], found, weights[table.name])
        return copied

    def _mismatch(self, difference: str) -> SemsimError:
        return SemsimError(
            f"{self.path} was trained with {difference}. Run its own recipe, {self.path / 'recipe.yaml'}"
        )


class _GivenVectors(WarmStart):
    def __init__(self, path: Path, registry: Registry) -> None:
        self._path = path
        self._model = load(path, registry=registry)

    def fill(self, plan: Plan, weights: Weights, loss: str) -> int:
        table = next((table for table in plan.tables if table.pieces.are_words and not table.is_output), None)
        if table is None:
            raise SemsimError("training.start_from gives word vectors, which need `word` among model.inputs")
        if table.width != self._model.vector_size:
            raise SemsimError(
                f"the vectors of {self._path} have {self._model.vector_size} columns, but this model's word table "
                f"has {table.width}. Change model.dim."
            )
        rows = self._model.key_to_index
        folded = {key.lower(): row for key, row in reversed(rows.items())}  # the most frequent spelling wins
        found = np.array([rows.get(word, folded.get(word, -1)) for word in table.pieces.names])
        if not (copied := _copy_rows(self._model.vectors, found, weights[table.name])):
            raise SemsimError(f"{self._path} has none of the corpus's words")
        return copied


def _copy_rows(source: NDArray[np.float32], rows: NDArray[np.intp], target: NDArray[np.float32]) -> int:
    known = np.flatnonzero(rows >= 0)
    for part in np.array_split(known, 64):
        target[part] = source[rows[part]]
    return len(known)
