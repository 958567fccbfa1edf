"""What every stage of a run can reach: the plugins, the run's folder, its observers and its workers."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from semsim.cache import code_digest, digest
from semsim.events import Event, Notice, StageAdvanced, StageEnded, StageStarted
from semsim.options import Pluggable, walk
from semsim.recipes.building import describe
from semsim.registry import Registry, installed
from semsim.workers import IN_PROCESS, ClusterError, Processes, Workers

if TYPE_CHECKING:
    from semsim.cluster.client import Cluster


@attrs.define
class StageProgress:
    name: str
    context: "Context"
    summary: str = ""
    """Shown when the stage ends."""

    def advance_to(self, done: float, **metrics: float) -> None:
        self.context.emit(StageAdvanced(self.name, done, metrics))


@attrs.define
class Context:
    registry: Registry = attrs.field(factory=installed)
    folder: Path | None = None
    """Where the job writes, or None when nothing is kept. It holds the job's earlier files on a resume."""
    seconds: dict[str, float] = attrs.field(factory=dict)
    """The time that each stage took."""
    measurements: dict[str, Any] = attrs.field(factory=dict)
    """What stages add to results.json, beside the job's own results."""
    cluster: "Cluster | None" = None
    is_abandoned: Callable[[], bool] = bool
    """True once nobody waits for the run, which happens only to one on a cluster's worker."""

    @property
    def workers(self) -> Workers:
        return self.cluster or IN_PROCESS

    def processes(self, count: int, components: Iterable[object]) -> AbstractContextManager[Workers]:
        """For work that keeps Python itself busy: without a cluster, it gets `count` processes of this machine."""
        return nullcontext(self.workers) if self.cluster or count <= 1 else Processes(count, components)

    def stop_if_abandoned(self) -> None:
        if self.is_abandoned():
            raise ClusterError("the worker was told to stop")

    @contextmanager
    def stage(self, name: str, total: float | None = None, unit: str = "") -> Iterator[StageProgress]:
        self.stop_if_abandoned()
        progress = StageProgress(name, self)
        started, failed = time.perf_counter(), True
        self.emit(StageStarted(name, total, unit))
        try:
            yield progress
            failed = False
        finally:
            seconds = time.perf_counter() - started
            self.seconds[name] = self.seconds.get(name, 0) + seconds
            self.emit(StageEnded(name, seconds, progress.summary, failed))

    def notify(self, text: str) -> None:
        self.emit(Notice(text))

    def emit(self, event: Event) -> None:
        self.registry.manager.hook.semsim_event(event=event)

    def cache_key(self, components: Any, *inputs: Any) -> str:
        """A key for the work of `components` on `inputs`: it changes with their options and their code."""
        code = [code_digest(type(part)) for part in walk(components) if isinstance(part, Pluggable)]
        return digest(describe(components, self.registry), code, inputs)
