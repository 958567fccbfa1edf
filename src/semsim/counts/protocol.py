"""The base class of count models."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from semsim.context import StageProgress
from semsim.corpus.encoded import EncodedCorpus
from semsim.counts.contexts import CountedContexts, PrecedingWords
from semsim.counts.matrix import Counts, Size
from semsim.counts.settings import Counting
from semsim.options import Pluggable


class CountModel(Pluggable):
    """Turns the counts of words in their contexts into vectors."""

    kind = "count_model"

    def contexts(self, corpus: EncodedCorpus, dim: int, settings: Counting) -> CountedContexts:
        """What is counted. Models that ask for equal contexts share one pass."""
        return PrecedingWords(settings.window)

    def memory(self, size: Size, dim: int) -> float:
        """The bytes that `vectors` needs at its peak. A run is refused if they are not free."""
        return 36 * size.cells + 16 * size.words * dim

    @abstractmethod
    def vectors(self, counts: Counts, dim: int, settings: Counting, progress: StageProgress) -> NDArray[np.float32]:
        """A row for each word, with at most `dim` columns. `progress` runs from 0 to 1."""
