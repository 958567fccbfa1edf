from collections.abc import Callable
from typing import Literal

import attrs

from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.examples import Windows
from semsim.embeddings.plan import Plan, Step, Weights
from semsim.embeddings.schedule import Chunk, Tally
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.errors import SemsimError
from semsim.options import option
from semsim.protocols import Trainer

DEFAULT_FULL_STEPS = {"skipgram": 6, "cbow": 4}
OBJECTIVES = {"weighted": "cbow", "joined": "cbow", "predicted": "skipgram"}


@attrs.frozen
class Sgd(Trainer):
    """Lock-free stochastic gradient descent on the processor's vector units."""

    negative_weight: float = option(
        2.0, "how many of skip-gram's negatives one draw stands for; more is faster, noisier", at_least=1, at_most=4
    )
    full_steps: float | Literal["auto"] = option(
        "auto", "a word with more pieces shares this many steps among them; auto is 6, or 4 for CBOW", at_least=1
    )

    def check(self, plan: Plan, training: Training) -> None:
        for step in plan.steps:
            if any(placed.column < 0 or placed.table.width < 1 for placed in step.inputs):
                raise SemsimError("an input table needs at least one column, inside the hidden vector")
            order = step.examples.order if isinstance(step.examples, Windows) else "ignored"
            if order != "ignored" and training.objective != OBJECTIVES[order]:
                raise SemsimError(f"this architecture needs training.objective={OBJECTIVES[order]}")
            places = 2 * training.window
            width = step.width * (places if order in ("joined", "predicted") else 1)
            if not step.outputs or any(table.width != width for table in step.outputs):
                raise SemsimError(f"a step needs output tables as wide as its hidden vector, here {width} columns")
            wanted = (places, step.width) if order == "weighted" else None
            if (step.place_weights and step.place_weights.shape) != wanted:
                raise SemsimError("weighted windows, and no others, need a row of weights for each place")

    def prepare(
        self, step: Step, weights: Weights, corpus: EncodedCorpus, vocabulary: Vocabulary, training: Training
    ) -> Callable[[Chunk], Tally]:
        from semsim_builtin.trainers.sgd.binding import BoundStep  # imports numba

        full_steps = float(DEFAULT_FULL_STEPS[training.objective] if self.full_steps == "auto" else self.full_steps)
        return BoundStep(step, weights, corpus, vocabulary, training, self.negative_weight, full_steps)
