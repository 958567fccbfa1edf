"""Puts the n-grams of a trained model, which are listed by name, into fastText's hashed buckets."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from semsim.embeddings.subwords import PieceSum, PieceTable
from semsim.errors import SemsimError
from semsim.model import Model
from semsim_builtin.decomposers.ngram import Ngrams
from semsim_builtin.formats.fasttext.buckets import HashedNgrams, hashes_of

BUCKETS_PER_NGRAM = 500
USUAL_BUCKETS = 2_000_000
COUNTS_TRIED = 32
SAMPLED_WORDS = 50_000


def hashed_ngrams(model: Model, most_buckets: int | None) -> HashedNgrams:
    """Buckets that no known n-gram hashes to are zero, so that an unknown n-gram adds nothing, as in semsim."""
    if isinstance(model.composer, HashedNgrams):
        if most_buckets:
            raise SemsimError("the n-grams of this model are hashed already, so their buckets cannot change")
        return model.composer
    tables = _ngram_tables(model)
    sizes = [size for table in tables for size in _sizes(table)]
    shortest, longest = min(sizes), max(sizes)
    names = list(dict.fromkeys(name for table in tables for name in table.rows if len(name) >= shortest))
    hashes = hashes_of(names)
    # Unseen words are like rare ones, so those say how likely each n-gram is to be asked for.
    rare_words = model.index_to_key[-SAMPLED_WORDS:]
    uses = Counter(
        piece for table in tables for word in rare_words for piece in table.decomposer.component.pieces(word)
    )
    weights = np.array([uses[name] + 1 for name in names], np.float64)
    most_buckets = most_buckets or max(min(BUCKETS_PER_NGRAM * len(names), USUAL_BUCKETS), 4 * len(names), 1)
    counts = range(most_buckets, max(most_buckets - COUNTS_TRIED, 0), -1)
    count = min(counts, key=lambda count: (weights * (1 - _shares(hashes % count, weights))).sum())
    shares = _shares(hashes % count, weights)
    if shared := int((shares < 1).sum()):
        logging.getLogger("semsim").warning(
            "%s",
            f"{shared:,} of {len(names):,} n-grams share a bucket in fastText's table of {count:,}, so some unseen"
            " words will differ a little. Known words are unchanged.",
        )
    # fastText takes the mean where semsim takes the sum. That keeps the direction, and this the usual length.
    lengths = np.array([len(word) + 2 for word in rare_words])
    usual_count = max(sum(np.maximum(lengths - size + 1, 0).mean() for size in range(shortest, longest + 1)), 1)
    buckets = np.zeros((count, model.vector_size), np.float32)
    _add_tables(buckets, tables, names, hashes % count, (shares * usual_count).astype(np.float32))
    return HashedNgrams(buckets, shortest, longest)


def _ngram_tables(model: Model) -> Sequence[PieceTable]:
    if model.composer is None:
        raise SemsimError("fastText's .bin is for models with n-grams, and this one has none. Use word2vec-text.")
    if not isinstance(model.composer, PieceSum):
        raise SemsimError(
            "fastText's .bin needs unseen words to be plain sums of n-grams, which a combination's are not. "
            "Use word2vec-text for the known words, or export one of the run's parts."
        )
    return model.composer.tables


def _sizes(table: PieceTable) -> tuple[int, int]:
    cutter = table.decomposer.component
    if type(cutter) is not Ngrams or not cutter.bounded or cutter.size < 2:
        raise SemsimError(
            f"fastText cuts <word> into n-grams of 2 characters or more, so it cannot express the input"
            f" {table.decomposer.state['recipe']}. Use word2vec-text for the known words."
        )
    return cutter.size, cutter.max_size or cutter.size


def _shares(buckets: NDArray[np.uint32], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each n-gram's part in its bucket. The weighted mean is the bucket's value with the least squared error."""
    _, groups = np.unique(buckets, return_inverse=True)
    return weights / np.bincount(groups, weights)[groups]


def _add_tables(
    buckets: NDArray[np.float32],
    tables: Sequence[PieceTable],
    names: Sequence[str],
    places: NDArray[np.uint32],
    factors: NDArray[np.float32],
) -> None:
    for table in tables:
        columns = buckets[:, table.column : table.column + table.vectors.shape[1]]
        for name, place, factor in zip(names, places, factors, strict=True):
            if name in table.rows:
                columns[place] += factor * table.vectors[table.rows[name]]
