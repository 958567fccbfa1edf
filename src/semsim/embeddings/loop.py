"""Takes training through its schedule, watches the loss, and pauses whenever the weights must hold still."""

import math
import time
from collections import deque
from collections.abc import Callable
from functools import reduce

import attrs

from semsim.context import StageProgress
from semsim.embeddings.checkpoints import TrainingState
from semsim.embeddings.engines import Engine, Work
from semsim.embeddings.schedule import Schedule, Tally
from semsim.embeddings.settings import Training
from semsim.errors import SemsimError

WATCHED_CHUNKS = 16
DIVERGED_LOSS = 1.5 * math.log(2)
"""For one binary decision. Untrained tables lose ln 2."""
FEWEST_WATCHED_DECISIONS = 1000


@attrs.define
class TrainingLoop:
    work: Work
    engine: Engine
    state: TrainingState
    _prepared_phase: int | None = attrs.field(default=None, init=False)
    _recent: deque[Tally] = attrs.field(factory=lambda: deque(maxlen=WATCHED_CHUNKS), init=False)

    @property
    def schedule(self) -> Schedule:
        return self.work.schedule

    @property
    def total_tokens(self) -> int:
        return int(self.work.vocabulary.counts.sum()) * self.work.training.epochs * len(self.work.plan.phases)

    def prepare(self) -> None:
        phase = self.schedule[min(self.state.chunks_done, len(self.schedule) - 1)].phase
        if phase != self._prepared_phase:
            self.engine.prepare(phase)
            self._prepared_phase = phase

    def advance(self, until: int, should_pause: Callable[[], bool], progress: StageProgress) -> None:
        """Train towards chunk `until`. On return, or on `ClusterError`, nothing is at work and `state` is exact."""
        state, training = self.state, self.work.training
        phase, in_phase = divmod(state.chunks_done, self.schedule.chunks_a_phase)
        until = min(until, (phase + 1) * self.schedule.chunks_a_phase)
        self.prepare()
        if in_phase == 0:
            for source, words in self.work.plan.phases[phase].handovers:
                state.weights[words.name][:] = source.pieces.sums(state.weights[source.name])
        started = time.perf_counter() - state.seconds
        tokens = sum(tally.tokens for tally in state.epochs)
        for tallies in self.engine.train(range(state.chunks_done, until), should_pause):
            for tally in tallies:
                state.record(state.chunks_done // self.schedule.chunks_an_epoch, tally)
                tokens += tally.tokens
            state.seconds = time.perf_counter() - started
            self._recent.extend(tallies)
            recent = reduce(Tally.plus, self._recent)
            if not recent.loss <= DIVERGED_LOSS * max(recent.decisions, FEWEST_WATCHED_DECISIONS):
                raise diverged(training, f"the loss reached {recent.mean_loss:.3g}")
            progress.advance_to(tokens, loss=recent.mean_loss, rate=self.schedule.rate_of(state.chunks_done - 1))


def diverged(training: Training, sign: str) -> SemsimError:
    return SemsimError(f"training diverged: {sign}. Lower training.rate, which is {training.first_rate:g}.")
