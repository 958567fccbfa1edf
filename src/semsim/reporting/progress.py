"""Shows a run's progress on standard error: live bars on a terminal, plain lines elsewhere."""

import time
from collections.abc import Mapping
from datetime import timedelta

import attrs
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskID, TextColumn

from semsim.characters import printable
from semsim.events import Event, Notice, StageAdvanced, StageEnded, StageStarted
from semsim.hookspecs import hookimpl
from semsim.reporting.terminal import plain

SECONDS_BETWEEN_LINES = 10


@attrs.define
class _Running:
    started: StageStarted
    task: TaskID
    last_line: float = attrs.field(factory=time.monotonic)
    first_seen: tuple[float, float] | None = None
    """The first (time, done). Speed counts from here, because a resumed stage does not start at zero."""

    def status(self, done: float, metrics: Mapping[str, float]) -> str:
        now, total, unit = time.monotonic(), self.started.total, self.started.unit
        since, done_before = self.first_seen = self.first_seen or (now, done)
        speed = (done - done_before) / (now - since) if now > since else 0
        parts = [f"{done / total:4.0%}" if total else f"{compact(done)} {unit}"]
        if speed and unit:
            parts.append(f"{compact(speed)} {unit}/s")
        parts += [f"{name} {value:.4f}" for name, value in metrics.items()]
        if speed and total:
            parts.append(f"{timedelta(seconds=round(max(total - done, 0) / speed))} left")
        return "  ".join(parts)


class ProgressDisplay:
    """An observer plugin."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, soft_wrap=True)
        self._bars = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=8),  # with a line of 80 columns, the echo of Ctrl-C would wrap and strand the bar
            TextColumn("{task.fields[status]}", markup=False),
            console=self._console,
            transient=True,
            refresh_per_second=5,
            redirect_stdout=False,
        )
        self._running: list[_Running] = []

    @hookimpl
    def semsim_event(self, event: Event) -> None:
        match event:
            case StageStarted():
                self._start(event)
            case StageAdvanced():
                self._advance(event)
            case StageEnded():
                self._end(event)
            case Notice():
                self._console.print(plain(event.text, "yellow"))

    def _start(self, event: StageStarted) -> None:
        task = self._bars.add_task(printable(event.stage), total=event.total, status="")
        self._running.append(_Running(event, task))
        if self._console.is_interactive:
            self._bars.start()

    def _advance(self, event: StageAdvanced) -> None:
        stage = self._find(event.stage)
        status = stage.status(event.done, event.metrics)
        self._bars.update(stage.task, completed=event.done, status=status)
        if not self._console.is_interactive and time.monotonic() - stage.last_line >= SECONDS_BETWEEN_LINES:
            stage.last_line = time.monotonic()
            self._console.print(plain(f"{event.stage}: {status.strip()}"))

    def _end(self, event: StageEnded) -> None:
        stage = self._find(event.stage)
        self._running.remove(stage)
        self._bars.remove_task(stage.task)
        if self._console.is_interactive and not self._running:
            self._bars.stop()
        if not event.failed:
            name = plain(f"{event.stage:<14}", "green")
            self._console.print(name, plain(f"{event.seconds:6.1f} s", "dim"), plain(f" {event.summary}".rstrip()))

    def _find(self, name: str) -> _Running:
        return next(stage for stage in reversed(self._running) if stage.started.stage == name)


def compact(number: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:.1f}{suffix}"
    return f"{number:.0f}"
