"""GloVe's weighted least squares, by stochastic descent without locks.

Most cells weigh next to nothing, so an epoch draws each with a chance in proportion to its weight, which leaves the
expected gradient as it is. AdaGrad keeps one sum for each vector, and not for each number, which halves the traffic.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semsim.compiling import helper, kernel
from semsim.simd import Code, Memory, Value, simd
from semsim_builtin.count_models.cells import row_sums

Floats = NDArray[np.float32]
Indices = NDArray[Any]

WORD, CONTEXT = 0, 1
BIAS, BIAS_SQUARES, VECTOR_SQUARES = 0, 1, 2
WORDS_A_TASK = 512
"""Their vectors stay in a core's cache."""
FETCHED_AHEAD = 2
FIRST_SPREAD = 10
FIRST_VECTOR_SQUARES = 0.01
BIAS_ROUNDS = 4
EMPTY = -np.inf
"""The logarithm of no count."""


@attrs.frozen
class Regression:
    targets: csr_array
    weights: Floats
    vectors: Floats
    """[WORD or CONTEXT, word, column]"""
    scalars: Floats
    """[WORD or CONTEXT, word, BIAS or one of the sums of squared gradients]"""
    random: np.random.Generator

    @classmethod
    def start(cls, targets: csr_array, weights: csr_array, dim: int, seed: int) -> Self:
        """The biases start near their best fit, or the vectors would spend epochs on the words' frequencies."""
        random, words = np.random.default_rng(seed), targets.shape[0]
        vectors = random.random((2, words, dim), np.float32)
        vectors -= 0.5
        vectors *= FIRST_SPREAD / max(dim, 100)
        masses = row_sums(weights).clip(min=np.finfo(np.float32).tiny)
        means = row_sums(targets, targets.data * weights.data) / masses
        biases = means / 2
        for _ in range(BIAS_ROUNDS):
            biases = (biases + means - weights @ biases.astype(np.float32) / masses) / 2
        scalars = np.ones((2, words, 3), np.float32)
        scalars[..., BIAS], scalars[..., VECTOR_SQUARES] = biases, FIRST_VECTOR_SQUARES
        return cls(targets, weights.data, vectors, scalars, random)

    def run_epoch(self, rate: float, least_weight: float, negative: int, threads: int) -> float:
        """Returns the weighted mean of the squared errors."""
        targets = self.targets

        def train(words: Indices, random: np.random.Generator) -> tuple[float, float]:
            rows, cells = draw_cells(words, targets.indptr, self.weights, least_weight, random.random())
            weights = np.maximum(self.weights[cells], np.float32(least_weight))
            steps = [(rows, targets.indices[cells], targets.data[cells], weights)]
            for _ in range(negative):
                columns = random.permutation(steps[0][1])
                at = np.flatnonzero(are_empty(rows, columns, targets.indptr, targets.indices))
                steps.append((rows[at], columns[at], np.full(len(at), EMPTY, np.float32), weights[at]))
            order = random.permutation(sum(len(some[0]) for some in steps))
            rows, columns, values, shares = (np.concatenate(parts)[order] for parts in zip(*steps, strict=True))
            return descend(self.vectors, self.scalars, rows, columns, values, shares, rate), float(weights.sum())

        words = self.random.permutation(targets.shape[0])
        tasks = np.array_split(words, len(words) // WORDS_A_TASK + 1)
        with ThreadPoolExecutor(threads) as pool:
            loss, weight = np.sum(list(pool.map(train, tasks, self.random.spawn(len(tasks)))), axis=0)
        return float(loss / (weight or 1))


@kernel
def draw_cells(words: Indices, starts: Indices, weights: Floats, least_weight: float, offset: float) -> Indices:
    """Rows and cells: one for every `least_weight` of the weights as they add up, so the heavier ones all."""
    drawn = np.empty((2, (starts[words + 1] - starts[words]).sum() + 1), np.int64)
    count, missing = 0, offset * least_weight
    for word in words:
        for cell in range(starts[word], starts[word + 1]):
            missing -= min(weights[cell], least_weight)
            if missing <= 0:
                drawn[0, count], drawn[1, count] = word, cell
                count += 1
                missing += least_weight
    return drawn[:, :count]


@kernel
def are_empty(rows: Indices, columns: Indices, starts: Indices, filled: Indices) -> NDArray[np.bool_]:
    """Each of `rows` has at least one cell, and its columns in `filled` ascend."""
    found = np.empty(len(rows), np.bool_)
    for at in range(len(rows)):
        first, size = np.int64(starts[rows[at]]), np.int64(starts[rows[at] + 1] - starts[rows[at]])
        while size > 1:  # a binary search with no branch to mispredict
            half = size >> 1
            first += half * (filled[first + half] <= columns[at])
            size -= half
        found[at] = filled[first] != columns[at]
    return found


@kernel
def descend(
    vectors: Floats, scalars: Floats, rows: Indices, columns: Indices, targets: Floats, weights: Floats, rate: float
) -> float:
    """One step for each cell. Returns the sum of the weighted squared errors of those that are not EMPTY."""
    loss, dim = 0.0, vectors.shape[2]
    for at in range(len(rows)):
        ahead = columns[min(at + FETCHED_AHEAD, len(rows) - 1)]
        _fetch(vectors, (vectors.shape[1] + ahead) * dim, dim)
        loss += _step(vectors, scalars, rows[at], columns[at], targets[at], weights[at], np.float32(rate))
    return loss


@helper
def _step(vectors: Floats, scalars: Floats, row: int, column: int, target: Any, weight: Any, rate: Any) -> float:
    word, context = vectors[WORD, row], vectors[CONTEXT, column]
    product = word_square = context_square = np.float32(0)
    for i in range(len(word)):
        product += word[i] * context[i]
        word_square += word[i] * word[i]
        context_square += context[i] * context[i]
    guess = product + scalars[WORD, row, BIAS] + scalars[CONTEXT, column, BIAS]
    # An empty cell says only that the count is below 1: its loss is ln(1 + exp(guess)), as in Swivel.
    error = np.float32(1 / (1 + np.exp(-guess))) if target == EMPTY else guess - target
    gradient, dim = weight * error, np.float32(len(word))
    word_step = _adapt(scalars[WORD, row], gradient, context_square / dim, rate)
    context_step = _adapt(scalars[CONTEXT, column], gradient, word_square / dim, rate)
    for i in range(len(word)):
        word[i], context[i] = word[i] - word_step * context[i], context[i] - context_step * word[i]
    return 0.0 if target == EMPTY else gradient * error


@helper
def _adapt(scalars: Floats, gradient: Any, partner_square: Any, rate: Any) -> np.float32:
    """Move a bias, and give the multiple of the partner's vector that its own vector loses."""
    scalars[BIAS_SQUARES] += gradient * gradient
    scalars[VECTOR_SQUARES] += gradient * gradient * partner_square
    scalars[BIAS] -= rate * gradient / np.sqrt(scalars[BIAS_SQUARES])
    return rate * gradient / np.sqrt(scalars[VECTOR_SQUARES])


@simd
def _fetch(code: Code, array: Memory, start: Value, width: Value) -> None:
    (array + start).prefetch_all(width)
