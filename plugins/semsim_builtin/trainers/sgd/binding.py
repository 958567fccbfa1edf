"""Lays a plan's step out as the flat arrays that compiled code works on."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.plan import Step, Weights
from semsim.embeddings.schedule import Chunk, Tally
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim_builtin.trainers.sgd.descent import Inputs, descend
from semsim_builtin.trainers.sgd.labels import Outputs
from semsim_builtin.trainers.sgd.losses import Noise, answers_of, noise_of
from semsim_builtin.trainers.sgd.products import BLOCK
from semsim_builtin.trainers.sgd.ragged import interleave
from semsim_builtin.trainers.sgd.windows import draw_windows, sampling_of


class BoundStep:
    def __init__(
        self,
        step: Step,
        weights: Weights,
        corpus: EncodedCorpus,
        vocabulary: Vocabulary,
        training: Training,
        o: Any,
    ) -> None:
        self._tables = dict(weights)  # the addresses below are valid only while these live
        self._tokens = corpus.tokens
        self._window = min(training.window, len(corpus.tokens))
        self._full_window = training.window
        self._skipgram = training.objective == "skipgram"
        self._dim = step.width
        self.o = o
        self.sampling = sampling_of(vocabulary, training.sample)
        self.inputs = _inputs(step, weights, o.damp)
        self.outputs = _outputs(step, weights, vocabulary, training, o.variety)

    def __call__(self, chunk: Chunk) -> Tally:
        examples, tokens = draw_windows(
            self._tokens,
            chunk.slices,
            self.sampling,
            self._full_window,
            chunk.epoch_seed,
            chunk.seed,
            self.o.share,
        )
        loss, decisions = descend(
            examples,
            self.inputs,
            self.outputs,
            self._dim,
            self._skipgram,
            chunk.rate,
            chunk.seed,
            self.o.group,
        )
        context_sizes = examples.stops - examples.firsts - 1
        predictions = context_sizes.sum() if self._skipgram else np.count_nonzero(context_sizes)
        return Tally(loss, decisions, int(predictions), tokens)


def _addresses(table: NDArray[np.float32]) -> NDArray[np.int64]:
    return table.ctypes.data + np.arange(len(table), dtype=np.int64) * table.strides[0]


def _inputs(step: Step, weights: Weights, damp: float) -> Inputs:
    tables = [placed.table for placed in step.inputs]
    starts, addresses = interleave([(t.pieces.starts, _addresses(weights[t.name])[t.pieces.ids]) for t in tables])
    return Inputs(
        starts,
        addresses,
        np.array([placed.column for placed in step.inputs]),
        np.array([table.width for table in tables]),
        (damp / np.maximum(np.diff(starts), damp)).astype(np.float32),
    )


def _outputs(step: Step, weights: Weights, vocabulary: Vocabulary, training: Training, variety: float) -> Outputs:
    pieces = [table.pieces for table in step.outputs]
    hierarchical = training.loss == "hierarchical"
    answers = answers_of(pieces, vocabulary.counts, hierarchical=hierarchical)
    addresses = np.concatenate([_addresses(weights[table.name]) for table in step.outputs])
    negatives = 0 if hierarchical else training.negative * len(pieces)
    draws = math.ceil(negatives * variety)
    noise = noise_of(pieces, vocabulary.counts) if draws else Noise(np.empty(0, np.float32), np.empty(0, np.int32))
    most_rows = BLOCK * 2 * training.window * int(np.diff(answers.starts).max()) + draws
    return Outputs(addresses, answers, noise, draws, negatives / max(draws, 1), min(most_rows, len(addresses)))
