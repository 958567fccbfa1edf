"""A worker's copy of the tables, and its part in a round."""

import time
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NoReturn

import attrs
import numpy as np

from semsim.embeddings.checkpoints import TrainingState
from semsim.embeddings.engines import Threads, Work
from semsim.embeddings.plan import Weights
from semsim.embeddings.schedule import Tally
from semsim.storage import StoredFormat
from semsim_builtin.trainers.parallel.changes import Changes
from semsim_builtin.trainers.parallel.trainer import Merge

TABLES = StoredFormat("set of tables", 1)


@attrs.frozen
class Stripe:
    """The changes that one worker merges: of n workers, each has every nth row of every table."""

    tables: dict[str, Changes]

    @property
    def nbytes(self) -> int:
        return sum(changes.nbytes for changes in self.tables.values())

    def add_to(self, weights: Weights, copies: Weights | None = None) -> None:
        for name, changes in self.tables.items():
            changes.add_to(weights[name], copies[name] if copies else None)


@attrs.frozen
class Receipt:
    tallies: list[Tally]
    training_seconds: float
    stripe_bytes: list[int]


class Replica:
    def __init__(self, work: Work, phase: int) -> None:
        self._weights = TrainingState.initial(work.plan, work.training).weights
        self._agreed = {name: np.empty_like(table) for name, table in self._weights.items()}
        self._threads = Threads(work, self._weights)
        self._threads.prepare(phase)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a replica must stay in memory, because its trainers hold the addresses of its rows")

    def load(self, path: Path) -> None:
        for name, table in TABLES.load(path).items():
            self._weights[name][:] = self._agreed[name][:] = table

    def train(self, *merged: Stripe, numbers: range, stripes: int) -> tuple[Receipt, list[Stripe]]:
        """Take over the last round's result, train these chunks, and tell what they changed."""
        for stripe in merged:  # this undoes the worker's own changes too, as the result has all of its rows
            stripe.add_to(self._agreed, self._weights)
        started = time.perf_counter()
        tallies = list(chain.from_iterable(self._threads.train(numbers, lambda: False)))
        seconds = time.perf_counter() - started
        changes = [self._changes(stripe, stripes) for stripe in range(stripes)]
        return Receipt(tallies, seconds, [stripe.nbytes for stripe in changes]), changes

    def _changes(self, stripe: int, stripes: int) -> Stripe:
        tables = self._weights.items()
        return Stripe({name: Changes.between(self._agreed[name], table, stripe, stripes) for name, table in tables})


def receipt_of(trained: tuple[Receipt, Sequence[Stripe]]) -> Receipt:
    return trained[0]


def stripe_of(number: int, trained: tuple[Receipt, Sequence[Stripe]]) -> Stripe:
    return trained[1][number]


def merge(rule: Merge, *parts: Stripe) -> Stripe:
    return Stripe({name: Changes.merged([part.tables[name] for part in parts], rule) for name in parts[0].tables})
