"""What a word's occurrences are counted with: the words before them, or their documents."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Literal, NamedTuple, Self, get_args

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.corpus.encoded import DOCUMENT_END, LINE_END, EncodedCorpus
from semsim.embeddings.vocabulary import Vocabulary

Weighting = Literal["flat", "linear", "harmonic"]
"""A pair at distance d in a window of w counts as 1, as w + 1 - d, or as 1 / d."""

CELLS_AT_ONCE = 1 << 20


class Occurrences(NamedTuple):
    """Word i of some words is at `positions[starts[i] : starts[i + 1]]` in the corpus, in ascending order."""

    starts: NDArray[np.int64]
    positions: NDArray[np.int64]


class Rows(NamedTuple):
    """Consecutive rows of a sparse matrix. `values` has a line for each weighting."""

    lengths: NDArray[np.int64]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]


class CountedContexts(ABC):
    """Its repr is part of the counts' cache key."""

    weightings: ClassVar[tuple[Weighting, ...]]

    @abstractmethod
    def width(self, vocabulary: Vocabulary) -> int:
        """How many contexts there are."""

    @abstractmethod
    def count(self, found: Occurrences, corpus: EncodedCorpus, vocabulary: Vocabulary) -> Iterator[Rows]:
        """A row for each word of `found`, with ascending columns. Several threads call it at once."""


@attrs.frozen
class PrecedingWords(CountedContexts):
    """The words before each word in its line. Those outside the vocabulary take up no distance."""

    weightings = get_args(Weighting)

    window: int

    def __str__(self) -> str:
        return f"windows of {self.window}"

    def width(self, vocabulary: Vocabulary) -> int:
        return len(vocabulary)

    def count(self, found: Occurrences, corpus: EncodedCorpus, vocabulary: Vocabulary) -> Iterator[Rows]:
        from semsim.counts.kernels import count_preceding  # imports numba

        distances = np.arange(1.0, self.window + 1)
        weights = np.column_stack([np.ones(self.window), self.window + 1 - distances, 1 / distances])
        starts, room = found.starts, CELLS_AT_ONCE + len(vocabulary)
        while len(starts) > 1:
            rows = Rows(
                *count_preceding(
                    corpus.tokens, vocabulary.index_of_id, len(vocabulary), starts, found.positions, weights, room
                )
            )
            starts = starts[len(rows.lengths) :]
            yield rows


@attrs.frozen(eq=False)
class Documents(CountedContexts):
    """The corpus's documents, or its lines in their place."""

    weightings = ("flat",)

    by_line: bool
    ends: NDArray[np.int64] = attrs.field(repr=False)

    @classmethod
    def of(cls, corpus: EncodedCorpus, *, by_line: bool) -> Self:
        ends, start = [], 0
        for block in corpus.blocks():
            ends.append(start + np.flatnonzero(block <= (LINE_END if by_line else DOCUMENT_END)))
            start += len(block)
        return cls(by_line, np.concatenate(ends))

    def __len__(self) -> int:
        return len(self.ends)

    def __str__(self) -> str:
        return f"{len(self):,} {'lines' if self.by_line else 'documents'}"

    def width(self, vocabulary: Vocabulary) -> int:
        return len(self)

    def count(self, found: Occurrences, corpus: EncodedCorpus, vocabulary: Vocabulary) -> Iterator[Rows]:
        documents = self.ends.searchsorted(found.positions)
        is_new = np.diff(documents, prepend=-1) != 0
        is_new[found.starts[:-1]] = True
        firsts = np.flatnonzero(is_new)
        counts = np.diff(firsts, append=len(documents)).astype(np.float32)
        yield Rows(np.diff(firsts.searchsorted(found.starts)), documents[firsts].astype(np.int32), counts[None])
