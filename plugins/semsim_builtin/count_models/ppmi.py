from typing import TYPE_CHECKING

import attrs
import numpy as np

from semsim.counts.contexts import Weighting
from semsim.counts.matrix import Counts
from semsim.options import option
from semsim_builtin.count_models.cells import row_sums, scale_columns, scale_rows
from semsim_builtin.count_models.svd import Decomposition

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@attrs.frozen
class PpmiSvd(Decomposition):
    """The truncated SVD of positive pointwise mutual information (Levy, Goldberg and Dagan 2015)."""

    singular_power: float = option(0.5, "the singular values scale the columns to this power", at_least=0, at_most=2)
    weighting: Weighting = option("linear", "how a pair counts at a distance")
    smoothing: float = option(0.75, "contexts' counts are raised to this power", at_least=0, at_most=1)
    shift: float = option(1.0, "its logarithm is taken off the PMI, as that many negatives do", above=0)

    def weigh(self, counts: Counts) -> "csr_array":
        """max(0, ln(P(context | word) / P(context) / shift))"""
        matrix = counts.symmetric(self.weighting)
        totals = row_sums(matrix)
        smoothed = totals**self.smoothing
        with np.errstate(divide="ignore"):  # a word with no counts has no cells either
            scale_rows(matrix, 1 / totals)
            scale_columns(matrix, smoothed.sum() / smoothed / self.shift)
        np.log(matrix.data.clip(min=1, out=matrix.data), out=matrix.data)
        matrix.eliminate_zeros()
        return matrix
