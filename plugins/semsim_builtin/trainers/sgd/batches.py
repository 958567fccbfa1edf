"""Turns a chunk into examples, from the corpus's windows or from a plugin's pairs."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.examples import Pairs, Windows, place_offsets
from semsim.embeddings.schedule import Chunk
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.ranges import joined_ranges
from semsim_builtin.trainers.sgd.products import BLOCK
from semsim_builtin.trainers.sgd.windows import Examples, dealt, draw_windows, keep_chances, sampling_of

Array = NDArray[Any]


class Batch(NamedTuple):
    examples: Examples
    outputs: Array
    """The item at each position where it is predicted. Where it is an input, it is in `examples.words`."""
    from_context: bool
    """Whether the words around the centre are the input, and not the centre."""
    tokens: int


class WindowBatches:
    def __init__(self, windows: Windows, corpus: EncodedCorpus, vocabulary: Vocabulary, training: Training) -> None:
        self.counts = vocabulary.counts
        self.keep = keep_chances(vocabulary.counts, training.sample)
        self._tokens = corpus.tokens
        self._sampling = sampling_of(vocabulary, self.keep)
        self._window = training.window
        self._is_cbow = training.objective == "cbow"
        places = place_offsets(training.window) if windows.order == "predicted" else []
        self.offsets = np.array([0] if self._is_cbow else places, np.int64)

    def __call__(self, chunk: Chunk) -> Batch:
        examples, tokens = draw_windows(self._tokens, chunk.slices, self._sampling, self._window, chunk.epoch_seed)
        return Batch(dealt(examples, BLOCK) if len(self.offsets) else examples, examples.words, self._is_cbow, tokens)


class PairBatches:
    def __init__(self, pairs: Pairs) -> None:
        self.counts = pairs.output_counts
        self.keep = np.ones(len(self.counts))
        self.offsets = np.array([0])
        self._pairs = pairs

    def __call__(self, chunk: Chunk) -> Batch:
        """The pairs are shuffled, since those in a block share their negatives."""
        drawn = self._pairs.draw(chunk)
        order = np.random.default_rng(chunk.seed).permutation(len(drawn.outputs))
        if drawn.sizes is None:
            inputs, spans = drawn.inputs[order], np.ones(len(order), np.int32)
        else:  # each mean's inputs, and then a position for its output, whose input goes unused
            spans = drawn.sizes[order].astype(np.int32) + 1
            starts = (drawn.sizes.cumsum() - drawn.sizes)[order]
            inputs = drawn.inputs.take(joined_ranges(starts, spans), mode="clip")
        stops = spans.cumsum(dtype=np.int32)
        examples = Examples(inputs.astype(np.int32), np.repeat(spans, spans), stops - 1, stops - spans, stops)
        outputs = np.repeat(drawn.outputs[order].astype(np.int32), spans)
        return Batch(examples, outputs, drawn.sizes is not None, drawn.tokens)
