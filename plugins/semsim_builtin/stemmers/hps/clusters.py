"""Stage 1: groups the forms of a word by spelling and context, and cuts each form where its group parts."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semsim.stems import common_prefix_length
from semsim_builtin.stemmers.hps.classifier import SHORTEST_ROOT
from semsim_builtin.stemmers.hps.information import Contexts, Side
from semsim_builtin.stemmers.hps.merging import Candidates, merge_by_context, merge_by_spelling


def find_candidates(words: Sequence[str], threshold: float, max_suffix: int) -> Candidates:
    """The pairs of the sorted `words` whose similarity, common prefix / longer length, reaches `threshold`.

    Each word is compared with the next, the next but one and so on, while the two share enough letters.
    """
    lengths = np.array([len(word) for word in words], np.int64)
    with_next = np.array([*(common_prefix_length(after, word) for word, after in pairwise(words)), 0])

    def are_close(prefix: NDArray[np.int64], length: NDArray[np.int64]) -> NDArray[np.bool_]:
        return (prefix >= SHORTEST_ROOT) & (length - prefix <= max_suffix) & (prefix / length >= threshold)

    first = second = np.flatnonzero(lengths > SHORTEST_ROOT)
    prefix = lengths[first]
    found = [np.empty((3, 0), np.int64)]
    while len(first):
        prefix = np.minimum(prefix, with_next[second])
        first, second, prefix = np.stack([first, second + 1, prefix])[:, are_close(prefix, lengths[first])]
        is_pair = are_close(prefix, np.maximum(lengths[first], lengths[second]))
        found.append(np.stack([first, second, prefix])[:, is_pair])
    pairs = np.concatenate(found, axis=1)
    pairs = pairs[:, np.lexsort((pairs[1], pairs[0]))]
    return Candidates.of(pairs[:2].T, pairs[2] / lengths[pairs[:2]].max(axis=0), len(words))


def cluster(candidates: Candidates, bigrams: csr_array, min_context_count: int) -> NDArray[np.int64]:
    """For each word, the first word of its cluster."""
    contexts = Contexts.of(Side.of(bigrams), Side.of(bigrams.T.tocsr()))
    has_context = contexts.after.totals[:-1] >= min_context_count
    merge_by_context(candidates, contexts, has_context, int(has_context.sum()) // 2)
    merge_by_spelling(candidates, contexts)
    return contexts.leaders[:-1]


def stem_pairs(words: Sequence[str], leaders: NDArray[np.int64]) -> list[tuple[str, str]]:
    """A cluster's stem is its common prefix. Clusters with one stem are pooled, and lone forms dropped."""
    last_words = dict(zip(leaders.tolist(), words, strict=True))  # sorted, so the first and last share the least
    stem_of = {first: last[: common_prefix_length(last, words[first])] for first, last in last_words.items()}
    stems = [stem_of[leader] for leader in leaders.tolist()]
    forms = Counter(stems)
    return [
        (stem, word[len(stem) :])
        for stem, word in zip(stems, words, strict=True)
        if len(stem) >= SHORTEST_ROOT and forms[stem] > 1
    ]
