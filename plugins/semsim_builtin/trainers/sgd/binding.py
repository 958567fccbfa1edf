"""Lays a plan's step out as the flat arrays that compiled code works on."""

from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.examples import Windows
from semsim.embeddings.plan import Step, Weights
from semsim.embeddings.schedule import Chunk, Tally
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim_builtin.trainers.sgd.batches import PairBatches, WindowBatches
from semsim_builtin.trainers.sgd.contexts import contexts_for
from semsim_builtin.trainers.sgd.descent import Outputs, descend
from semsim_builtin.trainers.sgd.hot_rows import borrowed
from semsim_builtin.trainers.sgd.inputs import Inputs
from semsim_builtin.trainers.sgd.ragged import Ragged, interleave, row_taker
from semsim_builtin.trainers.sgd.rows import stride_of
from semsim_builtin.trainers.sgd.targets import PlaceTargets, WindowTargets

Matrix = NDArray[np.float32]

MOST_LABELS = {
    (WindowTargets, "negative"): 48.0,
    (WindowTargets, "hierarchical"): 24.0,
    (PlaceTargets, "negative"): 24.0,
    (PlaceTargets, "hierarchical"): 6.0,
}
"""On one output row in one step. Only the top of a tree and the most frequent words have more."""
HOT_ROWS = 512
"""Each thread copies its share of this many first rows of an output table: frequent words, or the top of the tree.

Copied rows learn more slowly the more threads there are, so then only the very hottest can afford it.
"""
EXAMPLES_A_HOT_ROW = 20
"""A small corpus has small chunks, in which few rows are hot."""


class BoundStep:
    def __init__(
        self,
        step: Step,
        weights: Weights,
        corpus: EncodedCorpus,
        vocabulary: Vocabulary,
        training: Training,
        negative_weight: float,
        full_steps: float,
    ) -> None:
        source, predicted = step.examples, [table.pieces for table in step.outputs]
        self.batches = (
            WindowBatches(source, corpus, vocabulary, training) if isinstance(source, Windows) else PairBatches(source)
        )
        self.targets = (
            PlaceTargets(predicted, self.batches, training)
            if len(self.batches.offsets)
            else WindowTargets(predicted, self.batches, training, negative_weight)
        )
        self._tables = dict(weights)  # the addresses below are valid only while these live
        self._inputs = _inputs(step, weights, full_steps)
        self._take_rows = row_taker(self._inputs.rows, len(step.inputs))
        self._window = training.window
        self._is_joined = isinstance(source, Windows) and source.order == "joined"
        self._place_weights = weights[step.place_weights.name] if step.place_weights else None
        dim = step.outputs[0].width if self._is_joined else step.width
        self._outputs = [weights[table.name].reshape(-1, dim) for table in step.outputs]
        self.most_labels = MOST_LABELS[type(self.targets), training.loss]
        if training.loss == "hierarchical" and len(self.batches.offsets) and any(p.decomposer for p in predicted):
            self.most_labels /= 2  # a word's many paths all pull at its hidden vector
        self._threads = training.thread_count
        # The top of a tree settles within a chunk, so the threads' mean loses nothing, and has less noise.
        self._hot_share = 1 / training.thread_count if training.loss == "hierarchical" else None

    def __call__(self, chunk: Chunk) -> Tally:
        batch = self.batches(chunk)
        examples = batch.examples
        if not len(examples.centres):
            return Tally(tokens=batch.tokens)
        inputs = self._inputs._replace(rows=self._take_rows(examples.words))
        targets = self.targets(batch, chunk.seed)
        with ExitStack() as stack:
            contexts = None
            if batch.from_context:
                weights = None if self._place_weights is None else stack.enter_context(borrowed(self._place_weights))
                contexts = contexts_for(examples, inputs, self._window, self._is_joined, weights)
            stretches: list[Matrix] = []
            count = min(HOT_ROWS, len(examples.centres) // EXAMPLES_A_HOT_ROW) // self._threads * (self._threads > 1)
            for table in self._outputs:
                hot, cold = table[:count], table[count:]
                stretches += stack.enter_context(borrowed(hot, self._hot_share)), cold
            outputs = _outputs([rows for rows in stretches if len(rows)], self.most_labels)
            return Tally(*descend(examples, inputs, contexts, outputs, targets, chunk.rate), batch.tokens)


def _inputs(step: Step, weights: Weights, full_steps: float) -> Inputs:
    tables = [placed.table for placed in step.inputs]
    rows = [Ragged(table.pieces.starts, _addresses(weights[table.name], table.pieces.ids)) for table in tables]
    columns = np.array([placed.column for placed in step.inputs])
    widths = np.array([table.width for table in tables])
    return Inputs(interleave(rows), columns, widths, step.width, stride_of(step.width), full_steps)


def _outputs(stretches: list[Matrix], most_labels: float) -> Outputs:
    stops = np.cumsum([len(rows) for rows in stretches])
    origins = np.array([_addresses(rows, len(rows) - stop) for rows, stop in zip(stretches, stops, strict=True)])
    return Outputs(origins, stops, stretches[0].shape[1], most_labels)


def _addresses(table: Matrix, rows: Any) -> NDArray[np.int64]:
    return table.ctypes.data + np.asarray(rows, np.int64) * table.shape[1] * table.itemsize
