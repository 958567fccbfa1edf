from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Literal

import attrs

from semsim.context import Context
from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.engines import ClusterTrainer, Engine, Work
from semsim.embeddings.plan import Plan, Step, Weights
from semsim.embeddings.schedule import Chunk, Tally
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.options import choice, option
from semsim.protocols import Trainer

Merge = Literal["agreement", "mean"]

MOST_ROUNDS_A_WORKER = 4
MOST_CHUNKS_A_WORKER = 2000
FIRST_ROUND_SHARE = 0.25
"""Of a full round. The first rounds are short, because the tables change fastest then."""


@attrs.frozen
class Parallel(ClusterTrainer):
    """Shares training among a cluster's workers. `--cluster` uses it unasked; name it to change its options."""

    trainer: Trainer = choice("sgd", "what each worker trains with, and what trains when there is no cluster")
    rounds: int | Literal["auto"] = option("auto", "exchanges in a phase; more is slower and more exact", at_least=1)
    merge: Merge = option("agreement", "how the workers' changes to one row are put together")

    def check(self, plan: Plan, training: Training) -> None:
        self.trainer.check(plan, training)

    def prepare(
        self, step: Step, weights: Weights, corpus: EncodedCorpus, vocabulary: Vocabulary, training: Training
    ) -> Callable[[Chunk], Tally]:
        return self.trainer.prepare(step, weights, corpus, vocabulary, training)

    def engine(self, work: Work, weights: Weights, context: Context) -> AbstractContextManager[Engine]:
        from semsim_builtin.trainers.parallel.rounds import Rounds  # imports Dask and numba

        return Rounds(self, work, weights, context)

    def round_size(self, done: int, total: int, workers: int) -> int:
        """The chunks in the round that starts after `done` of a phase's `total`."""
        rounds = workers * min(workers, MOST_ROUNDS_A_WORKER) if self.rounds == "auto" else self.rounds
        full = min(total / rounds, MOST_CHUNKS_A_WORKER * workers)
        return workers * max(round(min(full, FIRST_ROUND_SHARE * (full + done)) / workers), 1)
