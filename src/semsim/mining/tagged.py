"""Text with lemmas and entities, as a table of distinct tokens and an array of their numbers."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from semsim.storage import StoredFormat, pack_strings, unpack_strings

K = TypeVar("K", bound=Hashable)

TAGGED = StoredFormat("tagged text", 1)
PDT_SUFFIXES = re.compile(r"(?<=.)(?:-\d+)?(?:`.*|_[:;,^].*)|(?<=[^\W\d])-\d$")
NO_SPACE = re.compile(r" (?=[,.;:!?%)\]”]( |$)|['’](s|re|ve|ll|d|m)?( |$)|n['’]t\b)|(?<=[(\[$£„]) ")


class Token(NamedTuple):
    form: str
    lemma: str
    tag: str = ""
    """A Penn, Universal or PDT part of speech, if one is known."""
    entity: str = ""
    """The type of the entity that it is part of, as its source names it."""
    begins: bool = False
    """It starts an entity even if one of the same type ends just before it."""

    @property
    def base(self) -> str:
        """The lemma in small letters, without PDT's suffixes."""
        has_suffix = "_" in self.lemma or (len(self.tag) in (0, 15) and "-" in self.lemma and "-" not in self.form)
        return (PDT_SUFFIXES.sub("", self.lemma) if has_suffix or "`" in self.lemma else self.lemma).lower()


SENTENCE_END = Token("", "")


class Numbering(dict[K, int], Generic[K]):
    """Gives each new key the next number."""

    def __missing__(self, key: K) -> int:
        self[key] = number = len(self)
        return number

    def of(self, keys: Iterable[K]) -> NDArray[np.int32]:
        return np.fromiter(map(self.__getitem__, keys), np.int32)


class TaggedText:
    """`ids` indexes `tokens`. Number 0 is `SENTENCE_END`, which also opens and closes the array."""

    def __init__(self, tokens: Sequence[Token], ids: NDArray[np.int32]) -> None:
        self.tokens = tokens
        self.ids = ids

    @classmethod
    def of_items(cls, items: Iterable[K], parse: Callable[[K], Token | None]) -> Self:
        """Parse each distinct item, such as a line, once. One that gives None is left out."""
        tokens = Numbering({SENTENCE_END: 0})
        number = cache(lambda item: -1 if (token := parse(item)) is None else tokens[token])
        ids = np.fromiter(map(number, items), np.int32)
        return cls(list(tokens), np.pad(ids[ids >= 0], 1))

    @classmethod
    def of_sentences(cls, sentences: Iterable[Iterable[Token]]) -> Self:
        tokens = Numbering({SENTENCE_END: 0})
        ids = tokens.of(chain.from_iterable((*sentence, SENTENCE_END) for sentence in sentences))
        return cls(list(tokens), np.pad(ids, (1, 0)))

    @classmethod
    def joined(cls, parts: Iterable["TaggedText"]) -> Self:
        tokens = Numbering({SENTENCE_END: 0})
        ids = np.concatenate([np.zeros(1, np.int32), *(tokens.of(part.tokens)[part.ids[1:]] for part in parts)])
        return cls(list(tokens), ids)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """How often each of `tokens` occurs."""
        counts = np.zeros(len(self.tokens), np.int64)
        np.add.at(counts, self.ids, 1)
        return counts

    @cached_property
    def ends(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.ids == 0)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.ids))

    def __getitem__(self, span: slice) -> tuple[Token, ...]:
        return tuple(map(self.tokens.__getitem__, self.ids[span].tolist()))

    def sentences(self) -> Iterator[tuple[Token, ...]]:
        ends = self.ends.tolist()
        return (self[before + 1 : end] for before, end in pairwise(ends) if end > before + 1)

    def lines(self, spellings: Sequence[str]) -> Iterator[str]:
        """A sentence a line, in pieces, with each of `tokens` written as in `spellings`."""
        spelt = np.array(["\n", *(f"{spelling} " for spelling in spellings[1:])], object)
        cuts = [0, *self.ends[1:-1][:: 1 << 15].tolist(), len(self.ids) - 1]
        for start, end in pairwise(cuts):
            ids = self.ids[start : end + 1]
            yield "".join(spelt[ids[1:][(ids[1:] > 0) | (ids[:-1] > 0)]].tolist()).replace(" \n", "\n")

    def save(self, path: Path) -> None:
        *texts, begins = zip(*self.tokens, strict=True)
        state = {"texts": [pack_strings(column) for column in texts], "begins": np.array(begins), "ids": self.ids}
        TAGGED.save(path, state, durable=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        state = TAGGED.load(path)
        columns = [*map(unpack_strings, state["texts"]), state["begins"].tolist()]
        return cls(list(map(Token._make, zip(*columns, strict=True))), np.array(state["ids"]))


def spelt(tokens: Iterable[Token]) -> str:
    return " ".join([token.form for token in tokens])


def as_prose(words: str) -> str:
    """Close up the spaces that tokenizing put around punctuation."""
    return NO_SPACE.sub("", words)
