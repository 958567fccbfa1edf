"""How much mutual information between adjacent words is lost when two clusters become one.

With f(x) = x log x, bigram counts c, row sums l, column sums r and total N,

    N I = sum f(c) - sum f(l) - sum f(r) + f(N).

A merge adds up pairs of counts, and each sum changes its term by `pooling`. Losses here are N I, in nats.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semsim.compiling import helper, kernel

Array = NDArray[Any]

NO_WORD = -1


class Side(NamedTuple):
    """Each word's neighbours on one side, as sparse rows."""

    starts: Array
    neighbours: Array
    counts: Array
    totals: Array
    """The sum of a cluster's rows, at its leader."""

    @staticmethod
    def of(rows: csr_array) -> "Side":
        return Side(rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data, rows.sum(axis=1))


class Contexts(NamedTuple):
    """The clusters with their neighbours. A cluster is known by its *leader*, the first of its words."""

    after: Side
    before: Side
    leaders: Array
    next_member: Array
    """Chains a cluster's words, starting at the leader."""
    gathered: Array
    """Scratch space: for each cluster, how often it stands beside each of two others. Zero between uses."""
    met: Array
    """Scratch space: the clusters whose `gathered` is in use."""

    @staticmethod
    def of(after: Side, before: Side) -> "Contexts":
        size = len(after.totals)
        return Contexts(
            after, before, np.arange(size), np.full(size, NO_WORD), np.zeros((size, 2)), np.empty(size, np.int64)
        )


@helper
def pooling(one: float, other: float) -> float:
    """f(one + other) - f(one) - f(other)"""
    if one == 0 or other == 0:
        return 0.0
    return one * math.log1p(other / one) + other * math.log1p(one / other)


@kernel
def gather(contexts: Contexts, side: Side, first: int, second: int) -> Array:
    """Fill `gathered` for two clusters, and return their neighbours. The caller must `release` these."""
    gathered, size = contexts.gathered, 0
    for column in range(2):
        word = second if column else first
        while word != NO_WORD:
            for at in range(side.starts[word], side.starts[word + 1]):
                neighbour = contexts.leaders[side.neighbours[at]]
                if gathered[neighbour, 0] + gathered[neighbour, 1] == 0:
                    contexts.met[size] = neighbour
                    size += 1
                gathered[neighbour, column] += side.counts[at]
            word = contexts.next_member[word]
    return contexts.met[:size]


@helper
def release(contexts: Contexts, neighbours: Array) -> None:
    for neighbour in neighbours:
        contexts.gathered[neighbour, 0] = contexts.gathered[neighbour, 1] = 0


@kernel
def loss_of_merging(contexts: Contexts, first: int, second: int) -> float:
    counts, loss = contexts.gathered, 0.0
    for is_second_side, side in enumerate((contexts.after, contexts.before)):
        neighbours = gather(contexts, side, first, second)
        if is_second_side:  # the rows are one by now, so the pair's own four cells have become two
            counts[first, 0] += counts[second, 0]
            counts[first, 1] += counts[second, 1]
            counts[second, 0] = counts[second, 1] = 0
        loss += pooling(side.totals[first], side.totals[second])
        loss -= pooling(counts[first, 0], counts[first, 1])
        counts[first, 0] = counts[first, 1] = 0
        for neighbour in neighbours:
            loss -= pooling(counts[neighbour, 0], counts[neighbour, 1])
        release(contexts, neighbours)
    return loss


@helper
def relief(contexts: Contexts, one: int, other: int) -> float:
    """How much less two neighbours will lose by merging, once the two gathered clusters have merged."""
    a, b = contexts.gathered[one, 0], contexts.gathered[one, 1]
    c, d = contexts.gathered[other, 0], contexts.gathered[other, 1]
    return pooling(a + b, c + d) - pooling(a, c) - pooling(b, d)


@helper
def join(contexts: Contexts, first: int, second: int) -> None:
    for side in (contexts.after, contexts.before):
        side.totals[first] += side.totals[second]
    word = last = second
    while word != NO_WORD:
        contexts.leaders[word] = first
        last, word = word, contexts.next_member[word]
    contexts.next_member[last] = contexts.next_member[first]
    contexts.next_member[first] = second
