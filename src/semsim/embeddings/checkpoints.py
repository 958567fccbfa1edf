"""Everything that training has done so far, and its file."""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.alignment import aligned_copy, aligned_zeros
from semsim.embeddings.plan import Plan, width_of
from semsim.embeddings.schedule import Tally
from semsim.embeddings.settings import Training, available_cores
from semsim.errors import SemsimError
from semsim.storage import State, StoredFormat

CHECKPOINT = StoredFormat("checkpoint", 1)
CHECKPOINT_FILE = "checkpoint.safetensors"
VALUES_AT_ONCE = 1 << 19


@attrs.define
class TrainingState:
    weights: dict[str, NDArray[np.float32]]
    chunks_done: int = 0
    epochs: list[Tally] = attrs.field(factory=list)
    seconds: float = 0.0
    curve: list[dict[str, Any]] = attrs.field(factory=list)

    @classmethod
    def initial(cls, plan: Plan, training: Training) -> Self:
        """Inputs start uniform around zero, and outputs at zero."""
        divisor = _divisor(plan, training)
        weights = {}
        for number, table in enumerate(plan.tables):
            weights[table.name] = values = aligned_zeros(*table.shape)
            if table.start is not None:
                values[:] = table.start
            elif not table.is_output:
                _fill_uniformly(values.reshape(-1), [training.seed, number], divisor)
        return cls(weights)

    def record(self, epoch: int, tally: Tally) -> None:
        if epoch == len(self.epochs):
            self.epochs.append(Tally())
        self.epochs[epoch] = self.epochs[epoch].plus(tally)
        self.chunks_done += 1

    def save(self, folder: Path, origin: State) -> None:
        """`origin` says what the rows stand for and what they were trained on."""
        CHECKPOINT.save(folder / CHECKPOINT_FILE, {**attrs.asdict(self, recurse=False), "origin": origin})

    @classmethod
    def resumed(cls, folder: Path, fingerprint: str) -> Self:
        stored = CHECKPOINT.load(folder / CHECKPOINT_FILE)
        if stored.pop("origin")["fingerprint"] != fingerprint:
            raise SemsimError(
                "cannot resume: the corpus, its words or their pieces have changed since the checkpoint. "
                "Pass --overwrite to start again."
            )
        stored["weights"] = {name: aligned_copy(values) for name, values in stored["weights"].items()}
        stored["epochs"] = [Tally(*tally) for tally in stored["epochs"]]
        return cls(**stored)


def _divisor(plan: Plan, training: Training) -> float:
    """What divides the inputs' first values, which lie within 0.5 of zero. In word2vec.c it is always `dim`.

    CBOW is slow to grow from so little. With pieces a wider start does harm: a rare row's noise drowns the others.
    """
    dim = width_of(plan.steps[0].inputs)
    has_own_rows = all(len(step.inputs) == 1 and step.inputs[0].pieces.are_words for step in plan.steps)
    return math.sqrt(dim) if training.objective == "cbow" and has_own_rows else dim


def _fill_uniformly(values: NDArray[np.float32], seed: list[int], divisor: float) -> None:
    """Each block takes its own stretch of one random stream, so the number of threads does not matter."""

    def fill(start: int) -> None:
        block = values[start : start + VALUES_AT_ONCE]
        np.random.Generator(np.random.PCG64(seed).advance(start // 2)).random(dtype=np.float32, out=block)
        block -= 0.5
        block /= divisor

    with ThreadPoolExecutor(available_cores()) as pool:
        list(pool.map(fill, range(0, len(values), VALUES_AT_ONCE)))
