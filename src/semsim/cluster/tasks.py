"""The worker's side: it checks that it is fit for a run, makes the run's calls, and reports on them."""

import asyncio
import json
import os
import pickle
import threading
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import attrs
import distributed
from distributed.core import Status
from distributed.worker import thread_state

from semsim.cluster.requirements import Requirements
from semsim.errors import SemsimError
from semsim.events import Event, StageAdvanced
from semsim.hookspecs import hookimpl
from semsim.workers import ClusterError

SECONDS_BETWEEN_REPORTS = 0.5

_joining = threading.Lock()


class WorkerLostError(ClusterError):
    """A worker is gone, with all that it held."""


@attrs.frozen
class Worker:
    address: str
    incarnation: str
    """It differs after a restart, even at the same address."""
    threads: int


async def enrol(requirements: Requirements, dask_worker: Any) -> Worker:
    await asyncio.to_thread(_join, requirements, dask_worker)
    return Worker(dask_worker.address, dask_worker.id, dask_worker.state.nthreads)


def call(requirements: Requirements, pinned_to: str | None, pickled: bytes, *inputs: Any) -> Any:
    """The function comes pickled, because its plugins must be loaded first, and the scheduler need not have them."""
    worker = distributed.get_worker()
    calls_made = _join(requirements, worker)
    if pinned_to:  # it may change what the worker holds, so Dask's way of making up for a loss would do harm
        if pinned_to != worker.id or thread_state.key in calls_made:
            raise WorkerLostError("a worker was restarted")
        calls_made.add(thread_state.key)
    try:
        function = pickle.loads(pickled)
    except ImportError as error:
        raise ClusterError(f"the worker {worker.address} lacks a package that the run needs: {error}") from error
    return function(*inputs)


def watch_for_abandonment() -> Callable[[], bool]:
    """Dask cannot stop a running task. The result tells the calling task whether anyone still waits for it."""
    worker = distributed.get_worker()
    task = worker.state.tasks[thread_state.key]
    return lambda: task.state == "cancelled" or worker.status not in (Status.running, Status.paused)


@attrs.define(eq=False)
class Reporter:
    """An observer plugin that sends a run's events to `Cluster.reports`."""

    topic: str
    sender: str
    _next_report: float = 0.0

    @hookimpl
    def semsim_event(self, event: Event) -> None:
        if isinstance(event, StageAdvanced):
            if time.monotonic() < self._next_report:
                return
            self._next_report = time.monotonic() + SECONDS_BETWEEN_REPORTS
        report = [self.sender, type(event).__name__, attrs.asdict(event)]
        distributed.get_worker().log_event(self.topic, json.dumps(report, default=float))


def _join(requirements: Requirements, worker: Any) -> set[str]:
    with _joining:
        os.environ.update(SEMSIM_CACHE=str(requirements.cache), SEMSIM_CORES=str(worker.state.nthreads))
        try:
            return _calls_made(requirements)
        except SemsimError as error:
            raise ClusterError(f"the worker {worker.address} cannot take part: {error}") from error


@lru_cache(maxsize=16)
def _calls_made(requirements: Requirements) -> set[str]:
    requirements.meet()
    return set()
