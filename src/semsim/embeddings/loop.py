"""Runs a schedule's chunks on several threads, and pauses whenever the weights must hold still."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import reduce

import attrs

from semsim.context import StageProgress
from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.checkpoints import TrainingState
from semsim.embeddings.plan import Plan
from semsim.embeddings.schedule import Chunk, Schedule, Tally
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.errors import SemsimError

ChunkTrainer = Callable[[Chunk], Tally]

WATCHED_CHUNKS = 16
DIVERGED_LOSS = 1.5 * math.log(2)
"""For one binary decision. Untrained tables lose ln 2."""
FEWEST_WATCHED_DECISIONS = 1000
LARGE_CORPUS_TOKENS = 1 << 25


@attrs.define
class TrainingLoop:
    plan: Plan
    corpus: EncodedCorpus
    vocabulary: Vocabulary
    training: Training
    state: TrainingState
    schedule: Schedule = attrs.field(init=False)
    _trainers: dict[int, list[ChunkTrainer]] = attrs.field(factory=dict, init=False)
    _recent: deque[Tally] = attrs.field(factory=lambda: deque(maxlen=WATCHED_CHUNKS), init=False)

    def __attrs_post_init__(self) -> None:
        self.schedule = Schedule(len(self.corpus.tokens), len(self.plan.phases), self.training)

    @property
    def total_tokens(self) -> int:
        return int(self.vocabulary.counts.sum()) * self.training.epochs * len(self.plan.phases)

    def prepare(self) -> list[ChunkTrainer]:
        """The trainers of the current phase, compiled and ready for threads."""
        chunk = self.schedule[min(self.state.chunks_done, len(self.schedule) - 1)]
        if chunk.phase not in self._trainers:
            arguments = self.state.weights, self.corpus, self.vocabulary, self.training
            trainers = [self.training.trainer.prepare(step, *arguments) for step in self.plan.phases[chunk.phase].steps]
            for trainer in trainers:
                trainer(attrs.evolve(chunk, slices=chunk.slices[:4], rate=0.0))
            self._trainers = {chunk.phase: trainers}
        return self._trainers[chunk.phase]

    def advance(self, until: int, should_pause: Callable[[], bool], progress: StageProgress) -> None:
        """Train towards chunk `until`. On return no thread is at work, and `state` is exact."""
        phase, in_phase = divmod(self.state.chunks_done, self.schedule.chunks_a_phase)
        until = min(until, (phase + 1) * self.schedule.chunks_a_phase)
        trainers = self.prepare()
        if in_phase == 0:
            for source, words in self.plan.phases[phase].handovers:
                self.state.weights[words.name][:] = source.pieces.sums(self.state.weights[source.name])
        started, tokens = time.perf_counter(), sum(tally.tokens for tally in self.state.epochs)
        for chunk, tally in self._train(range(self.state.chunks_done, until), trainers, should_pause):
            self.state.record(chunk.phase * self.training.epochs + chunk.epoch, tally)
            self._recent.append(tally)
            recent = reduce(Tally.plus, self._recent)
            self._check_divergence(recent)
            tokens += tally.tokens
            progress.advance_to(tokens, loss=recent.mean_loss, rate=chunk.rate)
            if len(self.corpus.tokens) > LARGE_CORPUS_TOKENS:
                self.corpus.release_pages()
        self.state.seconds += time.perf_counter() - started

    def _train(
        self, numbers: range, trainers: Sequence[ChunkTrainer], should_pause: Callable[[], bool]
    ) -> Iterator[tuple[Chunk, Tally]]:
        def train(chunk: Chunk) -> tuple[Chunk, Tally]:
            tallies = [trainer(chunk) for trainer in trainers]
            return chunk, reduce(Tally.plus, tallies)._replace(tokens=tallies[0].tokens)

        threads = self.training.thread_count
        queued: deque[Future[tuple[Chunk, Tally]]] = deque()
        with ThreadPoolExecutor(threads) as pool:
            for number in numbers:
                queued.append(pool.submit(train, self.schedule[number]))
                if len(queued) > 2 * threads:
                    yield queued.popleft().result()
                if should_pause():
                    break
            # Chunks start in order, so dropping the last ones leaves no gap.
            while len(queued) > 1 and should_pause() and queued[-1].cancel():
                queued.pop()
            for future in queued:
                yield future.result()

    def _check_divergence(self, recent: Tally) -> None:
        if not recent.loss <= DIVERGED_LOSS * max(recent.decisions, FEWEST_WATCHED_DECISIONS):
            raise diverged(self.training, f"the loss reached {recent.mean_loss:.3g}")


def diverged(training: Training, sign: str) -> SemsimError:
    return SemsimError(f"training diverged: {sign}. Lower training.rate, which is {training.first_rate:g}.")
