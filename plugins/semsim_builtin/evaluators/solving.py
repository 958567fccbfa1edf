"""Tells which analogy questions a model gets right, without scoring every word for every question.

A question is right if no rival scores as well as its answer. Questions reuse few words, so each block of rivals is
multiplied by those words alone, and a question's scores are put together from three rows of that product. A question
leaves at its first better rival, and skips each block in which its score has too low an upper bound.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import attrs
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from semsim.embeddings.settings import available_cores
from semsim.model import Model
from semsim.queries.lookup import unit
from semsim_builtin.evaluators.lookup import Lexicon

Scores = NDArray[np.float32]
Ids = NDArray[np.intp]

BLOCK_ROWS = 384  # smaller blocks have tighter bounds, larger ones faster products
BLOCK_CELLS = 1 << 22  # caps memory where a test set has very many words
CACHED_CELLS = 1 << 16
MOST_THREADS = 8
TIE = 1e-6  # float32 cannot order closer scores, and a tie is not a right answer
COSMUL_EPSILON = 1e-6  # gensim's


@attrs.frozen
class Method:
    """A rival's score is join(contrast(b, a), c), over its scaled cosines. `join` never falls as either side grows."""

    scale: Callable[[Scores], Scores]
    contrast: Callable[[Scores, Scores], Scores]
    join: np.ufunc


METHODS = {
    "3cosadd": Method(lambda cosines: cosines, np.subtract, np.add),
    # Levy and Goldberg (2014)
    "3cosmul": Method(
        lambda cosines: (0.5 + 0.5 * cosines).clip(min=0), lambda b, a: b / (a + COSMUL_EPSILON), np.multiply
    ),
}


def solve(questions: Ids, lexicon: Lexicon, model: Model, method: Method) -> NDArray[np.bool_]:
    """Whether each row (a, b, c, d) of word ids has d as its best candidate, apart from a, b and c."""
    bars = _answer_scores(questions, lexicon, method) - TIE
    unbeaten = (questions[:, :3] != questions[:, 3:]).all(axis=1) & np.isfinite(bars)
    block_rows = min(BLOCK_ROWS, 1 + BLOCK_CELLS // max(1, len(lexicon.words)))
    threads = min(available_cores(), MOST_THREADS)

    def sweep(thread: int) -> None:
        field = None
        for rivals, rival_words in _blocks(lexicon, model, block_rows, slice(thread, None, threads)):
            # From a copy: `flatnonzero` counts and then fills, and other threads may clear flags in between.
            if not len(members := np.flatnonzero(unbeaten.copy())):
                break
            if field is None or len(members) < 0.9 * len(field.members):
                field = _Field(questions, members, lexicon)
            cosines = method.scale(field.given @ rivals.T)
            bounds = method.join(field.best_contrasts(cosines, method), cosines.max(axis=1)[field.c])
            at_risk = np.flatnonzero(unbeaten[field.members] & (bounds >= bars[field.members]))
            for part in _parts(len(at_risk), len(rivals)):
                at = at_risk[part]
                members = field.members[at]
                scores = method.contrast(cosines[field.b[at]], cosines[field.a[at]])
                method.join(scores, cosines[field.c[at]], out=scores)
                if rival_words is not None:
                    for own_words in questions[members].T:
                        scores[own_words[:, None] == rival_words] = -np.inf
                unbeaten[members[scores.max(axis=1) >= bars[members]]] = False  # threads only ever clear

    # On a busy machine BLAS's own threads would wait for each other at every block.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        try:
            list(pool.map(sweep, range(threads)))
            return unbeaten.copy()
        finally:
            unbeaten[:] = False  # after Ctrl-C, this ends every sweep


class _Field:
    """Some of the questions, with their given words and their pairs (a, b) each listed once."""

    def __init__(self, questions: Ids, members: Ids, lexicon: Lexicon) -> None:
        self.members = members
        words, places = np.unique(questions[members, :3], return_inverse=True)
        self.given = lexicon.vectors[words]
        self.a, self.b, self.c = places.reshape(-1, 3).T
        pairs, self._pair_of = np.unique(self.a * len(words) + self.b, return_inverse=True)
        self._pair_a, self._pair_b = np.divmod(pairs, len(words))

    def best_contrasts(self, cosines: Scores, method: Method) -> Scores:
        best = [
            method.contrast(cosines[self._pair_b[part]], cosines[self._pair_a[part]]).max(axis=1)
            for part in _parts(len(self._pair_a), cosines.shape[1])
        ]
        return np.concatenate(best)[self._pair_of]


def _answer_scores(questions: Ids, lexicon: Lexicon, method: Method) -> Scores:
    """The score of each question's answer, in its best letter case."""
    forms = np.argsort(lexicon.words, kind="stable")
    counts = np.bincount(lexicon.words)
    starts = np.cumsum(counts) - counts
    best = np.full(len(questions), -np.inf, np.float32)
    for nth in range(counts.max(initial=0)):
        having = np.flatnonzero(counts[questions[:, 3]] > nth)
        for part in _parts(len(having), lexicon.vectors.shape[1]):
            at = having[part]
            answers = lexicon.vectors[forms[starts[questions[at, 3]] + nth]]
            a, b, c = (method.scale(np.vecdot(lexicon.vectors[words], answers)) for words in questions[at, :3].T)
            best[at] = np.maximum(best[at], method.join(method.contrast(b, a), c))
    return best


def _blocks(lexicon: Lexicon, model: Model, size: int, share: slice) -> Iterator[tuple[Scores, Ids | None]]:
    """A share of the candidates, at unit length. The test's words, the likeliest rivals, come first, with their ids."""
    for start in range(0, len(lexicon.words), size)[share]:
        yield lexicon.vectors[start : start + size], lexicon.words[start : start + size]
    for start in range(0, len(lexicon.is_test_word), size)[share]:
        rows = np.arange(start, min(start + size, len(lexicon.is_test_word)))
        if len(rows := rows[~lexicon.is_test_word[rows]]):
            yield unit(model.get_rows(rows)), None


def _parts(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows small enough to stay in the processor's cache."""
    step = 1 + CACHED_CELLS // width
    return (slice(start, start + step) for start in range(0, rows, step))
