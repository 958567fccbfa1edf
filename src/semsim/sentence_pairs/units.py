"""The words, letters or n-grams of many pairs of sentences, in flat arrays."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ids = NDArray[np.int64]

GOLDEN = np.int64(-0x61C8864680B583EB)
"""Multiplying by 2⁶⁴/φ spreads any difference into the top bits."""


@attrs.frozen(eq=False, slots=False)
class Units:
    """Pair `p` has the sentences `2p` and `2p + 1`. A result for each sentence comes as a row for each pair."""

    ids: Ids
    """Equal units have equal ids."""
    sentence: Ids
    """The sentence of each unit, in rising order."""
    pairs: int

    @classmethod
    def of(cls, ids: NDArray[np.integer[Any]], lengths: Sequence[int]) -> Self:
        return cls(ids.astype(np.int64), np.repeat(np.arange(len(lengths)), lengths), len(lengths) // 2)

    @cached_property
    def found(self) -> Flags:
        """Which units occur in the other sentence of their pair too."""
        bits = 62 - self.pairs.bit_length()
        codes = ((self.sentence >> 1 << bits) | hashed(self.ids, bits)) << 1 | (self.sentence & 1)
        present, wanted = np.sort(codes), codes ^ 1
        return present[np.minimum(np.searchsorted(present, wanted), len(present) - 1)] == wanted

    def ngrams(self, size: int) -> Self:
        count = max(len(self.ids) - size + 1, 0)
        ids = self.ids[:count]
        for offset in range(1, size):
            ids = ids * GOLDEN + self.ids[offset : offset + count]
        is_whole = self.sentence[:count] == self.sentence[size - 1 :]
        return attrs.evolve(self, ids=ids[is_whole], sentence=self.sentence[:count][is_whole])

    def total(self, values: Floats | Flags | None = None) -> Floats:
        """Each sentence's sum of `values`, which has one for each unit, or its number of units."""
        return np.bincount(self.sentence, values, 2 * self.pairs).astype(np.float64).reshape(-1, 2)

    def mean(self, values: Floats | Flags, weights: Floats | Flags | None = None, empty: Floats | float = 0) -> Floats:
        """Each sentence's weighted mean of `values`, or `empty` where nothing has weight."""
        whole, part = self.total(weights), self.total(values if weights is None else values * weights)
        return np.divide(part, whole, out=np.zeros_like(whole) + empty, where=whole > 0)

    def spans(self) -> list[tuple[slice, slice]]:
        """Where each pair's two sentences lie in the arrays."""
        starts = np.searchsorted(self.sentence, np.arange(2 * self.pairs + 1)).tolist()
        spans = [slice(start, end) for start, end in pairwise(starts)]
        return list(zip(spans[::2], spans[1::2], strict=True))


def hashed(ids: Ids, bits: int) -> Ids:
    return (ids * GOLDEN >> (64 - bits)) & ((1 << bits) - 1)
