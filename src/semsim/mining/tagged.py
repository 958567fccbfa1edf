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

TAGGED = StoredFormat("tagged text", 2)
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


class Arc(NamedTuple):
    """A word's place in a dependency tree."""

    offset: int
    """How many words later its head stands. It is 0 for a root."""
    relation: str


NO_ARC = Arc(0, "")


class Parse(NamedTuple):
    """`ids` indexes `arcs`, and runs beside the text's. Number 0 is `NO_ARC`, for whatever was not parsed."""

    arcs: Sequence[Arc]
    ids: NDArray[np.int32]


class TaggedText:
    """`ids` indexes `tokens`. Number 0 is `SENTENCE_END`, which also opens and closes the array."""

    def __init__(self, tokens: Sequence[Token], ids: NDArray[np.int32], parse: Parse | None = None) -> None:
        self.tokens = tokens
        self.ids = ids
        self.parse = parse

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
    def of_trees(cls, sentences: Iterable[tuple[Iterable[Token], Iterable[Arc]]]) -> Self:
        trees, arcs = list(sentences), Numbering({NO_ARC: 0})
        ids = arcs.of(chain.from_iterable((*tree, NO_ARC) for _, tree in trees))
        text = cls.of_sentences(tokens for tokens, _ in trees)
        text.parse = Parse(list(arcs), np.pad(ids, (1, 0))) if len(arcs) > 1 else None
        return text

    @classmethod
    def joined(cls, parts: Iterable["TaggedText"]) -> Self:
        tokens, arcs = Numbering({SENTENCE_END: 0}), Numbering({NO_ARC: 0})
        ids = [np.zeros(1, np.int32)]
        arc_ids = ids.copy()
        for part in parts:
            ids.append(tokens.of(part.tokens)[part.ids[1:]])
            unparsed = np.broadcast_to(np.int32(0), len(ids[-1]))
            arc_ids.append(arcs.of(part.parse.arcs)[part.parse.ids[1:]] if part.parse else unparsed)
        parse = Parse(list(arcs), np.concatenate(arc_ids)) if len(arcs) > 1 else None
        return cls(list(tokens), np.concatenate(ids), parse)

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
        parse = self.parse and {"arcs": list(map(list, self.parse.arcs)), "ids": self.parse.ids}
        TAGGED.save(path, {**state, "parse": parse}, durable=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        state = TAGGED.load(path)
        columns = [*map(unpack_strings, state["texts"]), state["begins"].tolist()]
        parse = state["parse"] and Parse(list(map(Arc._make, state["parse"]["arcs"])), np.array(state["parse"]["ids"]))
        return cls(list(map(Token._make, zip(*columns, strict=True))), np.array(state["ids"]), parse)


def spelt(tokens: Iterable[Token]) -> str:
    return " ".join([token.form for token in tokens])


def as_prose(words: str) -> str:
    """Close up the spaces that tokenizing put around punctuation."""
    return NO_SPACE.sub("", words)
