"""Questions about cosines, under the names and signatures of gensim's `KeyedVectors`."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, overload

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.errors import OptionError, UnknownWordError
from semsim.queries.lookup import Key, Lookup, Term, Vector, lengths, unit
from semsim.queries.precision import Matrix, Quantized, reciprocal, row_blocks
from semsim.queries.ranking import best_first

if TYPE_CHECKING:
    from semsim.queries.sketch import Sketch

Terms = Term | Iterable[Term | tuple[Term, float]] | None
Neighbors = list[tuple[str, float]]
Scores = NDArray[np.float32]

SCORES_AT_ONCE = 1 << 25
QUERIES_AT_ONCE = 256
COSMUL_EPSILON = 1e-6
SCANS_BEFORE_SKETCHING = 20
"""Making the sketch costs about as much as this many scans."""
FEWEST_SKETCHED_VALUES = 1 << 25
"""A smaller matrix is scanned just as fast without a sketch."""
LONGEST_SHORTLIST = 0.05
"""As a share of the rows. Gathering more of them takes longer than a scan."""


@attrs.frozen(eq=False)
class Query:
    """A direction to search in, and the rows that were asked about and so are no answer."""

    direction: Vector
    asked: frozenset[int]


class Similarities(Lookup):
    _scans = 0

    @property
    def vectors(self) -> Matrix:
        """A row for each word. Asking for this expands a float16 or int8 model in memory."""
        self._forget_sketch()  # the caller may be about to change them
        return super().vectors

    @overload
    def most_similar(
        self,
        positive: Terms = ...,
        negative: Terms = ...,
        topn: int = ...,
        clip_start: int = ...,
        clip_end: int | None = ...,
        restrict_vocab: int | None = ...,
    ) -> Neighbors: ...

    @overload
    def most_similar(self, positive: Terms = ..., negative: Terms = ..., *, topn: None, **limits: Any) -> Scores: ...

    def most_similar(  # type: ignore[misc]
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        clip_start: int = 0,
        clip_end: int | None = None,
        restrict_vocab: int | None = None,
    ) -> Neighbors | Scores:
        """The words nearest to `positive` minus `negative`, with their cosines; every cosine if `topn` is None."""
        query = self.query(positive, negative)
        rows = self._searched(restrict_vocab) if restrict_vocab else range(len(self))[clip_start : clip_end or None]
        if topn is None:
            return self._cosines(query.direction[None], rows)[0]
        return self._nearest(query, topn, rows)

    def most_similar_batch(
        self, queries: Iterable[Terms | Query], topn: int = 10, restrict_vocab: int | None = None
    ) -> Iterator[Neighbors]:
        """`most_similar` for each of any number of queries, which share their passes over the vectors."""
        rows = self._searched(restrict_vocab)
        at_once = min(QUERIES_AT_ONCE, SCORES_AT_ONCE // max(len(rows), 1) + 1)
        pending = (query if isinstance(query, Query) else self.query(query) for query in queries)
        while batch := list(islice(pending, at_once)):
            directions = np.array([query.direction for query in batch])
            yield from [
                self._best(scores, topn, query.asked, rows)
                for query, scores in zip(batch, self._cosines(directions, rows), strict=True)
            ]

    def query(self, positive: Terms = None, negative: Terms = None) -> Query:
        """A (term, weight) pair keeps its weight, sign included, on either side."""
        weighted = _weighted(positive, 1.0) + _weighted(negative, -1.0)
        terms, weights = [term for term, _ in weighted], [weight for _, weight in weighted]
        direction = self.get_mean_vector(terms, weights, post_normalize=True, ignore_missing=False)
        rows = (self._row(term) for term in terms if not isinstance(term, np.ndarray))
        return Query(direction, frozenset(row for row in rows if row is not None))

    def most_similar_cosmul(
        self, positive: Terms = None, negative: Terms = None, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Neighbors | Scores:
        """3CosMul (Levy and Goldberg, 2014): the product of the positive terms' cosines over the negative ones'."""
        asked, rows = self.query(positive, negative).asked, self._searched(restrict_vocab)
        weighted = _weighted(positive, 1.0) + _weighted(negative, -1.0)
        weights = np.array([weight for _, weight in weighted])
        if (abs(weights) != 1).any():
            raise OptionError("3CosMul takes no weights")
        shifted = (1 + self._cosines(self._units(term for term, _ in weighted), rows)) / 2
        scores = shifted[weights > 0].prod(axis=0) / (shifted[weights < 0].prod(axis=0) + COSMUL_EPSILON)
        return scores if topn is None else self._best(scores, topn, asked, rows)

    def similar_by_key(self, key: Key, topn: int = 10, restrict_vocab: int | None = None) -> Neighbors:
        return self.most_similar(key, topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_word(self, word: str, topn: int = 10, restrict_vocab: int | None = None) -> Neighbors:
        return self.similar_by_key(word, topn, restrict_vocab)

    def similar_by_vector(self, vector: Vector, topn: int = 10, restrict_vocab: int | None = None) -> Neighbors:
        return self.most_similar([np.asarray(vector)], topn=topn, restrict_vocab=restrict_vocab)

    def similarity(self, w1: Term, w2: Term) -> float:
        first, second = self._units([w1, w2])
        return float(np.clip(first @ second, -1, 1))

    def n_similarity(self, ws1: Iterable[Term], ws2: Iterable[Term]) -> float:
        """The cosine of two groups' means."""
        first, second = (self.get_mean_vector(self._known(words), pre_normalize=False) for words in (ws1, ws2))
        return self.similarity(first, second)

    def distance(self, w1: Term, w2: Term) -> float:
        return 1 - self.similarity(w1, w2)

    def distances(self, word_or_vector: Term, other_words: Sequence[Term] = ()) -> Scores:
        """To each of `other_words`, or to the whole vocabulary."""
        direction = self._units([word_or_vector])
        if len(other_words):
            return 1 - self._units(other_words) @ direction[0]
        return 1 - self._cosines(direction, range(len(self)))[0]

    def most_similar_to_given(self, key1: Term, keys_list: Sequence[str]) -> str:
        if not len(keys_list):
            raise OptionError("there are no words to choose from")
        return keys_list[int(self.distances(key1, keys_list).argmin())]

    def closer_than(self, key1: Key, key2: Key) -> list[str]:
        distances, own = self.distances(key1), self._row(key1)
        return [
            self.index_to_key[row] for row in np.flatnonzero(distances < distances[self.get_index(key2)]) if row != own
        ]

    def rank(self, key1: Key, key2: Key) -> int:
        """The place of `key2` among the neighbours of `key1`, from 1."""
        return len(self.closer_than(key1, key2)) + 1

    def rank_by_centrality(self, words: Iterable[str], use_norm: bool = True) -> list[tuple[float, str]]:
        """Each word's likeness to the mean of them all, highest first."""
        known = self._known(words)
        vectors = self._units(known) if use_norm else self[known]
        return sorted(zip((vectors @ unit(vectors.mean(axis=0))).tolist(), known, strict=True), reverse=True)

    def doesnt_match(self, words: Iterable[str]) -> str:
        return self.rank_by_centrality(words)[-1][1]

    def fill_norms(self, force: bool = False) -> None:
        """Lengths are worked out once. After changing `vectors` in place, call this with `force`."""
        if force:
            vars(self).pop("_inverse_lengths", None)
            self._forget_sketch()
        _ = self._inverse_lengths

    @cached_property
    def _inverse_lengths(self) -> NDArray[np.float32]:
        return reciprocal(np.concatenate([lengths(self._rows[rows]) for rows in row_blocks(len(self))]))

    @cached_property
    def _sketch(self) -> "Sketch":
        from semsim.queries.sketch import Sketch

        return Sketch(self._rows, self._inverse_lengths)

    def _forget_sketch(self) -> None:
        self._scans = 0
        vars(self).pop("_sketch", None)

    def _nearest(self, query: Query, topn: int, rows: range) -> Neighbors:
        is_large = len(rows) * self.vector_size >= FEWEST_SKETCHED_VALUES and 2 * len(rows) > len(self)
        self._scans += is_large
        if is_large and self._scans > SCANS_BEFORE_SKETCHING and topn > 0:
            few = self._sketch.shortlist(query.direction, rows, topn + len(query.asked))
            if len(few) <= len(rows) * LONGEST_SHORTLIST:
                scores = self._rows[few] @ query.direction * self._inverse_lengths[few]
                return self._best(scores, topn, query.asked, few.tolist())
        return self._best(self._cosines(query.direction[None], rows)[0], topn, query.asked, rows)

    def _cosines(self, directions: Matrix, rows: range) -> Scores:
        """Of each unit vector in `directions` with each of the `rows`."""
        searched = slice(rows.start, rows.stop)
        if isinstance(self._rows, Quantized):
            scores, stored = np.empty((len(directions), len(rows)), np.float32), self._rows.part(searched)
            for block in row_blocks(len(rows)):
                scores[:, block] = directions @ stored[block].T
        else:
            scores = directions @ self._rows[searched].T
        scores *= self._inverse_lengths[searched]
        return scores

    def _best(self, scores: Scores, topn: int, asked: frozenset[int], rows: Sequence[int]) -> Neighbors:
        if topn < 1:
            return []
        places = [place for place in best_first(scores, topn + len(asked)).tolist() if rows[place] not in asked]
        return [(self.index_to_key[rows[place]], float(scores[place])) for place in places[:topn]]

    def _searched(self, restrict_vocab: int | None) -> range:
        return range(len(self))[: restrict_vocab or None]

    def _units(self, terms: Iterable[Term]) -> Matrix:
        return unit(np.array([self._term_vector(term) for term in terms]))

    def _known(self, words: Iterable[Any]) -> list[Any]:
        """Leave out words without a vector, as gensim does, but say so. A text is tokenized."""
        known: list[Term] = []
        unknown: list[Term] = []
        for word in self.tokenize(words) if isinstance(words, str) else words:
            (known if isinstance(word, np.ndarray) or word in self else unknown).append(word)
        if not known:
            raise UnknownWordError(f"none of these words has a vector: {unknown}")
        if unknown:
            logging.getLogger("semsim").warning("Left out, for want of a vector: %s", unknown)
        return known


def _weighted(terms: Terms, weight: float) -> list[tuple[Term, float]]:
    if terms is None:
        return []
    if isinstance(terms, str | int | np.integer) or (
        isinstance(terms, np.ndarray) and terms.dtype.kind == "f" and terms.ndim == 1
    ):
        return [(terms, weight)]
    items: Iterable[Any] = terms
    return [(item[0], item[1]) if isinstance(item, tuple | list) else (item, weight) for item in items]
