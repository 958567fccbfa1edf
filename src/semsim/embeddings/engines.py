"""What trains a schedule's chunks: this machine's threads, or a trainer that shares them among machines."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, reduce

import attrs

from semsim.context import Context
from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.plan import Plan, Weights
from semsim.embeddings.schedule import Chunk, Schedule, Tally
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.protocols import Trainer
from semsim.recipes.building import build, describe

DEFAULT_CLUSTER_TRAINER = "parallel"
LARGE_CORPUS_TOKENS = 1 << 25


@attrs.frozen(eq=False, slots=False)
class Work:
    """All that training reads and never changes."""

    plan: Plan
    corpus: EncodedCorpus
    vocabulary: Vocabulary
    training: Training

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule(len(self.corpus.tokens), len(self.plan.phases), self.training)


class Engine(ABC):
    @abstractmethod
    def prepare(self, phase: int) -> None:
        """Get ready for the chunks of `phase`. The weights may still change before the first of them."""

    @abstractmethod
    def train(self, numbers: range, should_pause: Callable[[], bool]) -> Iterator[Sequence[Tally]]:
        """Train these chunks, or the first ones if told to pause, and yield their tallies in order, a few at a time.

        Once it ends or raises `ClusterError`, the weights hold exactly the chunks that it has yielded.
        """


class ClusterTrainer(Trainer):
    """A trainer that can use a cluster. It takes the trainer for each worker as its first option."""

    @abstractmethod
    def engine(self, work: Work, weights: Weights, context: Context) -> AbstractContextManager[Engine]:
        """Asked for only if `context` has a cluster."""


def engine_for(work: Work, weights: Weights, context: Context) -> AbstractContextManager[Engine]:
    if not context.cluster:
        return nullcontext(Threads(work, weights))
    trainer = work.training.trainer
    if not isinstance(trainer, ClusterTrainer):
        recipe = {DEFAULT_CLUSTER_TRAINER: {"trainer": describe(trainer, context.registry)}}
        trainer = build(Trainer, recipe, context.registry)
    assert isinstance(trainer, ClusterTrainer)
    return trainer.engine(work, weights, context)


@attrs.define
class Threads(Engine):
    work: Work
    weights: Weights
    _trainers: list[Callable[[Chunk], Tally]] = attrs.field(factory=list, init=False)

    def prepare(self, phase: int) -> None:
        work, training = self.work, self.work.training
        arguments = self.weights, work.corpus, work.vocabulary, training
        self._trainers = [training.trainer.prepare(step, *arguments) for step in work.plan.phases[phase].steps]
        chunk = work.schedule[phase * work.schedule.chunks_a_phase]
        self._train(attrs.evolve(chunk, slices=chunk.slices[:4], rate=0.0))  # compiles, before threads race to

    def train(self, numbers: range, should_pause: Callable[[], bool]) -> Iterator[Sequence[Tally]]:
        threads = self.work.training.thread_count
        queued: deque[Future[Tally]] = deque()
        with ThreadPoolExecutor(threads) as pool:
            for number in numbers:
                queued.append(pool.submit(self._train, self.work.schedule[number]))
                if len(queued) > 2 * threads:
                    yield [queued.popleft().result()]
                if len(self.work.corpus.tokens) > LARGE_CORPUS_TOKENS:
                    self.work.corpus.release_pages()
                if should_pause():
                    break
            # Chunks start in order, so dropping the last ones leaves no gap.
            while len(queued) > 1 and should_pause() and queued[-1].cancel():
                queued.pop()
            for future in queued:
                yield [future.result()]

    def _train(self, chunk: Chunk) -> Tally:
        tallies = [trainer(chunk) for trainer in self._trainers]
        return reduce(Tally.plus, tallies)._replace(tokens=tallies[0].tokens)
