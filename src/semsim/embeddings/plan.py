"""What an architecture returns: a description of training that any trainer can execute."""

from collections.abc import Callable, Mapping, Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.embeddings.examples import Pairs, Windows
from semsim.embeddings.pieces import Pieces
from semsim.errors import SemsimError

Weights = Mapping[str, NDArray[np.float32]]
"""The values of a plan's tables, by name."""

WORDS_AT_ONCE = 8192


@attrs.frozen(eq=False)
class Table:
    """A matrix with one row for each piece. Input tables start random, and output tables at zero."""

    pieces: Pieces
    width: int
    is_output: bool = False
    start: float | None = None
    """If set, every value starts at this."""

    @property
    def name(self) -> str:
        return f"{'output' if self.is_output else 'input'}.{self.pieces.name}"

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.pieces), self.width


@attrs.frozen
class Placed:
    """A word's rows of `table` are summed, and added into a wider vector from `column` on."""

    table: Table
    column: int = 0
    pieces: Pieces = attrs.Factory(lambda self: self.table.pieces, takes_self=True)
    """A final vector may read the table through other pieces, whose rows lie in it from `first_row` on."""
    first_row: int = 0

    def rows(self, weights: Weights) -> NDArray[np.float32]:
        return weights[self.table.name][self.first_row : self.first_row + len(self.pieces)]

    @property
    def columns(self) -> slice:
        return slice(self.column, self.column + self.table.width)


@attrs.frozen
class Step:
    """One gradient step on each example: `inputs` make up the hidden vector, which predicts `outputs`."""

    inputs: Sequence[Placed]
    outputs: Sequence[Table]
    examples: Windows | Pairs = attrs.field(factory=Windows)
    place_weights: Table | None = None
    """A row for each place in the window, if the examples' order is `weighted`."""

    @property
    def width(self) -> int:
        return width_of(self.inputs)


@attrs.frozen
class Phase:
    """All the epochs, with a rate that starts afresh. The steps take turns on each chunk."""

    steps: Sequence[Step]
    handovers: Sequence[tuple[Table, Table]] = ()
    """At the phase's start, (source, word table): each word's row becomes its vector in the source."""


@attrs.frozen
class Plan:
    phases: Sequence[Phase]
    final: Sequence[Placed]
    """How a word's final vector is put together."""
    output_share: float = 0.0
    """If not 0, the words' output rows are centred, scaled to this share of the final vectors' size, and added."""

    def __attrs_post_init__(self) -> None:
        names = [table.name for table in self.tables]
        if len(set(names)) < len(names):
            raise SemsimError("a plan's tables must differ in name: make each Table once, and share it between steps")
        if self.output_share and not self._word_outputs:
            raise SemsimError("model.outputs needs a model that predicts words, with vectors as wide as its final ones")

    @property
    def steps(self) -> list[Step]:
        return [step for phase in self.phases for step in phase.steps]

    @property
    def tables(self) -> list[Table]:
        inputs = [placed.table for step in self.steps for placed in step.inputs]
        inputs += [step.place_weights for step in self.steps if step.place_weights]
        return list(dict.fromkeys([*inputs, *(table for step in self.steps for table in step.outputs)]))

    @property
    def is_one_word_table(self) -> bool:
        """Whether the final vectors are a table as it stands."""
        return len(self.final) == 1 and self.final[0].pieces.are_words and not self.output_share

    @property
    def final_tables(self) -> list[Table]:
        """All that the final vectors need."""
        return [placed.table for placed in self.final] + (self._word_outputs if self.output_share else [])

    @property
    def _word_outputs(self) -> list[Table]:
        outputs = (table for table in self.tables if table.is_output and table.pieces.are_words)
        return [table for table in outputs if table.width == width_of(self.final)]

    @property
    def word_count(self) -> int:
        return len(self.final[0].pieces.starts) - 1

    @property
    def passes(self) -> int:
        """How many epochs one counts as. In a phase, the steps that have the same inputs share a pass."""
        return sum(len({tuple(step.inputs) for step in phase.steps}) for phase in self.phases)

    def with_steps(self, replace: Callable[[Step], Sequence[Step]]) -> "Plan":
        """The same plan, with each step's place taken by those that `replace` gives for it."""
        phases = [
            attrs.evolve(phase, steps=[new for step in phase.steps for new in replace(step)]) for phase in self.phases
        ]
        return attrs.evolve(self, phases=phases)

    def as_of(self, phase: int) -> "Plan":
        """The plan whose final vector shows what has been learnt by `phase`, for learning curves."""
        trained = {
            placed.table for earlier in self.phases[: phase + 1] for step in earlier.steps for placed in step.inputs
        }
        final = [placed for placed in self.final if placed.table in trained]
        share = self.output_share if final == list(self.final) else 0
        return attrs.evolve(self, final=final or self.phases[phase].steps[0].inputs, output_share=share)

    def vectors(self, weights: Weights) -> NDArray[np.float32]:
        """Every vocabulary word's final vector. It may share memory with `weights`."""
        if self.is_one_word_table:
            return self.final[0].rows(weights)
        vectors = np.zeros((self.word_count, width_of(self.final)), np.float32)
        for start in range(0, len(vectors), WORDS_AT_ONCE):
            words = slice(start, start + WORDS_AT_ONCE)
            for placed in self.final:
                vectors[words, placed.columns] += placed.pieces.sums(placed.rows(weights), words)
        if self.output_share:
            _add_centred(vectors, weights[self._word_outputs[0].name], self.output_share)
        return vectors


def _add_centred(vectors: NDArray[np.float32], rows: NDArray[np.float32], share: float) -> None:
    """Rare words lie near the mean, so they gain little and stay comparable with unseen words, which gain nothing."""
    blocks = [slice(start, start + WORDS_AT_ONCE) for start in range(0, len(rows), WORDS_AT_ONCE)]
    mean = rows.mean(axis=0, dtype=np.float64).astype(np.float32)
    own = sum(float(np.square(vectors[block]).sum()) for block in blocks)
    added = sum(float(np.square(rows[block] - mean).sum()) for block in blocks)
    for block in blocks if added else []:
        vectors[block] += (rows[block] - mean) * (share * (own / added) ** 0.5)


def width_of(placements: Sequence[Placed]) -> int:
    return max(placed.columns.stop for placed in placements)


def side_by_side(tables: Sequence[Table]) -> list[Placed]:
    return [Placed(table, sum(before.width for before in tables[:at])) for at, table in enumerate(tables)]
