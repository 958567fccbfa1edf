"""Gathers what a chunk's examples predict: their words' answers, and negatives."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.embeddings.pieces import Pieces
from semsim.embeddings.settings import Training
from semsim_builtin.trainers.sgd.answers import answers_of
from semsim_builtin.trainers.sgd.batches import Batch, PairBatches, WindowBatches
from semsim_builtin.trainers.sgd.labels import Negatives, Targets
from semsim_builtin.trainers.sgd.noise import draw_noise, noise_of
from semsim_builtin.trainers.sgd.products import BLOCK
from semsim_builtin.trainers.sgd.ragged import row_taker

Array = NDArray[Any]

PATH_CHANCE = 0.8
"""That a block trains a word in its midst, where each word costs a whole path. Farther words have less."""
REVISITS, REVISIT_LAG = 3, 16
"""Drawn negatives serve several blocks while they are in the cache, but none so near as to have the same words."""
FEWEST_DRAWS = 2
"""However many negatives are free. Rare rows, which are seldom predicted, would else need huge weights."""


class WindowTargets:
    """For blocks of neighbours that predict the words around them."""

    def __init__(
        self, outputs: Sequence[Pieces], batches: WindowBatches | PairBatches, training: Training, weight: float
    ) -> None:
        hierarchical = training.loss == "hierarchical"
        self._take_answers = row_taker(answers_of(outputs, batches.counts, hierarchical=hierarchical), 1)
        self._noise = noise_of(outputs, batches.counts, batches.keep, free_share=0)
        self._wanted = 0 if hierarchical else training.negative * len(outputs)
        self._window = training.window
        self._weight = weight
        shares = np.maximum(training.window + 1 - abs(np.arange(BLOCK) - BLOCK // 2), 0) / training.window
        self._thinning = float((np.delete(shares, BLOCK // 2) ** 2).sum() / PATH_CHANCE**2) if hierarchical else 0.0

    def __call__(self, batch: Batch, seed: int) -> Targets:
        examples, answers = batch.examples, self._take_answers(batch.outputs)
        blocks = np.arange(0, len(examples.centres), BLOCK)
        negatives = self._negatives(np.maximum.reduceat(examples.stops - examples.firsts - 1, blocks), seed)
        rows = answers.starts[np.maximum.reduceat(examples.stops, blocks)] - answers.starts[examples.firsts[blocks]]
        return Targets(
            answers,
            negatives,
            blocks[:0],
            False,
            self._window,
            self._thinning,
            seed,
            int((rows + negatives.counts).max()),
        )

    def _negatives(self, context_sizes: Array, seed: int) -> Negatives:
        """Enough for each block that none counts more than `weight` times, on average, for one example."""
        predictions = context_sizes * (self._window + 1) / (2 * self._window)
        counts = np.ceil(self._wanted * np.maximum(predictions / self._weight, 1)).astype(np.int64)
        starts = (counts.cumsum() - counts) // 2  # half serve the next block as well, while they are in the cache
        starts = starts[_revisited(len(starts), REVISITS)]
        rows = draw_noise(self._noise, int((starts + counts).max()), seed)
        return Negatives(rows, self._noise.weights, starts, counts, self._wanted / np.maximum(counts, 1))


class PlaceTargets:
    """For blocks of unrelated examples that predict one word at each of some places."""

    def __init__(self, outputs: Sequence[Pieces], batches: WindowBatches | PairBatches, training: Training) -> None:
        hierarchical = training.loss == "hierarchical"
        answers = answers_of(outputs, batches.counts, hierarchical=hierarchical)
        self._take_answers = row_taker(answers, 1)
        self._offsets = batches.offsets
        sizes, wanted = np.diff(answers.starts), training.negative * len(outputs)
        # Words from distant windows are a fair sample of the text, and their rows are multiplied anyway.
        self._has_free = isinstance(batches, WindowBatches)
        free = (BLOCK - 1) * np.average(sizes, weights=batches.counts * batches.keep + 1e-9) if self._has_free else 0
        draws = max(2 * math.ceil(round(wanted - free) / 2), FEWEST_DRAWS)  # rows are scored in pairs
        self._noise = noise_of(outputs, batches.counts, batches.keep, free / (free + draws))
        self._draws = 0 if hierarchical else draws
        self._scale = wanted / (free + draws)
        self._most_rows = (int(sizes.max(initial=0)) * BLOCK + draws) * len(self._offsets)

    def __call__(self, batch: Batch, seed: int) -> Targets:
        lists = -(-len(batch.examples.centres) // BLOCK) * len(self._offsets)
        starts = _revisited(lists, REVISITS if self._has_free else 1) * self._draws
        rows = draw_noise(self._noise, int(starts.max()) + self._draws, seed)
        negatives = Negatives(
            rows, self._noise.weights, starts, np.full(lists, self._draws), np.full(lists, self._scale)
        )
        return Targets(
            self._take_answers(batch.outputs),
            negatives,
            self._offsets,
            self._has_free,
            0,
            0.0,
            seed,
            self._most_rows,
        )


def _revisited(count: int, visits: int) -> Array:
    """For each of `count` lists, whose draws it takes."""
    rounds, within = np.divmod(np.arange(count), REVISIT_LAG)
    return rounds // visits * REVISIT_LAG + within
