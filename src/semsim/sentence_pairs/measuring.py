"""Turns pairs of sentences into rows of numbers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import attrs
import numpy as np

from semsim.sentence_pairs.batch import Batch, Lexicon, batches
from semsim.sentence_pairs.features import Feature, columns_of
from semsim.sentence_pairs.pairs import Pair
from semsim.sentence_pairs.scores import word_overlap
from semsim.sentence_pairs.units import Floats

Column = tuple[str, str]
"""The names of a feature and of one of its measures."""


@attrs.frozen(eq=False)
class Measured:
    pairs: Sequence[Pair]
    columns: list[Column]
    rows: Floats
    overlaps: Floats
    """For the baseline."""

    @classmethod
    def joined(cls, parts: Iterable["Measured"]) -> Self:
        listed = list(parts)
        return cls(
            [pair for part in listed for pair in part.pairs],
            listed[0].columns,
            np.concatenate([part.rows for part in listed]),
            np.concatenate([part.overlaps for part in listed]),
        )


@attrs.frozen(eq=False)
class Measurer:
    lexicon: Lexicon
    features: dict[str, Feature]
    symmetric: bool

    def in_parts(self, pairs: Iterable[Pair]) -> Iterator[Measured]:
        return map(self._measure, batches(pairs, self.lexicon))

    def _measure(self, batch: Batch) -> Measured:
        columns = {
            (group, name): values
            for group, feature in self.features.items()
            for name, values in columns_of(feature, batch, symmetric=self.symmetric).items()
        }
        rows = np.column_stack(list(columns.values()))
        return Measured(batch.pairs, list(columns), rows, word_overlap(batch, symmetric=self.symmetric))
