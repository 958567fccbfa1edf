"""Features that need nothing but the two sentences."""

from collections.abc import Sequence

import attrs
import numpy as np

from semsim.mining.languages import WordClass, language_named
from semsim.options import option
from semsim.sentence_pairs.batch import Batch
from semsim.sentence_pairs.features import Feature
from semsim.sentence_pairs.units import Flags, Floats, Units

LETTER_GRAM = 3


@attrs.frozen
class Overlap(Feature):
    """How much of each sentence the other has too: words, stems, n-grams of stems and of letters; and the lengths."""

    longest: int = option(4, "the longest n-gram of stems", at_least=1, at_most=10)

    def measure(self, batch: Batch) -> dict[str, Floats]:
        stems, letters = batch.stems, _letters(batch).ngrams(LETTER_GRAM)
        shares = [stems.mean(stems.found)]
        for grams in map(stems.ngrams, range(2, self.longest + 1)):
            shares.append(grams.mean(grams.found, empty=shares[-1]))
        return {
            "words": batch.words.mean(batch.words.found),
            **{f"{size}-grams": share for size, share in enumerate(shares, 1)},
            "letters": letters.mean(letters.found),
            "content": stems.mean(stems.found, batch.is_content, empty=shares[0]),
            "weighted": stems.mean(stems.found, batch.rarity),
            "missing": np.sqrt(stems.total(batch.rarity * ~stems.found)),
            "length": np.log1p(stems.total()),
        }


@attrs.frozen
class Order(Feature):
    """The longest common subsequence, and the longest stretches that the other sentence has or lacks."""

    def measure(self, batch: Batch) -> dict[str, Floats]:
        stems, ids = batch.stems, batch.stems.ids.tolist()
        common = np.array([common_subsequence(ids[one], ids[other]) for one, other in stems.spans()])
        lengths = np.maximum(stems.total(), 1)
        return {
            "subsequence": common[:, None] / lengths,
            "found stretch": longest_stretch(stems, stems.found, ~stems.found) / lengths,
            "missing stretch": np.sqrt(longest_stretch(stems, ~stems.found, stems.found & batch.is_content)),
        }


@attrs.frozen
class Details(Feature):
    """Small differences that change the meaning: numbers, names and negation."""

    def measure(self, batch: Batch) -> dict[str, Floats]:
        stems, missing = batch.stems, ~batch.stems.found
        negations = language_named(batch.lexicon.language).function_words.get(WordClass.NEGATION, "").split()
        is_negated = stems.total(batch.where(lambda word: word.lower() in negations)) > 0
        is_number = batch.where(lambda word: word[0].isdigit())
        is_name = batch.where(lambda word: word[0].isupper()) & batch.is_content
        return {
            "missing numbers": np.sqrt(stems.total(is_number & missing)),
            "shared numbers": np.sqrt(stems.total(is_number & ~missing)),
            "missing names": np.sqrt(stems.total(is_name & missing)),
            "shared names": np.sqrt(stems.total(is_name & ~missing)),
            "negation": (is_negated[:, 0] != is_negated[:, 1]).astype(np.float64),
        }


def common_subsequence(first: Sequence[int], second: Sequence[int]) -> int:
    """Its greatest length. A row of the usual table is held in the bits of one number, where 0 marks a rise."""
    places: dict[int, int] = {}
    for at, item in enumerate(first):
        places[item] = places.get(item, 0) | 1 << at
    row = ones = (1 << len(first)) - 1
    for item in second:
        if matched := row & places.get(item, 0):
            row = (row + matched | row - matched) & ones
    return len(first) - row.bit_count()


def longest_stretch(units: Units, counted: Flags, breaks: Flags) -> Floats:
    """For each sentence, the most `counted` units with none of `breaks` between them."""
    starts = np.flatnonzero(breaks | (np.diff(units.sentence, prepend=-1) > 0))
    longest = np.zeros(2 * units.pairs)
    np.maximum.at(longest, units.sentence[starts], np.add.reduceat(counted, starts, dtype=np.float64))
    return longest.reshape(-1, 2)


def _letters(batch: Batch) -> Units:
    texts = [f" {' '.join(words).lower()} " for words in batch.sentences]
    return Units.of(np.frombuffer("".join(texts).encode("utf-32-le"), "<u4"), list(map(len, texts)))
