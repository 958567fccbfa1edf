"""Counts and joins neighbouring word ids. Joining is quicker than storing its result, so each reading repeats it."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import kernel
from semsim.corpus.encoded import LINE_END, EncodedCorpus
from semsim_builtin.stages.pair_table import ID_BITS, NUMBER, PAIR, pair_of, slot_of, table_of

Array = NDArray[Any]
Blocks = Iterator[NDArray[np.int32]]

ALPHANUMERIC = re.compile(r"[^\W_]")
UNSEEN = -1
BIT_MASK = 63


class _Pass(NamedTuple):
    table: Array
    """From each pair to its phrase's id + 1."""
    followers: Array
    """For each word, a bit for the ids that may join it. That spares nearly all the look-ups that would fail."""


class JoinedCorpus:
    """A corpus seen through the passes added so far. Phrases get ids after those of its words."""

    def __init__(self, corpus: EncodedCorpus, joiner: str) -> None:
        self._corpus = corpus
        self._joiner = joiner
        self._words = list(corpus.words)
        self._ids = {word: index for index, word in enumerate(self._words)}
        self._passes: list[_Pass] = []

    def add_pass(self, pairs: list[str]) -> None:
        ids = []
        for pair in pairs:
            first, second = pair.split(" ")
            ids.append((self._id(first), self._id(second), self._id(first + self._joiner + second)))
        firsts, seconds, phrases = np.array(ids, np.int64).reshape(-1, 3).T
        followers = np.zeros(len(self._words), np.int64)
        np.bitwise_or.at(followers, firsts, 1 << (seconds & BIT_MASK))
        rows = np.stack([firsts << ID_BITS | seconds, phrases + 1], axis=1)
        self._passes.append(_Pass(table_of(rows, 2 * len(rows)), followers))

    def best_pairs(self, threshold: float, min_count: int, *, punctuation: bool) -> list[str]:
        """The pairs whose score, (count(ab) - min_count) × tokens / (count(a) × count(b)), exceeds `threshold`."""
        counts = np.zeros(len(self._words), np.int64)
        for block in self._blocks():
            _count_words(block, counts)
        tokens = float(counts.sum())
        usable = np.where(counts > min_count, counts, 0).astype(np.float64)
        if not punctuation:
            usable[[at for at in np.flatnonzero(usable).tolist() if not ALPHANUMERIC.search(self._words[at])]] = 0
        pairs, together = self._count_pairs(usable, min_count, threshold / tokens).T
        firsts, seconds = np.divmod(pairs, 1 << ID_BITS)
        scores = (together - min_count) * tokens / (usable[firsts] * usable[seconds])
        best = np.lexsort((pairs, -scores))[: np.count_nonzero(scores > threshold)]
        return [f"{self._words[a]} {self._words[b]}" for a, b in zip(firsts[best], seconds[best], strict=True)]

    def renumbered(self) -> tuple[Blocks, Callable[[], list[str]]]:
        """What `write_corpus` takes: ids in order of appearance, without the words that only phrases now hold."""
        new_ids = np.full(len(self._words), UNSEEN, np.int32)

        def blocks() -> Blocks:
            seen = 0
            for block in self._blocks():
                renumbered, seen = _renumber(block, new_ids, seen)
                yield renumbered

        def words() -> list[str]:
            return [self._words[at] for at in np.argsort(new_ids)[np.count_nonzero(new_ids == UNSEEN) :].tolist()]

        return blocks(), words

    def _id(self, word: str) -> int:
        """A new one for a phrase, or for a word of the other corpus on which the pairs were learnt."""
        if self._ids.setdefault(word, len(self._words)) == len(self._words):
            self._words.append(word)
        return self._ids[word]

    def _blocks(self) -> Blocks:
        blocks = self._corpus.blocks()
        for joins in self._passes:
            blocks = _joined(blocks, joins)
        return blocks

    def _count_pairs(self, counts: Array, min_count: int, least_ratio: float) -> Array:
        """A row (pair, count) for each pair that occurs more than `min_count` times and could score enough."""
        table, size, capacity, previous = np.zeros((1, 2), np.int64), 0, 0, LINE_END
        for block in self._blocks():
            pairs, previous = _promising_pairs(block, previous, counts, min_count, least_ratio)
            if size + len(pairs) > capacity:
                table = table_of(table, capacity := max(size + len(pairs), capacity * 3 // 2))
            size += _tally(pairs, table)
        return table[table[:, NUMBER] > min_count]


def _joined(blocks: Iterable[NDArray[np.int32]], joins: _Pass) -> Blocks:
    """A block's last word waits for the next block. The corpus ends with a mark, so none is left waiting."""
    waiting = LINE_END
    for block in blocks:
        joined, waiting = _join(block, waiting, *joins)
        yield joined


@kernel
def _join(block: Array, waiting: int, table: Array, followers: Array) -> tuple[Array, int]:
    """Greedily from the left."""
    joined = np.empty(len(block) + 1, np.int32)
    written = 0
    for token in block:
        if waiting >= 0:
            phrase = 0
            if followers[waiting] >> (token & BIT_MASK) & 1 and token >= 0:
                phrase = table[slot_of(table, pair_of(waiting, token)), NUMBER]
            joined[written] = phrase - 1 if phrase else waiting
            written += 1
            if phrase:
                waiting = LINE_END
                continue
        waiting = token
        if token < 0:
            joined[written] = token
            written += 1
    return joined[:written], waiting


@kernel
def _count_words(block: Array, counts: Array) -> None:
    for token in block:
        if token >= 0:
            counts[token] += 1


@kernel
def _promising_pairs(block: Array, previous: int, counts: Array, min_count: int, least_ratio: float) -> Any:
    """A pair is no more frequent than its rarer word, which rules out most pairs with very frequent words."""
    pairs = np.empty(len(block), np.int64)
    written = 0
    for token in block:
        if previous >= 0 and token >= 0:
            first, second = counts[previous], counts[token]
            pairs[written] = pair_of(previous, token)
            written += first * second > 0 and min(first, second) - min_count + 1 > least_ratio * first * second
        previous = token
    return pairs[:written], previous


@kernel
def _tally(pairs: Array, table: Array) -> int:
    """Count `pairs`, and say how many were new."""
    new = 0
    for pair in pairs:
        slot = slot_of(table, pair)
        new += table[slot, NUMBER] == 0
        table[slot, PAIR] = pair
        table[slot, NUMBER] += 1
    return new


@kernel
def _renumber(block: Array, new_ids: Array, seen: int) -> tuple[Array, int]:
    renumbered = block.copy()
    for at, token in enumerate(block):
        if token >= 0:
            if new_ids[token] == UNSEEN:
                new_ids[token] = seen
                seen += 1
            renumbered[at] = new_ids[token]
    return renumbered, seen
