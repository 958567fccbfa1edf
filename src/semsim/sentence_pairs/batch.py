"""Pairs of sentences, cut into words once for all the features."""

import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.characters import normalize
from semsim.mining.languages import language_named
from semsim.mining.tagged import Numbering
from semsim.protocols import Stemmer
from semsim.sentence_pairs.pairs import Pair
from semsim.sentence_pairs.units import Flags, Floats, Units

WORD = re.compile(r"n't|[^\W\d_]+|\d+(?:[.,]\d+)*")
THOUSANDS_MARK = re.compile(r",(?=\d{3}(?!\d))")
PAIRS_AT_ONCE = 2048
LANGUAGE_SAMPLE = 200
SMOOTHING = 5
"""Added to each count, or a word would seem rarer in new pairs than in those that it was counted in."""


def words_of(text: str) -> list[str]:
    """Words and numbers, in their own letter case. Punctuation plays no part."""
    return WORD.findall(normalize(text).replace("’", "'").replace("N'T", "n't").replace("n't", " n't"))


def sample_words(pairs: Sequence[Pair]) -> list[str]:
    """Enough to tell the language by."""
    return [word for pair in pairs[:LANGUAGE_SAMPLE] for word in words_of(pair.first)]


def folded(word: str) -> str:
    return THOUSANDS_MARK.sub("", word) if "," in word else word.lower()


@attrs.frozen(eq=False)
class Lexicon:
    """What a classifier knows of words."""

    language: str
    stemmer: Stemmer | None
    counts: dict[str, int] = attrs.field(factory=dict)
    """How many of the training pairs have each stem."""
    pairs: int = 0

    def counted(self, pairs: Sequence[Pair]) -> Self:
        counts: Counter[str] = Counter()
        for batch in batches(pairs, self):
            stems = batch.each(batch.distinct_stems).tolist()
            counts.update(chain.from_iterable({*stems[one], *stems[other]} for one, other in batch.words.spans()))
        return attrs.evolve(self, counts=dict(sorted(counts.items())), pairs=len(pairs))

    def stems(self, words: Iterable[str]) -> list[str]:
        plain = list(map(folded, words))
        return self.stemmer.stem(plain) if self.stemmer else plain

    def rarity(self, stem: str) -> float:
        """Inverse document frequency."""
        return math.log((self.pairs + 2 * SMOOTHING) / (self.counts.get(stem, 0) + SMOOTHING))

    def is_content(self, word: str) -> bool:
        return not language_named(self.language).is_function_word(word.lower())


class Batch:
    """Arrays of words run through all the sentences, in the same order for `forms`, `words` and `stems`."""

    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon) -> None:
        self.pairs = pairs
        self.lexicon = lexicon
        self.sentences = [words_of(text) for pair in pairs for text in (pair.first, pair.second)]
        numbers: Numbering[str] = Numbering()
        self.forms = Units.of(numbers.of(chain.from_iterable(self.sentences)), list(map(len, self.sentences)))
        """Words as written. The ids index `distinct`."""
        self.distinct = list(numbers)

    @cached_property
    def distinct_stems(self) -> list[str]:
        return self.lexicon.stems(self.distinct)

    @cached_property
    def words(self) -> Units:
        """In small letters."""
        return self._equal_by(map(folded, self.distinct))

    @cached_property
    def stems(self) -> Units:
        return self._equal_by(self.distinct_stems)

    @cached_property
    def rarity(self) -> Floats:
        return np.array(list(map(self.lexicon.rarity, self.distinct_stems)), np.float64)[self.forms.ids]

    @cached_property
    def is_content(self) -> Flags:
        return self.where(self.lexicon.is_content)

    def where(self, test: Callable[[str], bool]) -> Flags:
        """Which words pass `test`. It is asked once for each distinct form."""
        return np.fromiter(map(test, self.distinct), bool)[self.forms.ids]

    def each(self, values: Sequence[Any]) -> NDArray[np.object_]:
        """For each word, the one of `values` that belongs to its form in `distinct`."""
        return np.fromiter(values, object)[self.forms.ids]

    def _equal_by(self, keys: Iterable[Hashable]) -> Units:
        return attrs.evolve(self.forms, ids=Numbering[Hashable]().of(keys).astype(np.int64)[self.forms.ids])


def batches(pairs: Iterable[Pair], lexicon: Lexicon) -> Iterator[Batch]:
    waiting = iter(pairs)
    while some := list(islice(waiting, PAIRS_AT_ONCE)):
        yield Batch(some, lexicon)
