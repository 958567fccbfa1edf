"""Architectures whose inputs share one hidden vector and one step."""

from collections.abc import Sequence
from typing import Literal

import attrs

from semsim.embeddings.pieces import Pieces
from semsim.embeddings.plan import Phase, Placed, Plan, Step, Table, side_by_side
from semsim.errors import OptionError
from semsim.options import option
from semsim.protocols import Architecture
from semsim_builtin.architectures.final import FINAL_HELP, Final, final_tables


@attrs.frozen
class Single(Architecture):
    """One input, as in word2vec."""

    input_count = 1

    predict: Literal["words", "pieces"] = option("words", "what the outputs are")

    def plan(self, inputs: Sequence[Pieces], words: Pieces, dim: int) -> Plan:
        return Projected(predict=self.predict).plan(inputs, words, dim)


@attrs.frozen
class Basic(Architecture):
    """The inputs are summed at full width, and all get the same error."""

    final: Final = option("all", FINAL_HELP)

    def plan(self, inputs: Sequence[Pieces], words: Pieces, dim: int) -> Plan:
        tables = [Table(pieces, dim) for pieces in inputs]
        outputs = [Table(pieces, dim, is_output=True) for pieces in self.predicted(inputs, words)]
        step = Step([Placed(table) for table in tables], outputs)
        return Plan([Phase([step])], final=[Placed(table) for table in final_tables(tables, self.final)])

    def predicted(self, inputs: Sequence[Pieces], words: Pieces) -> Sequence[Pieces]:
        return [words]


class Complete(Basic):
    """As basic, with an output table for each input: it predicts the pieces that it reads."""

    def predicted(self, inputs: Sequence[Pieces], words: Pieces) -> Sequence[Pieces]:
        return inputs


@attrs.frozen
class Projected(Architecture):
    """Each input fills its own share of the hidden vector, and gets that share of the error."""

    predict: Literal["words", "pieces"] = option("words", "what the outputs are; the pieces are the first input's")

    def plan(self, inputs: Sequence[Pieces], words: Pieces, dim: int) -> Plan:
        if dim < len(inputs):
            raise OptionError(f"model.dim must be at least {len(inputs)}, a column for each input")
        width, wider = divmod(dim, len(inputs))
        hidden = side_by_side([Table(pieces, width + (at < wider)) for at, pieces in enumerate(inputs)])
        output = Table(words if self.predict == "words" else inputs[0], dim, is_output=True)
        return Plan([Phase([Step(hidden, [output])])], final=hidden)
