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


@attrs.frozen
class Glove(CountModel):
    """GloVe (Pennington, Socher and Manning 2014): vectors whose products fit the logarithms of the counts.

    It minimises Σ f(X) (w·c + b + b' - ln X)², where f(X) = min(1, X / `x_max`) ** `alpha`. A word's vector is w + c.
    """

    epochs: int = option(20, "passes over the counts", at_least=1, at_most=1_000_000)
    rate: float = option(0.05, "AdaGrad's first rate", above=0)
    x_max: float = option(100.0, "the count from which a cell has its full weight", above=0)
    alpha: float = option(0.75, "how fast the weight grows with the count", at_least=0, at_most=10)
    weighting: Weighting = option("harmonic", "how a pair counts at a distance")
    least_weight: float = option(
        0.25, "lighter cells are sampled, and then weigh this much; 0 takes all", at_least=0, at_most=1
    )
    standardize: bool = option(True, "give each column a mean of 0 and a deviation of 1")

    def vectors(self, counts: Counts, dim: int, settings: Counting, progress: StageProgress) -> NDArray[np.float32]:
        from semsim_builtin.count_models.regression import Regression  # imports numba

        matrix = counts.symmetric(self.weighting)
        np.log(matrix.data, out=matrix.data)
        weights = np.minimum(matrix.data - np.float32(np.log(self.x_max)), 0)
        np.exp(np.multiply(weights, self.alpha, out=weights), out=weights)
        regression = Regression.start(matrix, weights, dim, settings.seed)
        worst_untrained = 1 + max(matrix.data.max(), -matrix.data.min()) ** 2
        for epoch in range(1, self.epochs + 1):
            loss = regression.run_epoch(self.rate, self.least_weight, settings.thread_count)
            if not loss <= worst_untrained:
                raise SemsimError(f"glove diverged. Lower its rate, which is {self.rate:g}.")
            progress.advance_to(epoch / self.epochs, loss=loss)
            progress.summary = f"loss {loss:.4f}"
        vectors, is_counted = regression.vectors.sum(axis=0), np.diff(matrix.indptr) > 0
        del matrix, weights, regression
        if self.standardize:
            vectors -= vectors[is_counted].mean(axis=0)
            vectors /= vectors[is_counted].std(axis=0)
        vectors[~is_counted] = 0
        return vectors
