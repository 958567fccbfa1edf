"""What a word learns from. An architecture plans for windows, and other contexts rewrite its plan."""

from abc import abstractmethod
from collections.abc import Callable

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.context import Context
from semsim.corpus.encoded import EncodedCorpus
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.plan import Plan
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.options import Pluggable


@attrs.frozen(eq=False)
class Material:
    """A corpus that has been read, and how to train on it."""

    corpus: EncodedCorpus
    arrange: Callable[[Plan, Vocabulary], Plan]
    """From the architecture's plan to the one that is trained."""
    trainable: NDArray[np.bool_] | None = None
    """Which of the corpus's words have any context. The others get no vector."""


class Contexts(Pluggable):
    kind = "context"

    def outline(self, plan: Plan, text: TokenizedInput, training: Training) -> Plan:
        """Tables like those that will be trained, for estimates. It is asked before any work, with no words.

        Raise `OptionError` here for a plan or a setting that does not fit.
        """
        return plan

    @abstractmethod
    def read(self, text: TokenizedInput, training: Training, context: Context, *, fit: bool) -> Material:
        """`fit` is for `text.prepare_corpus`."""
