"""Queries as people type them, on the command line, in a file or at the prompt, and their answers as data."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import attrs

from semsim.errors import SemsimError, UnknownWordError
from semsim.queries.lookup import Vector
from semsim.queries.similarities import QUERIES_AT_ONCE, Neighbors, Query, Similarities

OPERATOR = re.compile(r"\s([-+])\s")
WEIGHTED = re.compile(r"(\d{1,9}(?:[.,]\d+)?)\s*\*\s*(\S.*)")

Q = TypeVar("Q", str, list[str])
Weighted = list[tuple[str, float]]


@attrs.frozen
class Answer:
    query: str | list[str]
    """A list for a question about several words."""
    data: dict[str, Any]
    """For JSON. It holds only `error` if there is no answer."""
    rows: Sequence[Sequence[str]] = ()


def answer_each(queries: Iterable[Q], answer: Callable[[Q], Answer]) -> Iterator[Answer]:
    """One bad query does not cost the others their answers."""
    for query in queries:
        try:
            yield answer(query)
        except SemsimError as error:
            yield Answer(query, {"error": str(error)})


def words_of(line: str) -> list[str]:
    """Tabs divide a line if it has any, so that a word may hold spaces."""
    return [word.strip() for word in line.split("\t" if "\t" in line else None) if word.strip()]


@attrs.frozen
class Questions:
    model: Similarities
    topn: int = 10
    restrict_vocab: int | None = None
    cosmul: bool = False
    sentences: bool = False

    def neighbors(self, lines: Iterable[str]) -> Iterator[Answer]:
        """Each line is a word, or a sum such as `king - man + 0.5*woman`."""
        return self._nearest(lines, self._sum_terms)

    def analogy(self, lines: Iterable[str]) -> Iterator[Answer]:
        """`a b c` asks: a is to b as c is to what?"""
        return self._nearest(
            map(words_of, lines), lambda words: list(zip(_exactly(3, words), (-1.0, 1.0, 1.0), strict=True))
        )

    def similarity(self, lines: Iterable[str]) -> Iterator[Answer]:
        def answer(words: list[str]) -> Answer:
            cosine = self.model.similarity(*map(self._vector, _exactly(2, words)))
            return Answer(words, {"similarity": _rounded(cosine)}, [[f"{cosine:.4f}"]])

        return answer_each(map(words_of, lines), answer)

    def odd(self, lines: Iterable[str]) -> Iterator[Answer]:
        def answer(words: list[str]) -> Answer:
            if len(self.model[words]) < 3:
                raise SemsimError(f"an odd one out needs 3 words or more, not {words}")
            ranked = self.model.rank_by_centrality(words)
            scores = _scored([(word, score) for score, word in ranked])
            return Answer(words, {"odd": ranked[-1][1], "centrality": scores}, [[ranked[-1][1]]])

        return answer_each(map(words_of, lines), answer)

    def vectors(self, lines: Iterable[str]) -> Iterator[Answer]:
        def answer(line: str) -> Answer:
            numbers = list(map(str, self._vector(line)))  # the fewest digits that keep a float32
            return Answer(line, {"vector": list(map(float, numbers))}, [[" ".join(numbers)]])

        return answer_each(lines, answer)

    def pieces(self, lines: Iterable[str]) -> Iterator[Answer]:
        def answer(line: str) -> Answer:
            self.model.get_vector(line)
            pieces, is_known = self.model.pieces(line), self.model.has_index_for(line)
            return Answer(line, {"in_vocabulary": is_known, "pieces": pieces}, [[" ".join(pieces)]])

        if self.model.composer is None:
            raise SemsimError("this model has vectors of whole words only, and no pieces")
        return answer_each(lines, answer)

    def _vector(self, text: str) -> Vector:
        if not self.sentences:
            return self.model[text]
        if not (vector := self.model.get_sentence_vector(text)).any():
            raise UnknownWordError(f"no word of {text!r} has a vector")
        return vector

    def _sum_terms(self, line: str) -> Weighted:
        parts = OPERATOR.split(line)
        terms = []
        for sign, term in zip(["+", *parts[1::2]], map(str.strip, parts[::2]), strict=True):
            weighted = WEIGHTED.fullmatch(term)
            if weighted and term in self.model.key_to_index:  # such as the word `2*2`
                weighted = None
            word, weight = (weighted[2], float(weighted[1].replace(",", "."))) if weighted else (term, 1.0)
            terms.append((word, -weight if sign == "-" else weight))
        return terms

    def _nearest(self, lines: Iterable[Q], terms_of: Callable[[Q], Weighted]) -> Iterator[Answer]:
        def by_cosmul(line: Q) -> Answer:
            found = self.model.most_similar_cosmul(terms_of(line), None, self.topn, self.restrict_vocab)
            assert isinstance(found, list)
            return _found(line, found)

        if self.cosmul:
            yield from answer_each(lines, by_cosmul)
            return
        pending = iter(lines)
        while batch := list(islice(pending, QUERIES_AT_ONCE)):
            queries: dict[int, Query] = {}
            answers: dict[int, Answer] = {}
            for at, line in enumerate(batch):
                try:
                    queries[at] = self.model.query(terms_of(line))
                except SemsimError as error:
                    answers[at] = Answer(line, {"error": str(error)})
            found = self.model.most_similar_batch(queries.values(), self.topn, self.restrict_vocab)
            answers |= {at: _found(batch[at], neighbors) for at, neighbors in zip(queries, found, strict=True)}
            yield from (answers[at] for at in range(len(batch)))


def _exactly(count: int, words: list[str]) -> list[str]:
    if len(words) != count:
        raise SemsimError(f"expected {count} words, not {words}")
    return words


def _found(line: str | list[str], neighbors: Neighbors) -> Answer:
    return Answer(line, {"neighbors": _scored(neighbors)}, [[word, f"{score:.4f}"] for word, score in neighbors])


def _scored(words: Neighbors) -> list[dict[str, Any]]:
    return [{"word": word, "score": _rounded(score)} for word, score in words]


def _rounded(score: float) -> float:
    return round(score, 6)
