"""Greedy merging with complete linkage: two clusters are as similar as their least similar words."""

from typing import NamedTuple

import numpy as np

from semsim.compiling import helper, kernel
from semsim_builtin.stemmers.hps.information import Array, Contexts, gather, join, loss_of_merging, release, relief

LEAST_LOSS = 1e-12
"""For each bigram. Below it, losses are rounding errors."""


class Candidates(NamedTuple):
    """The pairs of clusters that may merge, in alphabetical order. A merge only ever removes pairs."""

    ends: Array
    """The leaders of each pair, the earlier first."""
    similarities: Array
    """Zero for a pair that is gone."""
    starts: Array
    pairs: Array
    """Word `w` is an end of the pairs `pairs[starts[w] : starts[w + 1]]`."""
    ranking: Array
    """A binary tree of maxima, with its root at 1. Its second half holds the pairs' scores."""

    @staticmethod
    def of(ends: Array, similarities: Array, word_count: int) -> "Candidates":
        ends = np.ascontiguousarray(ends)
        starts = np.append(0, np.bincount(ends.ravel(), minlength=word_count + 1).cumsum())
        pairs = np.argsort(ends.ravel(), kind="stable") // 2
        return Candidates(ends, similarities, starts, pairs, np.zeros(2 << len(ends).bit_length()))


@kernel
def merge_by_context(candidates: Candidates, contexts: Contexts, may_merge: Array, most_merges: int) -> None:
    """Merge first the pair with the most similarity for the information that it loses."""
    ends, similarities = candidates.ends, candidates.similarities
    least_loss = LEAST_LOSS * contexts.after.totals.sum()
    losses = np.zeros(len(ends))

    def is_open(pair: int) -> bool:
        return similarities[pair] > 0 and may_merge[ends[pair, 0]] and may_merge[ends[pair, 1]]

    def set_loss(pair: int, loss: float) -> None:
        losses[pair] = loss
        _set_score(candidates.ranking, pair, similarities[pair] / max(loss, least_loss))

    for pair in range(len(ends)):
        if is_open(pair):
            set_loss(pair, loss_of_merging(contexts, ends[pair, 0], ends[pair, 1]))
    for _ in range(most_merges):
        if candidates.ranking[1] == 0:
            break
        first, second = ends[_best(candidates.ranking)]
        for side in (contexts.after, contexts.before):
            neighbours = gather(contexts, side, first, second)
            for neighbour in neighbours:
                for pair in _pairs_of(candidates, neighbour):
                    if ends[pair, 0] == neighbour and is_open(pair):
                        set_loss(pair, losses[pair] - relief(contexts, neighbour, ends[pair, 1]))
            release(contexts, neighbours)
        _merge(candidates, contexts, first, second)
        for pair in _pairs_of(candidates, first):
            if is_open(pair):
                set_loss(pair, loss_of_merging(contexts, ends[pair, 0], ends[pair, 1]))


@kernel
def merge_by_spelling(candidates: Candidates, contexts: Contexts) -> None:
    """Merge the most similar pair until none is left."""
    for pair in range(len(candidates.ends)):
        _set_score(candidates.ranking, pair, candidates.similarities[pair])
    while candidates.ranking[1] > 0:
        first, second = candidates.ends[_best(candidates.ranking)]
        _merge(candidates, contexts, first, second)
        for pair in _pairs_of(candidates, first):
            _set_score(candidates.ranking, pair, candidates.similarities[pair])


@kernel
def _merge(candidates: Candidates, contexts: Contexts, first: int, second: int) -> None:
    """`first` takes `second` in. It keeps the partners that both had, and its pairs are left unscored."""
    ends, similarities = candidates.ends, candidates.similarities
    to_second = contexts.gathered[:, 0]
    for pair in _pairs_of(candidates, second):
        to_second[ends[pair, 0] + ends[pair, 1] - second] = similarities[pair]
    for pair in _pairs_of(candidates, first):
        similarities[pair] = min(similarities[pair], to_second[ends[pair, 0] + ends[pair, 1] - first])
        _set_score(candidates.ranking, pair, 0.0)
    for pair in _pairs_of(candidates, second):
        to_second[ends[pair, 0] + ends[pair, 1] - second] = similarities[pair] = 0
        _set_score(candidates.ranking, pair, 0.0)
    join(contexts, first, second)


@kernel
def _pairs_of(candidates: Candidates, word: int) -> Array:
    return candidates.pairs[candidates.starts[word] : candidates.starts[word + 1]]


@helper
def _set_score(ranking: Array, pair: int, score: float) -> None:
    node = len(ranking) // 2 + pair
    while node > 0 and ranking[node] != score:
        ranking[node] = score
        score = max(score, ranking[node ^ 1])
        node //= 2


@helper
def _best(ranking: Array) -> int:
    """The pair with the highest score; of equals, the earliest."""
    node = 1
    while node < len(ranking) // 2:
        node = 2 * node + (ranking[2 * node] < ranking[node])
    return node - len(ranking) // 2
