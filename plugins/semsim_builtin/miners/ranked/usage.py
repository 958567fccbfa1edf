"""How the running text uses two words: in the same places, in the same stories, or set against each other."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from semsim_builtin.miners.ranked.vectors import Space
from semsim_builtin.miners.ranked.words import Words

Ids = NDArray[np.intp]
Figures = NDArray[np.float64]

STORY_TOKENS = 300
"""Most corpora do not mark their documents, so a stretch of this length stands for one."""
HASH_STEP = 1_000_003
NONZEROS_AT_A_TIME = 1 << 22
POLE_NEIGHBOURS = 6


class Usage:
    """Each measure takes the pairs (`first[i]`, `second[i]`) of places in `Words.names`."""

    def __init__(self, words: Words, first: Ids, second: Ids) -> None:
        self.words, self.first, self.second = words, first, second
        self.ids = words.sample.ids
        self.letters = np.frombuffer("".join(words.letters).encode(), np.uint8)
        is_wanted = np.zeros(len(words.names), bool)
        is_wanted[first] = is_wanted[second] = True
        self.places = np.flatnonzero(is_wanted[words.numbers][self.ids])
        self.rows = words.numbers[self.ids[self.places]]
        is_telling = ((words.numbers > 0) | (self.letters == ord("E")))[self.ids]
        self.telling = np.pad(words.lemmas[self.ids[is_telling]], 2, constant_values=-1)
        """The lemmas of the content words and entities, in order."""
        self.order = np.cumsum(is_telling, dtype=np.int32)[self.places] + 1
        """Where each of `places` is in `telling`."""

    def same_places(self, reach: int) -> tuple[Figures, Figures]:
        """The places between the same content words that both fill, and how many each could have shared.

        A place counts for less the more words fill it.
        """
        keys = np.zeros(len(self.places), np.int64)
        for offset in (*range(-reach, 0), *range(1, reach + 1)):
            keys = keys * HASH_STEP + self.telling[self.order + offset]
        fills = self._matrix(np.unique(keys, return_inverse=True)[1]).sign()
        fillers = np.bincount(fills.indices)[fills.indices]
        fills.data = np.where(fillers > 1, np.maximum(fillers - 1, 1) ** -0.5, 0).astype(np.float32)
        fills.eliminate_zeros()
        sizes = np.diff(fills.indptr) + 10.0
        return self._products(fills), np.sqrt(sizes[self.first] * sizes[self.second])

    def same_company(self) -> Figures:
        """The cosine of their associations (PPMI) with the content words on each side."""
        counts = sparse.hstack([self._matrix(self.telling[self.order + side] + 1) for side in (-1, 1)], format="coo")
        background = counts.sum(0) ** 0.75
        ratio = counts.data / counts.sum(1)[counts.row] / (background[counts.col] / background.sum())
        counts.data = np.maximum(np.log(ratio), 0) * np.log1p(counts.data)
        lengths = np.sqrt(counts.multiply(counts).sum(1)) + 1e-9
        return self._products(counts.tocsr()) / lengths[self.first] / lengths[self.second]

    def same_stories(self) -> Figures:
        """How much more often than by chance they are in one story but not one sentence, as a logarithm.

        A writer varies a word for what was just mentioned, and takes another word for another thing.
        """
        stories = self._matrix(self.places // STORY_TOKENS).sign()
        sentences = self._matrix(np.searchsorted(self.words.sample.ends, self.places)).sign()
        apart = np.maximum(self._products(stories) - self._products(sentences), 0)
        sizes = np.diff(stories.indptr).astype(float)
        return np.log((apart + 1) / (sizes[self.first] * sizes[self.second] / stories.shape[1] + 1))

    def contrast(self, space: Space) -> tuple[Figures, Figures]:
        """How often they are joined by `and` or `or`, and how far they lie towards the two poles of such a pair.

        Nobody writes "buy or purchase", so near neighbours that are often joined are opposites or siblings.
        Words such as `climb` and `drop` may never be joined, but lie on the two sides of `rise or fall`.
        """
        joined = self._joined()
        strength = joined.data / np.sqrt(self.words.counts[joined.row] * self.words.counts[joined.col])
        is_close = np.maximum(space.ranks(joined.row, joined.col), space.ranks(joined.col, joined.row)) <= 5
        is_polar = is_close & (joined.data >= 2) & (strength > 0.003)
        poles: dict[int, list[int]] = {}
        for one, other in space.rows[np.column_stack([joined.row, joined.col])[is_polar]].tolist():
            poles.setdefault(one, []).append(other)
        pairs = np.column_stack([space.rows[self.first], space.rows[self.second]]).tolist()
        opposition = [_opposition(a, b, poles, space) + _opposition(b, a, poles, space) for a, b in pairs]
        joined.data = strength
        return joined.tocsr()[self.first, self.second], np.maximum(opposition, 0)

    def _joined(self) -> sparse.coo_array:
        """The counts of `X and Y`, with at most one more function word before Y."""
        numbers, size = self.words.numbers, len(self.words.names)
        places = np.flatnonzero((self.letters == ord("c"))[self.ids[:-2]])
        before, after, later = (numbers[self.ids[places + offset]] for offset in (-1, 1, 2))
        after = np.where(after > 0, after, later * (self.ids[places + 1] > 0))
        is_pair = (before > 0) & (after > 0) & (before != after)
        counts = sparse.coo_array((np.ones(is_pair.sum()), (before[is_pair], after[is_pair])), (size, size))
        return (counts + counts.T).tocoo()

    def _matrix(self, columns: NDArray[np.integer]) -> sparse.csr_array:
        shape = len(self.words.names), int(columns.max(initial=0)) + 1
        return sparse.csr_array((np.ones(len(columns), np.float32), (self.rows, columns)), shape)

    def _products(self, matrix: sparse.csr_array) -> Figures:
        sizes = np.diff(matrix.indptr)
        batches = np.cumsum(sizes[self.first] + sizes[self.second], dtype=np.int64) // NONZEROS_AT_A_TIME
        parts = np.split(np.arange(len(batches)), np.flatnonzero(np.diff(batches)) + 1)
        return np.concatenate([matrix[self.first[part]].multiply(matrix[self.second[part]]).sum(1) for part in parts])


def _opposition(one: int, other: int, poles: dict[int, list[int]], space: Space) -> float:
    """Up to 1/4 if two rows lie towards different poles of a pair near them, and down to -1/4 for the same pole."""
    strongest = 0.0
    for pole in [one, *space.nearest[one, :POLE_NEIGHBOURS].tolist()]:
        for opposite in poles.get(pole, ()):
            if other in (pole, opposite) or opposite in space.nearest[other, :POLE_NEIGHBOURS]:
                axis = space.vectors[pole] - space.vectors[opposite]
                sides = np.clip(space.vectors[[one, other]] @ axis / (axis @ axis / 2), -0.5, 0.5)
                strongest = max(strongest, -float(sides.prod()), key=abs)
    return strongest
