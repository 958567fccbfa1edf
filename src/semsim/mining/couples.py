"""Finds couples: two entities in one sentence, and the few words between them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from itertools import islice, pairwise

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.mining.entity_types import merged_type
from semsim.mining.links import INVERSE_MARK, Domain
from semsim.mining.tagged import Numbering, TaggedText, Token, spelt
from semsim.workers import IN_PROCESS, Workers

LONGEST_PART = 12
"""The most words that are taken from a run of mixed types."""

LARGEST_SHARD_TOKENS = 1 << 24

Span = tuple[int, int]
Found = tuple[list[int], int, int, int, int, int]
"""A couple's places, `opens`, `closes` and `length`, and the numbers of its two types."""


@attrs.define(eq=False)
class Couple:
    """Its tokens are looked up on first use, since a count filter drops most couples unread."""

    domain: Domain
    text: TaggedText = attrs.field(repr=False)
    places: list[int]
    """Where in the text each occurrence starts."""
    opens: int
    closes: int
    """The context's span, counted from the start."""
    length: int

    @property
    def count(self) -> int:
        return len(self.places)

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return self.text[self.places[0] : self.places[0] + self.length]

    @property
    def left(self) -> tuple[Token, ...]:
        return self.tokens[: self.opens]

    @property
    def context(self) -> tuple[Token, ...]:
        return self.tokens[self.opens : self.closes]

    @property
    def right(self) -> tuple[Token, ...]:
        return self.tokens[self.closes :]

    def phrase(self, *, inverse: bool = False) -> str:
        return f"{INVERSE_MARK * inverse}{self.domain[0]} {spelt(self.context)} {self.domain[1]}"


@attrs.frozen
class Mentions:
    """The entities of a text, in order. `types` indexes `names`."""

    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    types: NDArray[np.int32]
    names: list[str]

    @classmethod
    def of(cls, text: TaggedText, changes: Mapping[str, str | None]) -> "Mentions":
        names = Numbering({"": 0})
        number = {raw: names[merged_type(raw, changes)] for raw in dict.fromkeys(token.entity for token in text.tokens)}
        type_of = np.array([number[token.entity] for token in text.tokens], np.int32)
        places = np.flatnonzero((type_of > 0)[text.ids])
        ids = text.ids[places]
        begins = np.array([token.begins for token in text.tokens])[ids]
        begins |= type_of[ids] != type_of[text.ids[places - 1]]
        return cls(places[begins], places[np.roll(begins, -1)] + 1, type_of[ids[begins]], list(names))

    def __len__(self) -> int:
        return len(self.starts)

    def within(self, start: int, end: int) -> "Mentions":
        """Those between two sentence ends, counted from the first."""
        kept = slice(*np.searchsorted(self.starts, [start, end]))
        return Mentions(self.starts[kept] - start, self.ends[kept] - start, self.types[kept], self.names)


def find_couples(
    text: TaggedText, mentions: Mentions, max_context: int, *, join_adjacent: bool, workers: Workers = IN_PROCESS
) -> list[Couple]:
    """Each distinct couple, in order of first occurrence. Couples that differ only in their tags are the same."""
    shards = _Shard.all_of(text, mentions, workers.shard_count)
    run_counts = Counter[bytes]() if join_adjacent else None
    if run_counts is not None:
        for counts in workers.map(_count_runs, shards):
            run_counts.update(counts)
    domains = [[(left, right) for right in mentions.names] for left in mentions.names]
    couples: dict[bytes, Couple] = {}
    for found in workers.map(partial(_couples_of, max_context, run_counts), shards):
        for key, (places, opens, closes, length, left, right) in found.items():
            if key in couples:
                couples[key].places += places
            else:
                couples[key] = Couple(domains[left][right], text, places, opens, closes, length)
    return list(couples.values())


@attrs.frozen
class _Shard:
    """Whole sentences, with a sentence end on either side. Its places count from the first of these."""

    offset: int
    words: NDArray[np.int32]
    """Equal for tokens that differ only in their tags, in every shard. 0 is a sentence end."""
    raw_types: NDArray[np.int32]
    """For each of the numbers in `words`."""
    mentions: Mentions

    @classmethod
    def all_of(cls, text: TaggedText, mentions: Mentions, count: int) -> list["_Shard"]:
        spellings = Numbering[tuple[str, ...]]()
        words = spellings.of((token.form, token.lemma, token.entity) for token in text.tokens)[text.ids]
        raw_types = Numbering[str]().of(entity for _, _, entity in spellings)
        count = max(count, len(words) // LARGEST_SHARD_TOKENS)
        cuts = np.unique(text.ends[np.searchsorted(text.ends, np.linspace(0, len(words) - 1, count + 1))]).tolist()
        return [
            cls(start, words[start : end + 1], raw_types, mentions.within(start, end)) for start, end in pairwise(cuts)
        ]


def _count_runs(shard: _Shard) -> Counter[bytes]:
    return _Runs(shard).counts()


def _couples_of(max_context: int, run_counts: Counter[bytes] | None, shard: _Shard) -> dict[bytes, Found]:
    mentions, words, offset = shard.mentions, shard.words.data, shard.offset
    gaps = mentions.starts[1:] - mentions.ends[:-1]
    sentence = np.searchsorted(np.flatnonzero(shard.words == 0), mentions.starts)
    lefts = np.flatnonzero((gaps >= 1) & (gaps <= max_context) & (sentence[1:] == sentence[:-1]))
    as_left, as_right = (mentions.starts, mentions.ends) if run_counts is None else _Runs(shard).sides(run_counts)
    lefts = lefts[(as_left[lefts] > 0) & (as_right[lefts + 1] > 0)]
    rights = lefts + 1
    columns = (as_left[lefts], mentions.ends[lefts], mentions.starts[rights], as_right[rights])
    found: dict[bytes, Found] = {}
    for start, opens, closes, end, left, right in _rows(*columns, mentions.types[lefts], mentions.types[rights]):
        key = words[start:end].tobytes()
        if key in found:
            found[key][0].append(offset + start)
        else:
            found[key] = [offset + start], opens - start, closes - start, end - start, left, right
    return found


def _rows(*columns: NDArray[np.integer]) -> Iterator[tuple[int, ...]]:
    for start in range(0, len(columns[0]), 1 << 16):
        yield from zip(*(column[start : start + (1 << 16)].tolist() for column in columns), strict=True)


class _Runs:
    """Runs of adjacent entities. A run of one raw type is one entity.

    Of a mixed run, the entity is the part on the side of the context that is most often a whole run.
    """

    def __init__(self, shard: _Shard) -> None:
        self.shard, self.mentions, self.words = shard, shard.mentions, shard.words.data
        is_first = self.mentions.starts != np.roll(self.mentions.ends, 1)
        self.firsts, self.lasts = np.flatnonzero(is_first), np.flatnonzero(np.roll(is_first, -1))

    def counts(self) -> Counter[bytes]:
        starts, ends = self.mentions.starts[self.firsts], self.mentions.ends[self.lasts]
        is_word = ends - starts == 1
        counts = Counter(self.words[start:end].tobytes() for start, end in _rows(starts[~is_word], ends[~is_word]))
        singles, times = np.unique(self.shard.words[starts[is_word]], return_counts=True)
        counts.update({word.tobytes(): count for word, count in zip(singles, times.tolist(), strict=True)})
        return counts

    def sides(self, counts: Counter[bytes]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For each mention, where its entity starts if it is on the left, and ends if on the right; 0 if unsettled."""
        as_left, as_right = self.mentions.starts.copy(), self.mentions.ends.copy()
        several, raw_types = self.lasts > self.firsts, self.shard.raw_types.data
        for first, last in _rows(self.firsts[several], self.lasts[several]):
            starts, ends, types = (
                column[first : last + 1].tolist()
                for column in (self.mentions.starts, self.mentions.ends, self.mentions.types)
            )
            if len({raw_types[word] for word in self.words[starts[0] : ends[-1]]}) == 1:
                as_left[last], as_right[first] = starts[0], ends[-1]
                continue
            size = self._settled_size(((start, ends[-1]) for start in reversed(starts)), types[::-1], counts)
            as_left[last] = size and starts[-size]
            size = self._settled_size(((starts[0], end) for end in ends), types, counts)
            as_right[first] = size and ends[size - 1]
        return as_left, as_right

    def _settled_size(self, parts: Iterator[Span], types: list[int], counts: Counter[bytes]) -> int:
        """The mentions in the most frequent of ever longer `parts`, or 0 if their types do not merge into one."""
        times = [counts[self.words[start:end].tobytes()] for start, end in islice(parts, LONGEST_PART)]
        size = max(range(len(times)), key=lambda at: (times[at], at)) + 1
        return size if len(set(types[:size])) == 1 else 0
