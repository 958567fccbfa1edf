"""fastText keeps no list of n-grams. Each is hashed to a bucket, and a word is the mean of its buckets."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from semsim.protocols import Composer
from semsim.queries.precision import Matrix
from semsim.registry import Registry
from semsim.storage import State

FNV_START = np.uint32(2166136261)
FNV_PRIME = np.uint32(16777619)


def fnv_hashes(text: bytes, starts: NDArray[np.intp], stops: NDArray[np.intp]) -> NDArray[np.uint32]:
    """32-bit FNV-1a of each stretch of `text`, with every byte sign-extended as fastText does."""
    extended = np.frombuffer(text, np.int8).astype(np.uint32)
    hashes = np.full(len(starts), FNV_START)
    going_on, at = np.arange(len(starts)), starts
    while (unfinished := at < stops[going_on]).any():
        going_on, at = going_on[unfinished], at[unfinished]
        hashes[going_on] = (hashes[going_on] ^ extended[at]) * FNV_PRIME
        at = at + 1
    return hashes


def hashes_of(strings: Sequence[str]) -> NDArray[np.uint32]:
    encoded = [string.encode() for string in strings]
    bounds = np.cumsum([0, *map(len, encoded)])
    return fnv_hashes(b"".join(encoded), bounds[:-1], bounds[1:])


class Ngrams:
    """Every run of `shortest` to `longest` UTF-8 characters in each `<word>`, in fastText's order."""

    def __init__(self, words: Sequence[bytes], shortest: int, longest: int) -> None:
        self.text = b"".join([b"<%b>" % word for word in words])
        is_continuation = np.frombuffer(self.text, np.uint8) & 0xC0 == 0x80
        characters = np.append(np.flatnonzero(~is_continuation), len(self.text))
        bounds = np.searchsorted(characters, np.cumsum([0, *(len(word) + 2 for word in words)]))
        owner = np.repeat(np.arange(len(words)), np.diff(bounds))
        places, sizes = np.arange(len(owner)), np.arange(max(shortest, 1), longest + 1)
        left = bounds[owner + 1] - places
        is_bracket = (places == bounds[owner]) | (left == 1)
        firsts, size_at = np.nonzero((sizes <= left[:, None]) & ~(is_bracket[:, None] & (sizes == 1)))
        self.starts, self.stops = characters[firsts], characters[firsts + sizes[size_at]]
        self.counts = np.bincount(owner[firsts], minlength=len(words))
        """How many each word has."""

    def hashes(self) -> NDArray[np.uint32]:
        return fnv_hashes(self.text, self.starts, self.stops)

    def strings(self) -> list[str]:
        spans = zip(self.starts, self.stops, strict=True)
        return [self.text[start:stop].decode(errors="replace") for start, stop in spans]


class HashedNgrams(Composer):
    """The mean of a word's hashed n-grams, as in fastText."""

    def __init__(self, buckets: Matrix, shortest: int, longest: int) -> None:
        self.buckets = buckets
        self.shortest = shortest
        self.longest = longest

    def pieces(self, word: str) -> list[str]:
        return self._ngrams([word.encode(errors="replace")]).strings()

    def vector(self, word: str) -> NDArray[np.float32] | None:
        rows = self._rows(self._ngrams([word.encode(errors="replace")]))
        return rows.mean(axis=0) if rows.any() else None

    def sums(self, words: Sequence[bytes]) -> tuple[Matrix, NDArray[np.float32]]:
        """For each word, the sum of its n-grams' buckets and, as a column, their number."""
        from scipy.sparse import csr_array

        ngrams = self._ngrams(words)
        rows, bounds = self._rows(ngrams), np.cumsum([0, *ngrams.counts])
        owners = csr_array((np.ones(len(rows), np.float32), np.arange(len(rows)), bounds), (len(words), len(rows)))
        return owners @ rows, ngrams.counts[:, None].astype(np.float32)

    def get_state(self) -> State:
        return {"buckets": self.buckets, "shortest": self.shortest, "longest": self.longest}

    @classmethod
    def from_state(cls, state: State, registry: Registry) -> Self:
        return cls(**state)

    def _ngrams(self, words: Sequence[bytes]) -> Ngrams:
        return Ngrams(words, self.shortest, self.longest)

    def _rows(self, ngrams: Ngrams) -> Matrix:
        return self.buckets[ngrams.hashes() % len(self.buckets)]
