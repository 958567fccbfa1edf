"""Both losses as one thing: to predict a word is to answer yes or no on a few output rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import kernel
from semsim.embeddings.pieces import Pieces
from semsim_builtin.trainers.sgd.ragged import Ragged, interleave, take_rows

Array = NDArray[Any]


def answers_of(outputs: Sequence[Pieces], word_counts: Array, *, hierarchical: bool) -> Ragged:
    """For each word, its codes: twice an output row, plus 1 for yes. Rows are numbered on through the tables."""
    tables, first_row = [], 0
    for pieces in outputs:
        starts, codes = pieces.starts, 2 * pieces.ids + 1
        if hierarchical:
            path_starts, codes = take_rows(huffman_paths(pieces.counts(word_counts)), pieces.ids, 1)
            starts = path_starts[pieces.starts]
        tables.append(Ragged(starts, codes + 2 * first_row))
        first_row += len(pieces)
    starts, codes = interleave(tables)
    return Ragged(starts[:: len(tables)].copy(), codes)


def huffman_paths(counts: Array) -> Ragged:
    """For each leaf, the inner nodes from the root down, with the branch taken as the answer."""
    order = np.argsort(counts, kind="stable")
    return _paths(_huffman_parents(np.maximum(counts, 1), order))


@kernel
def _huffman_parents(counts: Array, order: Array) -> Array:
    """For the leaves and then the inner nodes, the code of the parent, or -1. The root is inner node 0."""
    leaves = len(counts)
    parents = np.full(max(2 * leaves - 1, 0), -1, np.int32)
    inner_counts = np.zeros(leaves, np.float64)
    next_leaf, next_inner = 0, leaves - 2
    for inner in range(leaves - 2, -1, -1):
        for branch in range(2):
            if next_leaf < leaves and (next_inner == inner or counts[order[next_leaf]] < inner_counts[next_inner]):
                child, count = order[next_leaf], counts[order[next_leaf]]
                next_leaf += 1
            else:
                child, count = leaves + next_inner, inner_counts[next_inner]
                next_inner -= 1
            parents[child] = 2 * inner + branch
            inner_counts[inner] += count
    return parents


@kernel
def _paths(parents: Array) -> Ragged:
    leaves = (len(parents) + 1) // 2
    starts = np.zeros(leaves + 1, np.int64)
    for leaf in range(leaves):
        starts[leaf + 1], code = starts[leaf], parents[leaf]
        while code >= 0:
            starts[leaf + 1] += 1
            code = parents[leaves + code // 2]
    codes = np.empty(starts[-1], np.int32)
    for leaf in range(leaves):
        code = parents[leaf]
        for at in range(starts[leaf + 1] - 1, starts[leaf] - 1, -1):
            codes[at] = code
            code = parents[leaves + code // 2]
    return Ragged(starts, codes)
