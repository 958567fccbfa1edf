"""Word classes by word2vec's k-means: centroids have length 1, and a word joins the one with the best dot product."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from semsim.errors import OptionError
from semsim.queries.lookup import lengths, unit
from semsim.queries.precision import Matrix, reciprocal, row_blocks

SCORES_AT_ONCE = 1 << 21


def word_classes(vectors: Matrix, count: int, iterations: int, seed: int) -> NDArray[np.intp]:
    words = len(vectors)
    if not 1 <= count <= words:
        raise OptionError(f"the number of classes must be between 1 and the {words:,} words, not {count:,}")
    classes = np.random.default_rng(seed).permutation(words) % count
    inverse_lengths = reciprocal(lengths(vectors))
    for _ in range(iterations):
        members = csc_array((np.ones(words, np.float32), classes, np.arange(words + 1)), shape=(count, words))
        nearest, products = _nearest(vectors, unit(members @ vectors))
        _fill_empty(nearest, products * inverse_lengths, count)
        if (nearest == classes).all():
            break
        classes = nearest
    return classes


def _nearest(vectors: Matrix, centroids: Matrix) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    nearest, products = np.empty(len(vectors), np.intp), np.empty(len(vectors), np.float32)
    for rows in row_blocks(len(vectors), SCORES_AT_ONCE // len(centroids) + 1):
        scores = vectors[rows] @ centroids.T
        nearest[rows] = scores.argmax(axis=1)
        products[rows] = scores[np.arange(len(scores)), nearest[rows]]
    return nearest, products


def _fill_empty(classes: NDArray[np.intp], cosines: NDArray[np.float32], count: int) -> None:
    """word2vec lets a class die. Here it starts again from the word that fits its own class worst."""
    sizes = np.bincount(classes, minlength=count)
    if sizes.all():
        return
    movable = (word for word in np.argsort(cosines, kind="stable") if sizes[classes[word]] > 1)
    for empty, word in zip(np.flatnonzero(sizes == 0), movable, strict=False):
        sizes[classes[word]] -= 1
        classes[word] = empty
