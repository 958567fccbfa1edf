"""Leads the workers through their rounds.

This machine applies every round's result to its own tables, and only then counts the round's chunks. So when a
worker is lost, the unfinished round is dropped whole, and a new team starts again from these tables.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import attrs

from semsim.cache import scratch_folder
from semsim.cluster.client import Task
from semsim.cluster.tasks import Worker, WorkerLostError
from semsim.context import Context
from semsim.embeddings.engines import Engine, Work
from semsim.embeddings.plan import Weights
from semsim.embeddings.schedule import Tally
from semsim.workers import ClusterError
from semsim_builtin.trainers.parallel.replica import TABLES, Receipt, Replica, Stripe, merge, receipt_of, stripe_of
from semsim_builtin.trainers.parallel.trainer import Parallel

MOST_LOSSES_IN_A_ROW = 3


@attrs.frozen
class _Round:
    numbers: range
    receipts: list[Task]
    merged: list[Task]


class Rounds(Engine):
    def __init__(self, settings: Parallel, work: Work, weights: Weights, context: Context) -> None:
        assert context.cluster
        self._settings, self._work, self._weights = settings, work, weights
        self._context, self._cluster = context, context.cluster
        self._phase = self._losses = 0
        self._replicas: dict[Worker, Task] = {}
        self._last: _Round | None = None
        """The replicas' latest round. None until they have been given the tables."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._disband()

    def prepare(self, phase: int) -> None:
        self._phase = phase
        try:
            self._form_team()
        except WorkerLostError as error:
            self._recover(error)

    def train(self, numbers: range, should_pause: Callable[[], bool]) -> Iterator[Sequence[Tally]]:
        while numbers:
            try:
                if not self._cluster.is_whole(self._replicas):
                    self._form_team()
                for tallies in self._rounds(numbers, should_pause):
                    numbers, self._losses = numbers[len(tallies) :], 0
                    yield tallies
            except WorkerLostError as error:
                self._recover(error)
            if should_pause():
                return

    def _rounds(self, numbers: range, should_pause: Callable[[], bool]) -> Iterator[list[Tally]]:
        """At least one, and then more until it is time to pause or the workers change."""
        if not self._last:
            self._send_tables()
        started = time.perf_counter()
        current: _Round | None = self._start_round(numbers)
        while current:
            receipts: list[Receipt] = self._cluster.results(current.receipts)
            numbers = numbers[len(current.numbers) :]
            goes_on = numbers and not should_pause() and self._cluster.is_whole(self._replicas)
            following = self._start_round(numbers) if goes_on else None  # they need not wait for this machine
            merged: list[Stripe] = self._cluster.results(current.merged)
            for stripe in merged:
                stripe.add_to(self._weights)
            tallies = [receipts[at % len(receipts)].tallies[at // len(receipts)] for at in range(len(current.numbers))]
            self._record(receipts, merged, time.perf_counter() - started)
            started, current = time.perf_counter(), following
            yield tallies

    def _start_round(self, numbers: range) -> _Round:
        submit, team, total = self._cluster.submit, list(self._replicas), self._work.schedule.chunks_a_phase
        numbers = numbers[: self._settings.round_size(numbers.start % total, total, len(team))]
        earlier = self._last.merged if self._last else []
        receipts, stripes = [], []
        for at, (worker, replica) in enumerate(self._replicas.items()):
            share = partial(Replica.train, numbers=numbers[at :: len(team)], stripes=len(team))
            trained = submit(share, replica, *earlier, on=worker)
            receipts.append(submit(receipt_of, trained, on=worker))
            stripes.append([submit(partial(stripe_of, number), trained, on=worker) for number in range(len(team))])
        merging = partial(merge, self._settings.merge)
        merged = [submit(merging, *(own[at] for own in stripes), on=worker) for at, worker in enumerate(team)]
        self._last = _Round(numbers, receipts, merged)
        return self._last

    def _form_team(self) -> None:
        self._disband()
        replica = partial(Replica, self._work, self._phase)
        self._replicas = {worker: self._cluster.submit(replica, on=worker) for worker in self._cluster.team()}
        self._on_replicas(id)  # waits for them

    def _send_tables(self) -> None:
        with scratch_folder() as folder:
            path = Path(folder, "tables.safetensors")
            TABLES.save(path, dict(self._weights), durable=False)
            self._on_replicas(partial(Replica.load, path=path))

    def _on_replicas(self, function: Callable[[Replica], object]) -> None:
        replicas = self._replicas.items()
        self._cluster.results([self._cluster.submit(function, replica, on=worker) for worker, replica in replicas])

    def _recover(self, error: WorkerLostError) -> None:
        self._disband()
        self._losses += 1
        if self._losses == MOST_LOSSES_IN_A_ROW:
            raise ClusterError(f"one round lost a worker {self._losses} times, perhaps for lack of memory") from error
        self._context.notify("A worker was lost. The others will train its round again.")

    def _disband(self) -> None:
        self._replicas, self._last = {}, None

    def _record(self, receipts: Sequence[Receipt], merged: Sequence[Stripe], seconds: float) -> None:
        """A worker sends out the stripes that others merge, and its merged stripe to them and to this machine."""
        to_merge = sum(sum(receipt.stripe_bytes) - receipt.stripe_bytes[at] for at, receipt in enumerate(receipts))
        figures = {
            "workers": len(receipts),
            "tokens": sum(tally.tokens for receipt in receipts for tally in receipt.tallies),
            "bytes": to_merge + len(receipts) * sum(stripe.nbytes for stripe in merged),
            "seconds": seconds,
            "training_seconds": max(receipt.training_seconds for receipt in receipts),
        }
        self._context.measurements.setdefault("rounds", []).append(figures)
