"""Looks into a corpus at many positions at once, to draw a chunk's pairs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.schedule import Chunk
from semsim.embeddings.vocabulary import Vocabulary
from semsim.ranges import joined_ranges

Array = NDArray[Any]

ABSENT = -1


class Tokens:
    def __init__(self, corpus: EncodedCorpus, vocabulary: Vocabulary, sample: float) -> None:
        from semsim_builtin.trainers.sgd.windows import keep_chances  # imports numba

        self.corpus = corpus
        self.word_counts = vocabulary.counts
        self._words = np.append(vocabulary.index_of_id, np.full(2, ABSENT, np.int32))  # the two marks index the end
        self._keep = np.append(keep_chances(vocabulary.counts, sample), 1).astype(np.float32)

    def positions(self, chunk: Chunk) -> Array:
        """Of the chunk's tokens, without the marks between lines."""
        starts, stops = chunk.slices.T
        positions = joined_ranges(starts, stops - starts)
        return positions[self.corpus.tokens[positions] >= 0]

    def words(self, positions: Array) -> Array:
        """Places in the vocabulary, or ABSENT."""
        return self._words[self.corpus.tokens[positions]]

    def count_known(self, positions: Array) -> int:
        return int(np.count_nonzero(self.words(positions) != ABSENT))

    def survive(self, words: Array, rng: np.random.Generator) -> Array:
        """Which of `words` subsampling keeps. It keeps every ABSENT one."""
        return rng.random(words.shape, np.float32) < self._keep[words]

    def lines_around(self, positions: Array, radius: int) -> Array:
        """For each position, the words from `radius` before it to `radius` after it. Past its line they are ABSENT."""
        # The corpus ends with a mark, so going round from either end meets one.
        ids = self.corpus.tokens.take(positions + np.arange(-radius, radius + 1)[:, None], mode="wrap")
        for side in ids[radius::-1], ids[radius:]:
            for nearer, farther in zip(side, side[1:], strict=False):  # noqa: RUF007
                farther[nearer < 0] = ABSENT
        return self._words[ids].T
