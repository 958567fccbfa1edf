"""One sitting of training: it starts or resumes, checkpoints, measures the learning curve, and stops cleanly."""

import hashlib
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import attrs
import numpy as np

from semsim.context import Context, StageProgress
from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.checkpoints import CHECKPOINT_FILE, TrainingState
from semsim.embeddings.engines import Work, engine_for
from semsim.embeddings.examples import Pairs
from semsim.embeddings.loop import TrainingLoop, diverged
from semsim.embeddings.plan import Plan, Weights
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.embeddings.warm_start import WarmStart
from semsim.errors import SemsimError
from semsim.interrupts import deferred_interrupts
from semsim.reporting.progress import compact
from semsim.storage import State
from semsim.workers import ClusterError

Scorer = Callable[[Plan, Weights], dict[str, float]]


@attrs.define
class TrainingSession:
    plan: Plan
    corpus: EncodedCorpus
    vocabulary: Vocabulary
    training: Training
    context: Context
    lineage: Callable[[], State]
    _writer: ThreadPoolExecutor = attrs.field(factory=lambda: ThreadPoolExecutor(1), init=False)
    _last_write: Future[None] | None = attrs.field(default=None, init=False)

    def first_state(self, start: WarmStart | None) -> TrainingState:
        folder = self.context.folder
        if folder and (folder / CHECKPOINT_FILE).is_file():
            return TrainingState.resumed(folder, self._fingerprint())
        state = TrainingState.initial(self.plan, self.training)
        if start:
            with self.context.stage("start from") as progress:
                progress.summary = f"{start.fill(self.plan, state.weights, self.training.loss):,} rows taken over"
        return state

    @contextmanager
    def trained(self, state: TrainingState, scores: Scorer) -> Iterator[None]:
        """Train, then run a block that reads the final tables. The last checkpoint may be written meanwhile."""
        with self._writer:
            self._train_on_engine(state, scores)
            self.corpus.release_pages()
            if not self._last_write:  # make room for the final vectors
                state.weights = {table.name: state.weights[table.name] for table in self.plan.final_tables}
            yield
        if self._last_write:
            self._last_write.result()

    def _train_on_engine(self, state: TrainingState, scores: Scorer) -> None:
        work, saved = Work(self.plan, self.corpus, self.vocabulary, self.training), state.chunks_done
        try:
            with engine_for(work, state.weights, self.context) as engine:
                self._train(TrainingLoop(work, engine, state), scores)
        except ClusterError:
            if state.chunks_done > saved:
                self._checkpoint(state)
            raise

    def _train(self, loop: TrainingLoop, scores: Scorer) -> None:
        state, chunks, points = loop.state, len(loop.schedule), self.training.curve_points
        stops = sorted({max(1, chunks * point // points) for point in range(1, points + 1)})
        with self.context.stage("set up trainer"):
            loop.prepare()
        with self.context.stage("train", loop.total_tokens, "words") as progress:
            for number, stop in enumerate(stops or [chunks]):
                while state.chunks_done < stop:
                    self._train_a_while(loop, stop, progress)
                if stops and len(state.curve) == number:
                    self._add_curve_point(loop, scores)
            speed = compact(loop.total_tokens / state.seconds)
            progress.summary = f"{speed} words/s, loss {state.epochs[-1].mean_loss:.4f}"

    def _train_a_while(self, loop: TrainingLoop, stop: int, progress: StageProgress) -> None:
        state, due = loop.state, time.monotonic() + 60 * self.training.checkpoint_minutes
        with deferred_interrupts() as interrupted:

            def should_save() -> bool:
                return interrupted() or self.context.is_abandoned() or time.monotonic() >= due

            loop.advance(stop, should_save, progress)
            self.context.stop_if_abandoned()
            is_done = state.chunks_done == len(loop.schedule)
            if is_done and not any(epoch.predictions for epoch in state.epochs):
                raise SemsimError(
                    "nothing was trained: no line of the corpus has two vocabulary words left after subsampling. "
                    "Give a sentence or paragraph a line, or set training.sample=0."
                )
            if is_done or should_save():
                self._checkpoint(state, wait=not is_done)

    def _add_curve_point(self, loop: TrainingLoop, scores: Scorer) -> None:
        state = loop.state
        try:
            scored = scores(self.plan.as_of(loop.schedule[state.chunks_done - 1].phase), state.weights)
        except KeyboardInterrupt:
            self._checkpoint(state)
            raise
        epochs = self.training.epochs * self.plan.passes * state.chunks_done / len(loop.schedule)
        state.curve.append({"epochs": epochs, "seconds": state.seconds, "scores": scored})

    def _checkpoint(self, state: TrainingState, *, wait: bool = True) -> None:
        with np.errstate(all="ignore"):
            if not all(np.isfinite(np.vdot(values, values)) for values in state.weights.values()):
                raise diverged(self.training, "the vectors are no longer finite")
        if not (folder := self.context.folder):
            return
        origin = {"fingerprint": self._fingerprint(), "lineage": self.lineage()}
        # Two files at once take half the time. That must not cost the memory of final vectors or a third file's room.
        if wait or not self.plan.is_one_word_table or (folder / CHECKPOINT_FILE).exists():
            state.save(folder, origin)
        else:
            self._last_write = self._writer.submit(state.save, folder, origin)

    def _fingerprint(self) -> str:
        digest = hashlib.sha256(self.corpus.key.encode())
        for array in (self.vocabulary.index_of_id, *(table.pieces.ids for table in self.plan.tables)):
            digest.update(array.data)
        for step in self.plan.steps:
            if isinstance(step.examples, Pairs):
                digest.update(step.examples.content.tobytes())
        return digest.hexdigest()
