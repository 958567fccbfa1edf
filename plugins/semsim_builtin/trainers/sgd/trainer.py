from collections.abc import Callable

import attrs

from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.plan import Plan, Step, Weights, Windows
from semsim.embeddings.schedule import Chunk, Tally
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.errors import SemsimError
from semsim.options import option
from semsim.protocols import Trainer


@attrs.frozen
class Sgd(Trainer):
    """Lock-free stochastic gradient descent on the processor's vector units."""

    variety: float = option(3.0, "x")
    group: int = 16
    share: int = 6
    damp: float = 12

    def check(self, plan: Plan, training: Training) -> None:
        for step in plan.steps:
            if type(step.examples) is not Windows:
                raise SemsimError(f"the sgd trainer cannot draw examples from {type(step.examples).__name__}")
            if not step.outputs or any(table.width != step.width for table in step.outputs):
                raise SemsimError("a step needs output tables as wide as its hidden vector")

    def prepare(
        self, step: Step, weights: Weights, corpus: EncodedCorpus, vocabulary: Vocabulary, training: Training
    ) -> Callable[[Chunk], Tally]:
        from semsim_builtin.trainers.sgd.binding import BoundStep  # imports numba

        return BoundStep(step, weights, corpus, vocabulary, training, self)
