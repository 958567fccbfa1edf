"""Picks the pairs of sentences worth classifying, with a bounded amount of work for each sentence.

Two sentences meet if they share two of their rarest stems. Sorting brings together all that have the same two.
"""

from itertools import combinations
from typing import Self

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semsim.mining.tagged import Numbering
from semsim.options import option
from semsim.ranges import joined_ranges
from semsim.sentence_pairs.articles import Sentences
from semsim.sentence_pairs.batch import Lexicon, words_of
from semsim.sentence_pairs.pairs import MOST_CHARACTERS
from semsim.sentence_pairs.units import GOLDEN, Flags, Floats, Ids, Units, hashed

RAREST = 8
REACH = 8
"""Among the sentences that have the same two stems, each meets this many of the next."""
PARTNERS = 5
PAIRS_AT_ONCE = 1 << 14


@attrs.define(kw_only=True, slots=False)
class Closeness:
    """Which sentences are near enough to be classified, and yet no copies."""

    min_words: int = option(12, "how many different words a sentence must have", at_least=2)
    min_cosine: float = option(0.4, "how much of their rarer words two sentences must share", at_least=0, at_most=1)
    min_changes: int = option(4, "how many words must be in only one of the two", at_least=1)
    max_copied: int = option(15, "the most words in a row that both may have", at_least=1, at_most=1000)


@attrs.frozen(eq=False)
class Bags:
    """Each sentence's set of stems. Of sentences with the same set, the first stands for all."""

    running: NDArray[np.int32]
    """The stem of each of the sentences' `ids`."""
    sentence: Ids
    """Each row's place among all sentences."""
    stems: csr_array
    """The columns go from the rarest stem to the commonest."""
    counts: Ids
    """How many rows have each stem."""
    unfit: int
    """How many sentences were too short or too long."""

    @classmethod
    def of(cls, sentences: Sentences, lexicon: Lexicon, min_words: int) -> Self:
        words = [chunk if chunk.isalpha() else max(words_of(chunk), key=len, default="") for chunk in sentences.chunks]
        numbers = Numbering({"": 0})
        ids = numbers.of(lexicon.stems(words))[sentences.ids]
        every = csr_array((ids > 0, ids, sentences.starts), shape=(len(sentences), len(numbers)), copy=True)
        every.eliminate_zeros()
        every.sum_duplicates()
        fit = np.flatnonzero((np.diff(every.indptr) >= min_words) & (sentences.characters() <= MOST_CHARACTERS))
        fingerprints = every @ np.random.default_rng(0).integers(1 << 52, size=len(numbers))
        kept = np.sort(fit[np.unique(fingerprints[fit], return_index=True)[1]])
        stems = every[kept]
        counts = np.bincount(stems.indices, minlength=len(numbers))
        order = np.argsort(counts, kind="stable")
        return cls(ids, kept, stems[:, order].sorted_indices(), counts[order], len(sentences) - len(fit))

    def __len__(self) -> int:
        return len(self.sentence)

    def weights(self) -> Floats:
        """Each stem's squared inverse document frequency."""
        return np.log((len(self) + 1) / (self.counts + 0.5)) ** 2

    def compare(self, pairs: Ids) -> tuple[Floats, Ids]:
        """For rows of two: the cosine of their weighted stems, and how many stems only one of them has."""
        weights, sizes = self.weights(), np.diff(self.stems.indptr)
        lengths = np.sqrt(self.stems @ weights)
        cosines, changes = np.empty(len(pairs)), np.empty(len(pairs), np.int64)
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            one, other = pairs[part := slice(start, start + PAIRS_AT_ONCE)].T
            shared = self.stems[one].multiply(self.stems[other])
            cosines[part] = shared @ weights / (lengths[one] * lengths[other])
            changes[part] = sizes[one] + sizes[other] - 2 * np.diff(shared.indptr)
        return cosines, changes


def candidates(sentences: Sentences, bags: Bags, wanted: Closeness) -> tuple[Ids, Floats]:
    """Rows of two sentences of different articles, the earlier first, and their cosines."""
    pairs = _meetings(bags, sentences.article[bags.sentence])
    cosines, changes = bags.compare(pairs)
    is_close = (cosines >= wanted.min_cosine) & (changes >= wanted.min_changes)
    pairs, cosines = bags.sentence[pairs[is_close]], cosines[is_close]
    is_reworded = ~_shares_passage(pairs, bags.running, sentences.starts, wanted.max_copied + 1)
    pairs, cosines = pairs[is_reworded], cosines[is_reworded]
    is_best = _is_among_best(pairs, cosines)
    return pairs[is_best], cosines[is_best]


def _meetings(bags: Bags, article: Ids) -> Ids:
    bits = len(bags).bit_length()
    mask = (1 << bits) - 1
    entries = _entries(bags, bits)
    entries.sort()
    met = [np.empty(0, np.int64)]
    places = np.flatnonzero(entries[:-1] ^ entries[1:] <= mask)
    for offset in range(1, REACH + 1):
        places = places[places < len(entries) - offset]
        places = places[entries[places] ^ entries[places + offset] <= mask]
        one, other = entries[places] & mask, entries[places + offset] & mask
        met.append(_distinct((one << bits | other)[article[one] != article[other]]))
    codes = _distinct(np.concatenate(met))
    return np.column_stack([codes >> bits, codes & mask])


def _entries(bags: Bags, bits: int) -> Ids:
    """A number for each two of a row's rarest stems: their hash, and in the low `bits` the row."""
    shared = bags.stems[:, int(np.searchsorted(bags.counts, 2)) :]  # a stem of one sentence leads nowhere
    sizes, entries = np.diff(shared.indptr), []
    for one, other in combinations(range(RAREST), 2):
        rows = np.flatnonzero(sizes > other)
        first, second = (shared.indices[shared.indptr[rows] + at].astype(np.int64) for at in (one, other))
        entries.append(hashed(first * GOLDEN + second, 63 - bits) << bits | rows)
    return np.concatenate(entries)


def _distinct(codes: Ids) -> Ids:
    """Several times as fast as `np.unique`, which hashes."""
    codes.sort()
    return codes[np.diff(codes, prepend=-1) > 0]


def _shares_passage(pairs: Ids, running: NDArray[np.int32], starts: Ids, size: int) -> Flags:
    """So many words in a row are a quotation, a caption or a web page's furniture, which makes any two seem alike."""
    shares = np.empty(len(pairs), bool)
    for at in range(0, len(pairs), PAIRS_AT_ONCE):
        sentences = pairs[at : at + PAIRS_AT_ONCE].ravel()
        lengths = starts[sentences + 1] - starts[sentences]
        passages = Units.of(running[joined_ranges(starts[sentences], lengths)], lengths.tolist()).ngrams(size)
        shares[at : at + PAIRS_AT_ONCE] = passages.total(passages.found)[:, 0] > 0
    return shares


def _is_among_best(pairs: Ids, cosines: Floats) -> Flags:
    """Whether a pair is one of the `PARTNERS` closest for either of its sentences."""
    order = np.lexsort((-np.repeat(cosines, 2), pairs.ravel()))
    sentences = pairs.ravel()[order]
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(sentences, sentences)
    return np.minimum(ranks[::2], ranks[1::2]) < PARTNERS
