"""Classes of nouns from the corpus itself: k-means on the words that stand next to them."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans, vq
from scipy.sparse.linalg import svds

from semsim_builtin.miners.arrays import Numbers, counted, positive_pmi

FEWEST_USES = 5
MOST_NOUNS = 30_000
DIM = 50


def word_classes(lemmas: Numbers, is_noun: NDArray[np.bool_], most: int) -> Numbers:
    """For each lemma, its class, or -1 if it is too rare as a noun. Few nouns are each a class of their own."""
    places, size = np.flatnonzero(is_noun), int(lemmas.max()) + 1
    uses = np.bincount(lemmas[places], minlength=size)
    nouns = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses >= FEWEST_USES), MOST_NOUNS)]
    classes = np.full(size, -1, np.int32)
    if len(nouns) <= most:
        classes[nouns] = np.arange(len(nouns))
        return classes
    neighbours = np.r_[lemmas[places - 1], size + lemmas[places + 1]]
    weights = positive_pmi(counted(np.tile(lemmas[places], 2), neighbours))[nouns].astype(np.float32)
    rng = np.random.default_rng(0)
    left, values, _ = svds(weights, min(DIM, len(nouns) - 1), tol=1e-3, v0=rng.random(len(nouns), np.float32))
    vectors = left * np.sqrt(values)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    centres, _ = kmeans(vectors, rng.choice(vectors, most, replace=False), thresh=1e-3)
    classes[nouns] = vq(vectors, centres)[0]
    return classes
