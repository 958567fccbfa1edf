"""Architectures in which each input has its own hidden vector, and all share the output table."""

from collections.abc import Sequence

import attrs

from semsim.embeddings.pieces import Pieces
from semsim.embeddings.plan import Phase, Placed, Plan, Step, Table, side_by_side
from semsim.errors import OptionError
from semsim.options import option
from semsim.protocols import Architecture
from semsim_builtin.architectures.final import FINAL_HELP, Final, final_tables


@attrs.frozen
class Separated(Architecture):
    """Each input takes its own step on every window."""

    final: Final = option("all", FINAL_HELP)

    def plan(self, inputs: Sequence[Pieces], words: Pieces, dim: int) -> Plan:
        tables = [Table(pieces, dim) for pieces in inputs]
        output = Table(words, dim, is_output=True)
        steps = [Step([Placed(table)], [output]) for table in tables]
        return Plan(self.phases(steps, tables), final=side_by_side(final_tables(tables, self.final)))

    def phases(self, steps: Sequence[Step], tables: Sequence[Table]) -> list[Phase]:
        return [Phase(steps)]


@attrs.frozen
class Phased(Separated):
    """Every epoch for one input, then every epoch for the next, with the rate started afresh."""

    init_vectors: bool = option(False, "start each word at the vector that the first input gave it")

    def phases(self, steps: Sequence[Step], tables: Sequence[Table]) -> list[Phase]:
        phases = [Phase([step]) for step in steps]
        if self.init_vectors:
            if len(tables) < 2 or not tables[-1].pieces.are_words:
                raise OptionError("`init_vectors` needs `word` as the last of several model.inputs")
            phases[-1] = Phase(steps[-1:], handovers=[(tables[0], tables[-1])])
        return phases
