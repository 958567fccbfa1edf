"""A word's stem and its suffix, each as one piece."""

from collections.abc import Iterator, Sequence

import attrs

from semsim.options import inherited
from semsim.protocols import Decomposer, Stemmer
from semsim.stems import split_words, stems_of


@attrs.frozen
class _Stemming(Decomposer):
    stemmer: Stemmer = inherited("what finds the stem")

    def pieces(self, word: str) -> Sequence[str]:
        return next(self.pieces_of_all([word]))


class Stem(_Stemming):
    """The word's stem."""

    def pieces_of_all(self, words: Sequence[str]) -> Iterator[Sequence[str]]:
        return ([stem] for stem in stems_of(self.stemmer, words))


class Suffix(_Stemming):
    """What follows the stem, spelt `-em`. Words with no suffix share the piece `-`."""

    def pieces_of_all(self, words: Sequence[str]) -> Iterator[Sequence[str]]:
        return ([f"-{suffix}"] for _, suffix in split_words(self.stemmer, words))
