"""Where a step's examples come from."""

from abc import ABC, abstractmethod
from typing import Any, Literal, NamedTuple

import attrs
from numpy.typing import NDArray

from semsim.embeddings.schedule import Chunk

Order = Literal["ignored", "weighted", "joined", "predicted"]


@attrs.frozen
class Windows:
    """Examples are a word and the words around it; the objective says which side predicts the other.

    A window has 2 × `training.window` places, and `order` says what a word's place means:

    - `weighted`: CBOW multiplies the word's vector by the place's row of the step's `place_weights`.
    - `joined`: CBOW lays the places' vectors side by side, so output rows are that many times as wide.
    - `predicted`: skip-gram predicts each place with its own stretch of an output row, which is as wide again.
    """

    order: Order = "ignored"


def place_offsets(window: int) -> list[int]:
    """From the centre to each of a window's places, in their order."""
    return [offset for offset in range(-window, window + 1) if offset]


class DrawnPairs(NamedTuple):
    """`inputs[i]` predicts `outputs[i]`. Each is an item of the `Pieces` of the step's tables on that side."""

    inputs: NDArray[Any]
    outputs: NDArray[Any]
    tokens: int
    """The vocabulary's tokens that the chunk passed over, for the progress display."""
    sizes: NDArray[Any] | None = None
    """If set, `inputs` are in bags: the mean of the next `sizes[i]`, at least one, predicts `outputs[i]`."""


class Pairs(ABC):
    """Examples that a plugin lists itself, such as a word and its syntactic context."""

    @property
    @abstractmethod
    def output_counts(self) -> NDArray[Any]:
        """How often each output item is drawn in an epoch. Negatives and the Huffman tree follow from it.

        Steps that share an output table must share its tree, so beside windows these are the vocabulary's counts.
        """

    @property
    def content(self) -> NDArray[Any]:
        """Whatever changes when the source of the pairs is edited. A run is not resumed after that."""
        return self.output_counts

    @abstractmethod
    def draw(self, chunk: Chunk) -> DrawnPairs:
        """The chunk's share of the pairs, in any order. Several threads call it at once."""
