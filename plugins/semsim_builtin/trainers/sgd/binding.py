"""Lays a plan's step out as the flat arrays that compiled code works on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.plan import Step, Weights
from semsim.embeddings.schedule import Chunk, Tally
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim_builtin.trainers.sgd.answers import answers_of
from semsim_builtin.trainers.sgd.descent import Outputs, descend
from semsim_builtin.trainers.sgd.inputs import Inputs
from semsim_builtin.trainers.sgd.labels import Negatives, Targets
from semsim_builtin.trainers.sgd.noise import draw_noise, noise_of
from semsim_builtin.trainers.sgd.products import BLOCK
from semsim_builtin.trainers.sgd.ragged import Ragged, interleave, take_rows
from semsim_builtin.trainers.sgd.windows import Examples, draw_windows, for_cbow, keep_chances, sampling_of

MOST_LABELS = {
    ("skipgram", "negative"): 48.0,
    ("skipgram", "hierarchical"): 24.0,
    ("cbow", "negative"): 24.0,
    ("cbow", "hierarchical"): 6.0,
}
"""On one output row in one step. Only the top of a tree and the most frequent words have more."""


class BoundStep:
    def __init__(
        self,
        step: Step,
        weights: Weights,
        corpus: EncodedCorpus,
        vocabulary: Vocabulary,
        training: Training,
        negative_weight: float,
    ) -> None:
        self._tables = dict(weights)  # the addresses below are valid only while these live
        self._tokens = corpus.tokens
        self._window = training.window
        self._skipgram = training.objective == "skipgram"
        self._negative_weight = negative_weight
        keep = keep_chances(vocabulary.counts, training.sample)
        self._sampling = sampling_of(vocabulary, keep)
        self._inputs = _inputs(step, weights)
        self._outputs = _outputs(step, weights, MOST_LABELS[training.objective, training.loss])
        predicted = [table.pieces for table in step.outputs]
        hierarchical = training.loss == "hierarchical"
        self._answers = answers_of(predicted, vocabulary.counts, hierarchical=hierarchical)
        self._noise = noise_of(predicted, vocabulary.counts, keep)
        self._wanted = 0 if hierarchical else training.negative * len(predicted)
        # A fading window has less noise and more rows. That pays where a word is one row, and not a whole path.
        self._fading_window = training.window if self._skipgram and not hierarchical else 0

    def __call__(self, chunk: Chunk) -> Tally:
        examples, tokens = self.examples(chunk)
        if not len(examples.centres):
            return Tally(tokens=tokens)
        inputs = self._inputs._replace(rows=take_rows(self._inputs.rows, examples.words, len(self._inputs.columns)))
        return Tally(*descend(examples, inputs, self._outputs, self.targets(examples, chunk), chunk.rate), tokens)

    def examples(self, chunk: Chunk) -> tuple[Examples, int]:
        examples, tokens = draw_windows(self._tokens, chunk.slices, self._sampling, self._window, chunk.epoch_seed)
        return examples if self._skipgram else for_cbow(examples, BLOCK), tokens

    def targets(self, examples: Examples, chunk: Chunk) -> Targets:
        blocks = np.arange(0, len(examples.centres), BLOCK)
        answers = take_rows(self._answers, examples.words, 1)
        negatives = self._negatives(np.maximum.reduceat(examples.stops - examples.firsts - 1, blocks), chunk.seed)
        rows = np.add.reduceat(answers.starts[examples.stops] - answers.starts[examples.firsts], blocks)
        most_rows = int(min((rows + negatives.counts).max(), self._outputs.stops[-1]))
        return Targets(answers, negatives, self._skipgram, self._fading_window, most_rows)

    def _negatives(self, context_sizes: NDArray[Any], seed: int) -> Negatives:
        """Enough for each block that none counts more than `negative_weight` times, on average, for one example."""
        predictions = context_sizes * (self._window + 1) / (2 * self._window) if self._skipgram else context_sizes > 0
        counts = np.ceil(self._wanted * np.maximum(predictions / self._negative_weight, 1)).astype(np.int64)
        starts = counts.cumsum() - counts
        if self._skipgram:  # half of a block's negatives serve the next as well, while they are in the cache
            starts //= 2
        return Negatives(*draw_noise(self._noise, int((starts + counts).max()), seed), starts, counts, self._wanted)


def _inputs(step: Step, weights: Weights) -> Inputs:
    tables = [placed.table for placed in step.inputs]
    rows = [Ragged(table.pieces.starts, _addresses(weights[table.name], table.pieces.ids)) for table in tables]
    columns = np.array([placed.column for placed in step.inputs])
    return Inputs(interleave(rows), columns, np.array([table.width for table in tables]))


def _outputs(step: Step, weights: Weights, most_labels: float) -> Outputs:
    tables = [weights[table.name] for table in step.outputs]
    stops = np.cumsum([len(table) for table in tables])
    origins = np.array([_addresses(table, len(table) - stop) for table, stop in zip(tables, stops, strict=True)])
    return Outputs(origins, stops, step.width, most_labels)


def _addresses(table: NDArray[np.float32], rows: Any) -> NDArray[np.int64]:
    return table.ctypes.data + np.asarray(rows, np.int64) * table.shape[1] * table.itemsize
