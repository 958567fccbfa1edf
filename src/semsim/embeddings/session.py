"""One sitting of training: it starts or resumes, checkpoints, measures the learning curve, and stops cleanly."""

import hashlib
import time
from collections.abc import Callable

import attrs
import numpy as np

from semsim.context import Context, StageProgress
from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.checkpoints import CHECKPOINT_FILE, TrainingState
from semsim.embeddings.loop import TrainingLoop, diverged
from semsim.embeddings.plan import Plan, Weights
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.embeddings.warm_start import WarmStart
from semsim.errors import SemsimError
from semsim.interrupts import deferred_interrupts
from semsim.reporting.progress import compact
from semsim.storage import State

Scorer = Callable[[Plan, Weights], dict[str, float]]


@attrs.define
class TrainingSession:
    plan: Plan
    corpus: EncodedCorpus
    vocabulary: Vocabulary
    training: Training
    context: Context
    lineage: Callable[[], State]

    def first_state(self, start: WarmStart | None) -> TrainingState:
        folder = self.context.folder
        if folder and (folder / CHECKPOINT_FILE).is_file():
            return TrainingState.resumed(folder, self._fingerprint())
        state = TrainingState.initial(self.plan, self.training.seed)
        if start:
            with self.context.stage("start from") as progress:
                progress.summary = f"{start.fill(self.plan, state.weights, self.training.loss):,} rows taken over"
        return state

    def train(self, state: TrainingState, scores: Scorer) -> None:
        loop = TrainingLoop(self.plan, self.corpus, self.vocabulary, self.training, state)
        chunks, points = len(loop.schedule), self.training.curve_points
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
                return interrupted() or time.monotonic() >= due

            loop.advance(stop, should_save, progress)
            is_done = state.chunks_done == len(loop.schedule)
            if is_done and not any(epoch.predictions for epoch in state.epochs):
                raise SemsimError(
                    "nothing was trained: no line of the corpus has two vocabulary words left after subsampling. "
                    "Give a sentence or paragraph a line, or set training.sample=0."
                )
            if is_done or should_save():
                self._checkpoint(state)

    def _add_curve_point(self, loop: TrainingLoop, scores: Scorer) -> None:
        state = loop.state
        try:
            scored = scores(self.plan.as_of(loop.schedule[state.chunks_done - 1].phase), state.weights)
        except KeyboardInterrupt:
            self._checkpoint(state)
            raise
        epochs = self.training.epochs * len(self.plan.steps) * state.chunks_done / len(loop.schedule)
        state.curve.append({"epochs": epochs, "seconds": state.seconds, "scores": scored})

    def _checkpoint(self, state: TrainingState) -> None:
        with np.errstate(all="ignore"):
            if not all(np.isfinite(np.vdot(values, values)) for values in state.weights.values()):
                raise diverged(self.training, "the vectors are no longer finite")
        if self.context.folder:
            state.save(self.context.folder, {"fingerprint": self._fingerprint(), "lineage": self.lineage()})

    def _fingerprint(self) -> str:
        digest = hashlib.sha256(self.corpus.key.encode())
        for array in (self.vocabulary.index_of_id, *(table.pieces.ids for table in self.plan.tables)):
            digest.update(array.data)
        return digest.hexdigest()
