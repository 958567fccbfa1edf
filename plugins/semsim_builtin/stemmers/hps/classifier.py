"""Stage 2: a maximum-entropy classifier that tells how many letters of a word are its suffix."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.storage import State

Floats = NDArray[np.float64]

SHORTEST_ROOT = 3
"""A cut is valid if it leaves this many letters."""
LENGTH_SLOTS = 11
NGRAM_SIZES = (1, 2, 3)
MIN_SUFFIX_COUNT = 3
MIN_NGRAM_COUNT = 5
PRIOR_VARIANCE = 100
LBFGS = {"maxcor": 3, "maxiter": 1000, "ftol": 1e-4, "gtol": 1e-3}
"""The authors' history and stopping rules."""
WORDS_AT_ONCE = 1 << 15


@attrs.frozen
class Features:
    max_suffix: int
    suffix_shares: dict[str, float]
    """Of the words that end in these letters, the share whose suffix they are."""
    ngram_shares: dict[str, float]
    """Of the valid cuts that follow these letters, the share that end a stem."""

    @classmethod
    def count(cls, pairs: Sequence[tuple[str, str]], max_suffix: int) -> Self:
        words = [stem + suffix for stem, suffix in pairs]
        cuts = [(word, len(word) - length) for word in words for length in range(max_suffix + 1)]
        cuts = [(word, at) for word, at in cuts if at >= SHORTEST_ROOT]
        suffixes = Counter(suffix for _, suffix in pairs if suffix)
        endings = Counter(word[at:] for word, at in cuts)
        stem_ends = Counter(stem[-size:] for stem, _ in pairs for size in NGRAM_SIZES)
        cut_ends = Counter(word[at - size : at] for word, at in cuts for size in NGRAM_SIZES)
        return cls(
            max_suffix, _shares(suffixes, endings, MIN_SUFFIX_COUNT), _shares(stem_ends, cut_ends, MIN_NGRAM_COUNT)
        )

    def of(self, words: Sequence[str]) -> Floats:
        """A row for each word: its length, then for each cut the suffix and the n-grams before it."""
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        columns = [lengths == length for length in range(LENGTH_SLOTS)]
        for cut in range(self.max_suffix + 1):
            parts = [(self.ngram_shares, slice(-cut - size, -cut or None)) for size in NGRAM_SIZES]
            parts += [(self.suffix_shares, slice(-cut, None))] if cut else []
            is_valid = lengths - cut >= SHORTEST_ROOT
            columns += [is_valid * np.array([shares.get(word[part], 0.0) for word in words]) for shares, part in parts]
        return np.array(columns, np.float64).T


@attrs.frozen(eq=False)
class SuffixClassifier:
    features: Features
    weights: Floats
    """A row for each suffix length, and a column for each feature."""
    examples: int

    @classmethod
    def fit(cls, pairs: Sequence[tuple[str, str]], max_suffix: int) -> Self:
        features = Features.count(pairs, max_suffix)
        rows = features.of([stem + suffix for stem, suffix in pairs])
        lengths = np.array([len(suffix) for _, suffix in pairs], np.int64)
        return cls(features, fit_softmax(rows, lengths, max_suffix + 1), len(pairs))

    def suffix_lengths(self, words: Sequence[str]) -> list[int]:
        batches = (words[start : start + WORDS_AT_ONCE] for start in range(0, len(words), WORDS_AT_ONCE))
        scores = (np.einsum("wf,cf->wc", self.features.of(batch), self.weights) for batch in batches)
        return [length for batch in scores for length in batch.argmax(axis=1).tolist()]

    def get_state(self) -> State:
        return {"features": attrs.asdict(self.features), "weights": self.weights, "examples": self.examples}

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(Features(**state["features"]), state["weights"], state["examples"])


def fit_softmax(rows: Floats, classes: NDArray[np.int64], class_count: int) -> Floats:
    """The most probable weights under a Gaussian prior."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax
    from threadpoolctl import threadpool_limits

    width = rows.shape[1]
    is_true = np.arange(class_count)[:, None] == classes

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(weights.reshape(class_count, width) @ rows.T, axis=0)
        loss = weights @ weights / (2 * PRIOR_VARIANCE) - logs[is_true].sum()
        return loss, weights / PRIOR_VARIANCE + ((np.exp(logs) - is_true) @ rows).ravel()

    with threadpool_limits(1):  # on a busy machine, BLAS threads wait for each other ten times as long as they work
        best = minimize(loss_and_gradient, np.zeros(class_count * width), jac=True, method="L-BFGS-B", options=LBFGS)
    return best.x.reshape(class_count, width)


def _shares(hits: Counter[str], chances: Counter[str], min_hits: int) -> dict[str, float]:
    return {letters: count / chances[letters] for letters, count in hits.items() if count >= min_hits}
