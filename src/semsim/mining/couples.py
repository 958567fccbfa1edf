"""Finds couples: two entities in one sentence, and the few words between them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.mining.entity_types import merged_type
from semsim.mining.links import INVERSE_MARK, Domain
from semsim.mining.tagged import Numbering, TaggedText, Token, spelt

LONGEST_PART = 12
"""The most words that are taken from a run of mixed types."""

Span = tuple[int, int]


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


def find_couples(text: TaggedText, mentions: Mentions, max_context: int, *, join_adjacent: bool) -> list[Couple]:
    """Each distinct couple, in order of first occurrence. Couples that differ only in their tags are the same."""
    spellings = Numbering[tuple[str, ...]]()
    words = spellings.of((token.form, token.lemma, token.entity) for token in text.tokens)[text.ids].data
    gaps = mentions.starts[1:] - mentions.ends[:-1]
    sentence = np.searchsorted(text.ends, mentions.starts)
    lefts = np.flatnonzero((gaps >= 1) & (gaps <= max_context) & (sentence[1:] == sentence[:-1]))
    as_left, as_right = _Runs(text, mentions, words).sides() if join_adjacent else (mentions.starts, mentions.ends)
    lefts = lefts[(as_left[lefts] > 0) & (as_right[lefts + 1] > 0)]
    rights = lefts + 1
    columns = (as_left[lefts], mentions.ends[lefts], mentions.starts[rights], as_right[rights])
    domains = [[(left, right) for right in mentions.names] for left in mentions.names]
    couples: dict[bytes, Couple] = {}
    for start, opens, closes, end, left, right in _rows(*columns, mentions.types[lefts], mentions.types[rights]):
        key = words[start:end].tobytes()
        if key in couples:
            couples[key].places.append(start)
        else:
            couples[key] = Couple(domains[left][right], text, [start], opens - start, closes - start, end - start)
    return list(couples.values())


def _rows(*columns: NDArray[np.integer]) -> Iterator[tuple[int, ...]]:
    for start in range(0, len(columns[0]), 1 << 16):
        yield from zip(*(column[start : start + (1 << 16)].tolist() for column in columns), strict=True)


class _Runs:
    """Runs of adjacent entities. A run of one raw type is one entity.

    Of a mixed run, the entity is the part on the side of the context that is most often a whole run.
    """

    def __init__(self, text: TaggedText, mentions: Mentions, words: memoryview) -> None:
        self.text, self.mentions, self.words = text, mentions, words
        is_first = mentions.starts != np.roll(mentions.ends, 1)
        self.firsts, self.lasts = np.flatnonzero(is_first), np.flatnonzero(np.roll(is_first, -1))
        starts, ends = mentions.starts[self.firsts], mentions.ends[self.lasts]
        is_word = ends - starts == 1
        self.counts = Counter(words[start:end].tobytes() for start, end in _rows(starts[~is_word], ends[~is_word]))
        singles, counts = np.unique(np.asarray(words)[starts[is_word]], return_counts=True)
        self.counts.update({word.tobytes(): count for word, count in zip(singles, counts.tolist(), strict=True)})

    def sides(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For each mention, where its entity starts if it is on the left, and ends if on the right; 0 if unsettled."""
        as_left, as_right = self.mentions.starts.copy(), self.mentions.ends.copy()
        several = self.lasts > self.firsts
        for first, last in _rows(self.firsts[several], self.lasts[several]):
            starts, ends, types = (
                column[first : last + 1].tolist()
                for column in (self.mentions.starts, self.mentions.ends, self.mentions.types)
            )
            if len({token.entity for token in self.text[starts[0] : ends[-1]]}) == 1:
                as_left[last], as_right[first] = starts[0], ends[-1]
                continue
            size = self._settled_size(((start, ends[-1]) for start in reversed(starts)), types[::-1])
            as_left[last] = size and starts[-size]
            size = self._settled_size(((starts[0], end) for end in ends), types)
            as_right[first] = size and ends[size - 1]
        return as_left, as_right

    def _settled_size(self, parts: Iterator[Span], types: list[int]) -> int:
        """The mentions in the most frequent of ever longer `parts`, or 0 if their types do not merge into one."""
        counts = [self.counts[self.words[start:end].tobytes()] for start, end in islice(parts, LONGEST_PART)]
        size = max(range(len(counts)), key=lambda at: (counts[at], at)) + 1
        return size if len(set(types[:size])) == 1 else 0
