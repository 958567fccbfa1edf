from typing import TYPE_CHECKING

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.context import StageProgress
from semsim.counts.contexts import Weighting
from semsim.counts.matrix import Counts
from semsim.counts.protocol import CountModel
from semsim.counts.settings import Counting
from semsim.errors import SemsimError
from semsim.options import option
from semsim_builtin.count_models.cells import row_sums, scale_columns, scale_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@attrs.frozen
class Glove(CountModel):
    """GloVe (Pennington, Socher and Manning 2014): vectors whose products fit the logarithms of the counts.

    It minimises Σ f(X) (w·c + b + b' - ln X)², where f(X) = min(1, X / `x_max`) ** `alpha`. A word's vector is w + c.
    Unless `negative` is 0, pairs that never meet are also kept apart, as in Swivel (Shazeer et al. 2016).
    """

    epochs: int = option(10, "passes over the counts", at_least=1, at_most=1_000_000)
    rate: float = option(0.05, "AdaGrad's first rate", above=0)
    x_max: float = option(10.0, "the count from which a cell has its full weight", above=0)
    alpha: float = option(0.75, "how fast the weight grows with the count", at_least=0, at_most=10)
    weighting: Weighting = option("flat", "how a pair counts at a distance")
    sample: float = option(1e-5, "words with a larger share weigh as if thinned; 0 keeps all", at_least=0, at_most=1)
    negative: int = option(
        1, "tries at a pair that never met, for each step; the paper has none", at_least=0, at_most=100
    )
    least_weight: float = option(
        1.0, "lighter cells are drawn by chance, and then weigh this much; 0 takes all", at_least=0, at_most=1
    )

    def vectors(self, counts: Counts, dim: int, settings: Counting, progress: StageProgress) -> NDArray[np.float32]:
        from semsim_builtin.count_models.regression import Regression  # imports numba

        matrix = counts.symmetric(self.weighting)
        weights = self._weights(matrix)
        np.log(matrix.data, out=matrix.data)
        regression = Regression.start(matrix, weights, dim, settings.seed)
        worst_untrained = 1 + np.ptp(matrix.data) ** 2
        for epoch in range(1, self.epochs + 1):
            loss = regression.run_epoch(self.rate, self.least_weight, self.negative, settings.thread_count)
            if not loss <= worst_untrained:
                raise SemsimError(f"glove diverged. Lower its rate, which is {self.rate:g}.")
            progress.advance_to(epoch / self.epochs, loss=loss)
            progress.summary = f"loss {loss:.4f}"
        vectors = regression.vectors.sum(axis=0)
        vectors[np.diff(matrix.indptr) == 0] = 0
        return vectors

    def _weights(self, matrix: "csr_array") -> "csr_array":
        """f of the counts that word2vec's subsampling would leave. In ln X, thinning would only move the biases."""
        weights = type(matrix)((matrix.data / np.float32(self.x_max), matrix.indices, matrix.indptr), matrix.shape)
        if self.sample:
            totals = row_sums(matrix)
            kept = np.sqrt(self.sample / np.maximum(totals / totals.sum(), self.sample))
            scale_rows(weights, kept)
            scale_columns(weights, kept)
        values = weights.data
        values /= min(values.max(), 1)  # a constant changes no optimum, and a tiny corpus still gets its steps
        np.log(values.clip(np.finfo(np.float32).tiny, 1, out=values), out=values)  # far faster than np.power
        np.exp(np.multiply(values, self.alpha, out=values), out=values)
        return weights
