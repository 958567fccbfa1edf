"""The pieces of every vocabulary word, worked out once and held as sparse rows."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.errors import SemsimError
from semsim.protocols import Decomposer

MOST_PIECES = 128


def counted_pieces(pieces: Sequence[str]) -> list[str]:
    """A word's first distinct pieces. The full sum for `hahaha…` or a very long token would wreck training."""
    return list(dict.fromkeys(pieces))[:MOST_PIECES]


@attrs.frozen(eq=False)
class Pieces:
    """Word `w` is made of the pieces `ids[starts[w] : starts[w + 1]]`, which index `names`.

    In a step that trains on `Pairs`, any other items may take the place of words.
    """

    name: str
    names: Sequence[str]
    starts: NDArray[np.int64]
    ids: NDArray[np.int32]
    decomposer: Decomposer | None = None
    """What cuts an unseen word, if anything can."""
    are_words: bool = False
    """Each word is its own and only piece."""

    @classmethod
    def whole(cls, words: Sequence[str]) -> Self:
        return cls("word", words, np.arange(len(words) + 1), np.arange(len(words), dtype=np.int32), are_words=True)

    @classmethod
    def cut(cls, name: str, decomposer: Decomposer, words: Sequence[str]) -> Self:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        ids: list[int] = []
        starts = [0]
        for pieces in decomposer.pieces_of_all(words):
            if isinstance(pieces, str):
                raise SemsimError(f"the decomposer {name} must return a list of strings, not a string")
            ids.extend(map(numbers.__getitem__, counted_pieces(pieces)))
            starts.append(len(ids))
        if len(starts) != len(words) + 1 or not all(isinstance(piece, str) for piece in numbers):
            raise SemsimError(f"the decomposer {name} must return one list of strings for each word")
        return cls(name, list(numbers), np.array(starts), np.array(ids, np.int32), decomposer)

    def __len__(self) -> int:
        return len(self.names)

    def counts(self, word_counts: NDArray[Any]) -> NDArray[np.float64]:
        """How often each piece occurs in the corpus."""
        weights = np.repeat(word_counts, np.diff(self.starts))
        return np.bincount(self.ids, weights, minlength=len(self)).astype(np.float64)

    def sums(self, table: NDArray[np.float32], words: slice = slice(None)) -> NDArray[np.float32]:
        """For each of the `words`, the sum of its pieces' rows of `table`."""
        if self.are_words:
            return table[words]
        from scipy.sparse import csr_array

        first, last, _ = words.indices(len(self.starts) - 1)
        starts = self.starts[first : last + 1]
        ids = self.ids[starts[0] : starts[-1]]
        ones = np.ones(len(ids), np.float32)
        return csr_array((ones, ids, starts - starts[0]), shape=(last - first, len(self))) @ table
