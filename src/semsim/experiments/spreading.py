"""Gives each of a cluster's workers one of a grid's runs at a time, and shows their progress here."""

import secrets
import time
from collections import Counter, deque
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Self

import attrs

from semsim.cluster.client import Cluster, Task
from semsim.cluster.requirements import SHARED, Requirements
from semsim.cluster.tasks import Reporter, Worker, WorkerLostError, watch_for_abandonment
from semsim.context import Context
from semsim.errors import SemsimError
from semsim.events import Event, Notice, StageEnded, StageStarted
from semsim.experiments.inputs import INPUTS_FILE
from semsim.experiments.subruns import SubRun
from semsim.job import Job
from semsim.locking import claimed
from semsim.registry import Registry
from semsim.run_folder import RunFolder
from semsim.runner import build_job
from semsim.workers import ClusterError

MOST_LOSSES = 3
SECONDS_BETWEEN_LOOKS = 0.1
SECONDS_TO_STOP = 60


@attrs.frozen(eq=False)
class _Attempt:
    run: SubRun
    worker: Worker
    task: Task
    open_stages: list[str] = attrs.field(factory=list)


class Spread:
    """Runs start in the order of `jobs`, and only while `wait_for` is called."""

    def __init__(self, jobs: dict[SubRun, Job], cluster: Cluster, context: Context) -> None:
        self._jobs, self._cluster, self._context = jobs, cluster, context
        self._waiting = deque(run for run in jobs if not run.is_over)
        self._unfinished = set(self._waiting)
        self._attempts: dict[str, _Attempt] = {}
        self._losses = Counter[SubRun]()
        self._team: list[Worker] = []

    def wait_for(self, runs: Iterable[SubRun]) -> None:
        awaited = set(runs)
        while awaited & self._unfinished:
            self._collect()
            self._start()
            time.sleep(SECONDS_BETWEEN_LOOKS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Stop the runs that are under way, and give them time to save, so that a resume finds their folders free."""
        attempts = [self._end(sender) for sender in list(self._attempts)]
        deadline = time.monotonic() + SECONDS_TO_STOP
        for attempt in attempts:
            while _is_claimed(attempt.run.folder) and time.monotonic() < deadline:
                time.sleep(SECONDS_BETWEEN_LOOKS)

    def _start(self) -> None:
        busy = {attempt.worker.address for attempt in self._attempts.values()}
        for worker in self._team:
            if self._waiting and worker.address not in busy:
                run, sender = self._waiting.popleft(), secrets.token_hex(8)
                shared = SubRun(run.name, RunFolder(run.folder.path.absolute()))
                recipe = self._jobs[run].to_recipe(self._context.registry)
                call = partial(
                    _attempt, shared, recipe, self._cluster.requirements, Reporter(self._cluster.topic, sender)
                )
                self._attempts[sender] = _Attempt(run, worker, self._cluster.submit(call, on=worker))

    def _collect(self) -> None:
        if not self._cluster.is_whole(self._team):
            self._team = self._cluster.team()
        ended = [
            sender
            for sender, attempt in self._attempts.items()
            if attempt.task.is_done() or attempt.worker not in self._team
        ]
        for sender, event in self._cluster.reports():
            if sender in self._attempts:
                self._show(self._attempts[sender], event)
        for sender in ended:
            run = self._attempts[sender].run
            try:
                self._cluster.results([self._attempts[sender].task])
                self._unfinished.remove(run)
            except WorkerLostError as error:
                self._losses[run] += 1
                if self._losses[run] == MOST_LOSSES:
                    raise ClusterError(f"{run.name} lost {MOST_LOSSES} workers, perhaps for lack of memory") from error
                self._context.notify(f"{run.name} lost its worker, and will go on from its checkpoint on another.")
                self._waiting.appendleft(run)
                self._team = []
            self._end(sender)

    def _show(self, attempt: _Attempt, event: Event) -> None:
        name = attempt.run.name
        if isinstance(event, Notice):
            event = Notice(f"{name}: {event.text}")
        elif event.stage != name:
            event = attrs.evolve(event, stage=f"{name}: {event.stage}")
        if isinstance(event, StageStarted):
            attempt.open_stages.append(event.stage)
        elif isinstance(event, StageEnded):
            attempt.open_stages.remove(event.stage)
        self._context.emit(event)

    def _end(self, sender: str) -> _Attempt:
        attempt = self._attempts.pop(sender)
        attempt.task.cancel()
        for stage in reversed(attempt.open_stages):
            self._context.emit(StageEnded(stage, 0, failed=True))
        return attempt


def _attempt(run: SubRun, recipe: dict[str, Any], requirements: Requirements, reporter: Reporter) -> None:
    """On a worker."""
    if not (run.folder.path.parent / INPUTS_FILE).is_file():
        raise ClusterError(f"a worker lacks the run's folder {run.folder.path.parent}. {SHARED}")
    registry = Registry([*requirements.plugin_files, reporter])
    try:
        job = build_job(recipe, None, {}, registry)
    except SemsimError as error:  # the same recipe has passed on the leader
        raise ClusterError(f"a worker lacks something that {run.name} needs: {error}. {SHARED}") from error
    run.attempt(job, Context(registry, is_abandoned=watch_for_abandonment()))


def _is_claimed(folder: RunFolder) -> bool:
    with suppress(SemsimError), claimed(folder.path, "run"):
        return False
    return True
