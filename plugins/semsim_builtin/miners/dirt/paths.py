"""The paths from one noun to another, by way of one content word, or of a verb and its object or complement."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from semsim.mining.languages import WordClass
from semsim_builtin.miners.arrays import Groups, Numbers, counted, matches, numbered
from semsim_builtin.miners.dirt.trees import Role, Trees


class Ends(NamedTuple):
    """The steps from a path's words to its slots."""

    words: Numbers
    slots: Numbers
    labels: Numbers
    """They tell a step up the tree from one down."""
    bearers: Numbers

    def taken(self, which: Numbers) -> "Ends":
        return Ends(*(column[which] for column in self))


class Paths:
    """Every occurrence of a path: its two ends, `x` and `y`, and the path's number."""

    def __init__(self, trees: Trees) -> None:
        self.trees = trees
        is_word = ((trees.classes >= WordClass.ADJECTIVE) | trees.is_verb) & ~trees.is_name
        heads, dependents, labels, bearers = trees.edges()
        ends = Ends(
            np.r_[heads, dependents], np.r_[dependents, heads], np.r_[2 * labels, 2 * labels + 1], np.tile(bearers, 2)
        )
        ends = ends.taken(np.flatnonzero(is_word[ends.words] & trees.is_noun[ends.slots] & (ends.words != ends.slots)))

        x, y = matches(ends.words, ends.words)
        is_short = ends.labels[x] < ends.labels[y]  # each pair once; with equal labels, the slots are not told apart
        is_inner = np.isin(trees.roles[bearers], (Role.OBJECT, Role.COMPLEMENT)) & trees.is_verb[heads]
        inner = np.flatnonzero(is_inner & (dependents == bearers) & (heads != dependents))
        edge, upper = matches(heads[inner], ends.words)
        half, lower = matches(dependents[inner][edge], ends.words)
        upper = upper[half]
        is_long = (ends.slots[upper] != ends.words[lower]) & (ends.slots[lower] != ends.words[upper])

        self.x = ends.taken(np.r_[x[is_short], upper[is_long]])
        self.y = ends.taken(np.r_[y[is_short], lower[is_long]])
        columns = (column for end in (self.x, self.y) for column in (end.labels, *self._identity(end.words)))
        self.numbers, _ = numbered(self.x.words != self.y.words, *columns)
        self.occurrences = Groups(self.numbers)
        self.fillers = trees.fillers[self.x.slots], trees.fillers[self.y.slots]

    def __len__(self) -> int:
        return len(self.occurrences.sizes)

    def seen_with(self, instances: int) -> Numbers:
        """The paths that have at least so many different pairs of fillers."""
        _, distinct = numbered(self.numbers, *self.fillers)
        return np.flatnonzero(np.bincount(self.numbers[distinct]) >= instances)

    def slot_counts(self) -> sparse.csr_array:
        """How often each filler stands in each slot. Path p has the rows 2p and 2p + 1."""
        return counted(np.r_[2 * self.numbers, 2 * self.numbers + 1], np.concatenate(self.fillers))

    def _identity(self, words: Numbers) -> list[Numbers]:
        trees = self.trees
        is_verb, is_negated = trees.is_verb[words], trees.negations[words] > 0
        return [trees.lemmas[words], trees.lemmas[trees.particles[words]], 2 * is_verb + is_negated]
