"""What every stage of a run can reach: the plugins, the run's folder, and its observers."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs

from semsim.cache import code_digest, digest
from semsim.events import Event, Notice, StageAdvanced, StageEnded, StageStarted
from semsim.options import Pluggable, walk
from semsim.recipes.building import describe
from semsim.registry import Registry, installed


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

    @contextmanager
    def stage(self, name: str, total: float | None = None, unit: str = "") -> Iterator[StageProgress]:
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
