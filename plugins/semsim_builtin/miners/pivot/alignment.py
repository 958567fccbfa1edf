"""Aligns the words of translated lines, with IBM's model 2 as Dyer, Chahuneau and Smith (2013) simplify it."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma

from semsim.context import Context
from semsim.corpus.parallel import check_in_step
from semsim.errors import SemsimError
from semsim.mining.tagged import Numbering, TaggedText
from semsim_builtin.miners.arrays import Numbers, counted
from semsim_builtin.miners.pivot.kernels import LONGEST_LINE, expect, extract

STEM_LETTERS = 5
"""Words are aligned by their first letters, so that inflected forms share their counts in any language."""
ROUNDS = 5
PRIOR = 0.01
"""Of the Dirichlet on a word's translations. It keeps a rare word from claiming its whole sentence."""


class Bitext:
    def __init__(self, text: TaggedText, translation: TaggedText, name: str, context: Context) -> None:
        self.text, self.translation = text, translation
        own, other = (np.diff(side.ends) - 1 for side in (text, translation))
        if len(own) != len(other):
            raise SemsimError(
                f"the corpus has {len(own):,} lines, but its translation, {name}, has {len(other):,}. "
                "`miner.pivot.translation` must match it line for line."
            )
        check_in_step(own, other, name)
        self.lines = np.flatnonzero((np.minimum(own, other) > 0) & (np.maximum(own, other) <= LONGEST_LINE))
        if unused := np.count_nonzero(own + other) - len(self.lines):
            context.notify(f"{unused:,} lines are unused: one side is empty, or has over {LONGEST_LINE} tokens.")

    def phrase_pairs(self, longest: int) -> NDArray[np.int32]:
        """A row for each: its start and length in the text, and then in the translation."""
        sides = [_Side(side, self.lines) for side in (self.text, self.translation)]
        forward, backward = _best_sources(*sides[::-1]), _best_sources(*sides)
        return extract(sides[0].bounds, sides[1].bounds, forward, backward, longest)


class _Side:
    def __init__(self, text: TaggedText, lines: Numbers) -> None:
        stems = Numbering({"": 0})
        self.words = stems.of(token.lemma[:STEM_LETTERS] for token in text.tokens)[text.ids]
        self.bounds = np.column_stack([text.ends[lines] + 1, text.ends[lines + 1]])
        line_of = np.cumsum(text.ids == 0) - 1
        self.presence = counted(line_of, self.words, (len(text.ends), len(stems)))[lines]
        """The words of each line. The sentence end before it, number 0, serves as the empty word."""


def _best_sources(source: _Side, target: _Side) -> NDArray[np.int32]:
    """For each place in the target, the place in its source line that most likely gave it, or -1 for none."""
    table = (source.presence.T @ target.presence).tocsr()
    table.sort_indices()
    starts, columns = table.indptr.astype(np.int64), table.indices.astype(np.int32)
    rows = np.repeat(np.arange(table.shape[0]), np.diff(starts))
    chances, best = np.ones(table.nnz), np.full(len(target.words), -1, np.int32)
    for _ in range(ROUNDS):
        counts = np.full(table.nnz, PRIOR)
        expect(source.words, source.bounds, target.words, target.bounds, starts, columns, chances, counts, best)
        chances = np.exp(digamma(counts) - digamma(np.bincount(rows, counts))[rows])
    return best
