"""Cuts training into chunks. A chunk's text, random numbers and rate follow from its number alone."""

import math
from typing import NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.embeddings.settings import Training

SLICE_TOKENS = 128
MOST_SLICES_A_CHUNK = 128
FEWEST_CHUNKS_AN_EPOCH = 64
LAST_RATE_SHARE = 1e-4
GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


@attrs.frozen(eq=False)
class Chunk:
    phase: int
    epoch: int
    slices: NDArray[np.int64]
    """Rows of (start, stop) in the encoded corpus. Windows reach past them."""
    rate: float
    seed: int
    epoch_seed: int
    """For choices that neighbouring slices must agree on, such as which tokens subsampling keeps."""


class Tally(NamedTuple):
    loss: float = 0.0
    """The summed logistic loss."""
    decisions: float = 0.0
    """How many binary decisions that sum is over."""
    predictions: float = 0.0
    """How many words were predicted."""
    tokens: int = 0
    """The vocabulary's tokens that were passed over, before subsampling."""

    def plus(self, other: "Tally") -> "Tally":
        return Tally._make(mine + theirs for mine, theirs in zip(self, other, strict=True))

    @property
    def mean_loss(self) -> float:
        return self.loss / max(self.predictions, 1)


@attrs.frozen
class Schedule:
    corpus_length: int
    phases: int
    training: Training

    @property
    def slice_count(self) -> int:
        return math.ceil(self.corpus_length / SLICE_TOKENS)

    @property
    def slices_a_chunk(self) -> int:
        """Fewer where each token costs more, so that a chunk stays a fraction of a second."""
        work = (self.training.window + 3 * self.training.negative) / 40
        return max(1, min(int(MOST_SLICES_A_CHUNK / max(work, 1)), self.slice_count // FEWEST_CHUNKS_AN_EPOCH))

    @property
    def chunks_an_epoch(self) -> int:
        return math.ceil(self.slice_count / self.slices_a_chunk)

    @property
    def chunks_a_phase(self) -> int:
        return self.chunks_an_epoch * self.training.epochs

    def __len__(self) -> int:
        return self.chunks_a_phase * self.phases

    def __getitem__(self, number: int) -> Chunk:
        if not 0 <= number < len(self):
            raise IndexError(number)
        phase, in_phase = divmod(number, self.chunks_a_phase)
        epoch, in_epoch = divmod(in_phase, self.chunks_an_epoch)
        epoch_seed = self._seed(phase, epoch)
        first = in_epoch * self.slices_a_chunk
        places = np.arange(first, min(first + self.slices_a_chunk, self.slice_count))
        starts = _shuffled(places, self.slice_count, epoch_seed) * SLICE_TOKENS
        slices = np.column_stack([starts, np.minimum(starts + SLICE_TOKENS, self.corpus_length)])
        return Chunk(phase, epoch, slices, self.rate_of(number), self._seed(phase, epoch, in_epoch), epoch_seed)

    def rate_of(self, number: int) -> float:
        left = self.chunks_a_phase - number % self.chunks_a_phase
        falling = self.chunks_a_phase - self.training.held_epochs * self.chunks_an_epoch
        return self.training.first_rate * min(max(left / falling, LAST_RATE_SHARE), 1)

    def _seed(self, *place: int) -> int:
        sequence = np.random.SeedSequence(self.training.seed, spawn_key=place)
        return int(sequence.generate_state(1, np.uint64)[0]) >> 1


def _shuffled(places: NDArray[np.int64], count: int, seed: int) -> NDArray[np.int64]:
    """A permutation of range(count) that needs no memory and spreads any stretch over the whole corpus."""
    stride = round(count * GOLDEN_SECTION)
    while math.gcd(stride, count) != 1:
        stride += 1
    return (places * stride + seed % count) % count
