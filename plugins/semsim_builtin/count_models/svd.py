"""What the models that end in a truncated singular value decomposition share."""

from abc import abstractmethod
from typing import TYPE_CHECKING

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.context import StageProgress
from semsim.counts.matrix import Counts
from semsim.counts.protocol import CountModel
from semsim.counts.settings import Counting
from semsim.options import option

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix = NDArray[np.float32]

SPARE_COLUMNS = 16
ROUNDING = 1e-6
"""Eigenvalues below this share of the largest are the noise of single precision."""


@attrs.frozen
class Decomposition(CountModel):
    """With the weighted counts A ≈ U Σ Vᵀ, the vectors are U Σ ** `singular_power`."""

    singular_power: float = option(1.0, "the singular values scale the columns to this power", at_least=0, at_most=2)
    iterations: int = option(3, "more of them come closer to the exact decomposition", at_least=1, at_most=1000)

    @abstractmethod
    def weigh(self, counts: Counts) -> "csr_array": ...

    def vectors(self, counts: Counts, dim: int, settings: Counting, progress: StageProgress) -> Matrix:
        """Subspace iteration on A Aᵀ, with Nyström's estimate at each step (Halko, Martinsson and Tropp 2011)."""
        from semsim_builtin.count_models.products import PANEL, GramMatrix  # imports numba

        gram = GramMatrix(self.weigh(counts), settings.thread_count)
        panels = -(-(dim + SPARE_COLUMNS) // PANEL)
        basis = _random_basis(counts.size.words, panels * PANEL, settings.seed)
        for done in range(1, self.iterations + 1):
            image = gram.times(basis)
            basis, _ = _whitened(image, basis.T @ image)
            del image
            basis, singular_values = _whitened(basis, basis.T @ basis)
            progress.advance_to(done / self.iterations)
        return basis[:, :dim] * singular_values[:dim] ** self.singular_power


def _random_basis(words: int, width: int, seed: int) -> Matrix:
    """Each word is in one column, with a random sign, so the columns are orthogonal as they are."""
    random = np.random.default_rng(seed)
    basis = np.zeros((words, min(width, words)), np.float32)
    basis[random.permutation(words), np.arange(words) % width] = random.choice([-1, 1], words)
    return basis


def _whitened(vectors: Matrix, products: Matrix) -> tuple[Matrix, Matrix]:
    """With `products` = E Λ Eᵀ and the largest of Λ first: `vectors` E / √Λ, and √Λ."""
    values, axes = np.linalg.eigh(products.astype(np.float64))
    kept = np.flatnonzero(values > ROUNDING * values.max(initial=0))[::-1]
    roots = np.sqrt(values[kept])
    return vectors @ (axes[:, kept] / roots).astype(np.float32), roots.astype(np.float32)
