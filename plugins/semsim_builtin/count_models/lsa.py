from typing import TYPE_CHECKING, Literal

import attrs
import numpy as np

from semsim.corpus.encoded import EncodedCorpus
from semsim.counts.contexts import Documents
from semsim.counts.matrix import Counts, Size
from semsim.counts.settings import Counting
from semsim.errors import SemsimError
from semsim.options import option
from semsim_builtin.count_models.cells import row_sums, scale_rows
from semsim_builtin.count_models.svd import Decomposition

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LONGEST_MEAN_DOCUMENT = 100_000
"""In tokens. Each file ends a document, and files longer than a book are collections."""


@attrs.frozen
class Lsa(Decomposition):
    """Latent semantic analysis (Deerwester et al. 1990): the truncated SVD of words' counts in documents."""

    weighting: Literal["log-entropy", "tf-idf", "none"] = option("log-entropy", "what the counts become first")
    documents: Literal["auto", "marked", "lines"] = option("auto", "auto takes lines where the corpus marks too few")

    def contexts(self, corpus: EncodedCorpus, dim: int, settings: Counting) -> Documents:
        found = Documents.of(corpus, by_line=self.documents == "lines")
        if self.documents == "auto" and len(found) <= max(dim, corpus.token_count / LONGEST_MEAN_DOCUMENT):
            found = Documents.of(corpus, by_line=True)
        if len(found) < 2:
            raise SemsimError(
                "lsa needs several documents, and the corpus is one. End each with an empty line, or give a paragraph "
                "a line with `documents: auto` and a tokenizer that keeps lines apart, such as `partial`."
            )
        return found

    def memory(self, size: Size, dim: int) -> float:
        return 20 * size.cells + 300 * size.contexts + 16 * size.words * dim

    def weigh(self, counts: Counts) -> "csr_array":
        matrix, documents = counts.matrix(), counts.size.contexts
        if self.weighting == "tf-idf":
            scale_rows(matrix, np.log(documents / np.diff(matrix.indptr)))
        elif self.weighting == "log-entropy":  # Dumais 1991
            totals = row_sums(matrix)
            entropies = np.log(totals) - row_sums(matrix, matrix.data * np.log(matrix.data)) / totals
            np.log1p(matrix.data, out=matrix.data)
            scale_rows(matrix, (1 - entropies / np.log(documents)).round(5))  # an even spread weighs exactly nothing
        return matrix
