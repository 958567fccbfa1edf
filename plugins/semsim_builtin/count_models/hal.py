import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.context import StageProgress
from semsim.counts.contexts import Weighting
from semsim.counts.matrix import Counts, Size
from semsim.counts.protocol import CountModel
from semsim.counts.settings import Counting
from semsim.options import option
from semsim.queries.lookup import unit


@attrs.frozen
class Hal(CountModel):
    """Hyperspace Analogue to Language (Lund and Burgess 1996): the raw counts of the words before and after.

    The `dim` columns that vary most are kept, and each vector is scaled to unit length.
    """

    weighting: Weighting = option("linear", "how a pair counts at a distance")

    def memory(self, size: Size, dim: int) -> float:
        return 24 * size.cells + 12 * size.words * dim

    def vectors(self, counts: Counts, dim: int, settings: Counting, progress: StageProgress) -> NDArray[np.float32]:
        before, words = counts.matrix(self.weighting), counts.size.words
        squares = before.copy()
        squares.data **= 2
        mean = np.full(words, 1 / words)
        variances = np.concatenate([mean @ squares - (mean @ before) ** 2, squares @ mean - (before @ mean) ** 2])
        del squares
        kept = np.argsort(-variances, kind="stable")[:dim]
        halves = before[:, kept[kept < words]], before[kept[kept >= words] - words].T
        return unit(np.hstack([half.toarray() for half in halves]))
