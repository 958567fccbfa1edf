"""From words and sentences to their vectors."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.characters import normalize
from semsim.errors import OptionError, SemsimError, UnknownWordError
from semsim.frozen import Frozen
from semsim.protocols import Composer, Stage, Stemmer, Tokenizer
from semsim.queries.keys import Keys
from semsim.queries.precision import Matrix, Quantized, reciprocal, restore_matrices
from semsim.registry import Registry, installed
from semsim.storage import State

Vector = NDArray[np.float32]
Key = str | int | np.integer[Any]
"""A word, or its row."""
Term = Key | Vector


@attrs.frozen(eq=False, slots=False)
class StoredComposer:
    """Rebuilt only for the first unseen word, so known words need no plugin."""

    state: State
    registry: Registry | None

    @cached_property
    def component(self) -> Composer:
        registry = self.registry or installed()
        try:
            composer: type[Composer] = registry.find("composer", self.state["name"])
        except OptionError as error:
            raise SemsimError(f"this model needs a plugin that is not installed: {error}") from error
        return composer.from_state(restore_matrices(self.state["state"]), registry)


class Lookup:
    def __init__(
        self,
        keys: Sequence[str] | Keys,
        vectors: Matrix | Quantized,
        *,
        counts: NDArray[np.int64] | None = None,
        tokenizer: Frozen[Tokenizer] | None = None,
        stages: Sequence[Frozen[Stage]] = (),
        stemmer: Frozen[Stemmer] | None = None,
        composer: Composer | StoredComposer | None = None,
    ) -> None:
        self._keys = keys if isinstance(keys, Keys) else Keys(keys)
        self._rows = vectors if isinstance(vectors, Quantized) else np.asarray(vectors, np.float32)
        if len(self._rows.shape) != 2 or len(self._rows) != len(self._keys):
            raise OptionError(f"{len(self._keys):,} words need a row each, and the vectors are {self._rows.shape}")
        self.counts = counts
        self.tokenizer = tokenizer
        self.stages = stages
        self.stemmer = stemmer
        self._composer = composer

    @property
    def index_to_key(self) -> list[str]:
        return self._keys.words

    @property
    def key_to_index(self) -> dict[str, int]:
        return self._keys.rows

    @property
    def vectors(self) -> Matrix:
        """A row for each word. Asking for this expands a float16 or int8 model in memory."""
        if isinstance(self._rows, Quantized):
            self._rows = self._rows[:]
        return self._rows

    @property
    def vector_size(self) -> int:
        return int(self._rows.shape[1])

    @property
    def composer(self) -> Composer | None:
        return self._composer.component if isinstance(self._composer, StoredComposer) else self._composer

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self.index_to_key)

    def __contains__(self, keys: Key | Iterable[Key]) -> bool:
        try:
            self[keys]
        except (UnknownWordError, TypeError):
            return False
        return True

    def __getitem__(self, keys: Key | Iterable[Key]) -> Vector:
        """One word's vector, or a row for each of several."""
        if isinstance(keys, str | int | np.integer):
            return self.get_vector(keys)
        return np.array([self.get_vector(key) for key in keys], np.float32).reshape(-1, self.vector_size)

    def tokenize(self, text: str) -> list[str]:
        """Cut `text` as the model's corpus was cut."""
        tokens = self.tokenizer.component.tokenize(text) if self.tokenizer else normalize(text).split()
        for stage in self.stages:
            tokens = stage.component.rewrite_tokens(tokens)
        return tokens

    def spelling(self, word: str) -> str:
        """`word` as the vocabulary would spell it. Several tokens are joined as a phrase."""
        if self._keys.find(word) is not None:
            return word
        if self._keys.find(normalized := normalize(word)) is not None:
            return normalized
        spelt = "_".join(self.tokenize(word))
        if not self.tokenizer and self._keys.find(spelt) is None:
            row = self._keys.find_lookalike(spelt)
            return spelt if row is None else self.index_to_key[row]
        return spelt

    def get_index(self, key: Key, default: int | None = None) -> int:
        """The row of a word in the vocabulary."""
        row = self._row(key)
        if row is None and (row := default) is None:
            raise self._unknown(key, "is not in the vocabulary")
        return row

    def has_index_for(self, key: Key) -> bool:
        """Whether the word is in the vocabulary; `in` also counts words that get a vector from their pieces."""
        return self._row(key) is not None

    def get_vector(self, key: Key, norm: bool = False) -> Vector:
        row = self._row(key)
        vector = self._composed(key) if row is None else self._rows[row].copy()  # `+=` must not change the model
        return unit(vector) if norm else vector

    def get_rows(self, rows: slice | NDArray[np.intp]) -> Matrix:
        """`vectors[rows]`, without expanding the rest of a float16 or int8 model."""
        return self._rows[rows]

    def pieces(self, word: str) -> list[str]:
        """The pieces of `word` that have vectors, such as its n-grams."""
        return self.composer.pieces(spelt) if self.composer and (spelt := self.spelling(word)) else []

    def get_mean_vector(
        self,
        keys: Iterable[Term],
        weights: Sequence[float] | None = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Vector:
        """The weighted mean. Raw vectors are taken as they are, and no known word at all gives zeros."""
        terms = list(keys)
        if not terms or (weights is not None and len(weights) != len(terms)):
            raise OptionError("a mean needs at least one word, and as many weights as words")
        total, total_weight = np.zeros(self.vector_size, np.float32), 0.0
        for term, weight in zip(terms, [1.0] * len(terms) if weights is None else weights, strict=True):
            try:
                total += np.float32(weight) * self._term_vector(term, pre_normalize)
                total_weight += abs(weight)
            except UnknownWordError:
                if not ignore_missing:
                    raise
        return unit(total) if post_normalize else total / np.float32(total_weight or 1)

    def get_sentence_vector(self, sentence: str | Iterable[str]) -> Vector:
        """The mean of the unit vectors of a text's tokens, leaving out those that have none."""
        tokens = self.tokenize(sentence) if isinstance(sentence, str) else list(sentence)
        return self.get_mean_vector(tokens) if tokens else np.zeros(self.vector_size, np.float32)

    def get_normed_vectors(self) -> Matrix:
        return unit(self._rows[:])

    def _term_vector(self, term: Term, norm: bool = False) -> Vector:
        if not isinstance(term, np.ndarray):
            return self.get_vector(term, norm)
        if term.shape != (self.vector_size,) or not np.isfinite(term).all():
            raise OptionError(f"a vector must be {self.vector_size} finite numbers; this one has shape {term.shape}")
        return term.astype(np.float32)

    def _row(self, key: Key) -> int | None:
        if isinstance(key, int | np.integer):
            return int(key) if 0 <= key < len(self) else None
        if not isinstance(key, str):
            raise TypeError(f"expected a word or a row number, got {key!r}")
        if (row := self._keys.find(key)) is not None:
            return row
        try:
            return self._keys.find(self.spelling(key))
        except SemsimError:  # the tokenizer's plugin is missing, as `_composed` goes on to say
            return None

    def _composed(self, key: Key) -> Vector:
        try:
            spelt = isinstance(key, str) and self.spelling(key)
            vector = self.composer.vector(spelt) if spelt and self.composer else None
        except SemsimError as error:
            raise UnknownWordError(f"{key!r} is not in the vocabulary, and {error}") from error
        if vector is None:
            raise self._unknown(key, "has no vector")
        return vector

    def _unknown(self, key: Key, problem: str) -> UnknownWordError:
        cases = (key.lower(), key.capitalize(), key.upper()) if isinstance(key, str) else ()
        other = next((case for case in cases if self._keys.find(case) is not None), None)
        return UnknownWordError(f"{key!r} {problem}" + (f". Did you mean {other!r}?" if other else ""))


def lengths(vectors: Matrix) -> NDArray[np.float32]:
    return np.sqrt(np.vecdot(vectors, vectors))


def unit(vectors: Matrix) -> Matrix:
    """A vector, or each row, at length 1. Zeros stay zeros."""
    return vectors * reciprocal(np.asarray(lengths(vectors)))[..., None]
