"""Vectors for unseen words, from the pieces that training knew."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.embeddings.pieces import counted_pieces
from semsim.embeddings.plan import Plan, Weights, width_of
from semsim.frozen import Frozen
from semsim.protocols import Composer, Decomposer
from semsim.registry import Registry
from semsim.storage import State, pack_strings, unpack_strings


@attrs.define(eq=False, slots=False)
class PieceTable:
    decomposer: Frozen[Decomposer]
    packed_names: NDArray[np.uint8]
    vectors: NDArray[np.float32]
    column: int

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(unpack_strings(self.packed_names))}

    def known_pieces(self, word: str) -> list[str]:
        return [piece for piece in counted_pieces(self.decomposer.component.pieces(word)) if piece in self.rows]


class PieceSum(Composer):
    """Sums a word's known pieces, each table in its own columns."""

    def __init__(self, tables: Sequence[PieceTable], dim: int) -> None:
        self.tables = tables
        self.dim = dim

    @classmethod
    def of(cls, plan: Plan, weights: Weights, registry: Registry) -> Self | None:
        """None if the final vector has no pieces in it."""
        tables = [
            PieceTable(
                Frozen.of(decomposer, registry),
                pack_strings(placed.pieces.names),
                placed.rows(weights),
                placed.column,
            )
            for placed in plan.final
            if (decomposer := placed.pieces.decomposer)
        ]
        return cls(tables, width_of(plan.final)) if tables else None

    def pieces(self, word: str) -> list[str]:
        return [piece for _, pieces in self._known(word) for piece in pieces]

    def vector(self, word: str) -> NDArray[np.float32] | None:
        known = list(self._known(word))
        vector = np.zeros(self.dim, np.float32)
        for table, pieces in known:
            rows = table.vectors[[table.rows[piece] for piece in pieces]]
            vector[table.column : table.column + rows.shape[1]] += rows.sum(axis=0)
        return vector if known else None

    def get_state(self) -> State:
        tables = [
            {
                "decomposer": table.decomposer.state,
                "names": table.packed_names,
                "vectors": table.vectors,
                "column": table.column,
            }
            for table in self.tables
        ]
        return {"tables": tables, "dim": self.dim}

    @classmethod
    def from_state(cls, state: State, registry: Registry) -> Self:
        tables = [
            PieceTable(
                Frozen(Decomposer, table["decomposer"], registry),
                table["names"],
                table["vectors"],
                table["column"],
            )
            for table in state["tables"]
        ]
        return cls(tables, state["dim"])

    def _known(self, word: str) -> Iterator[tuple[PieceTable, list[str]]]:
        return ((table, pieces) for table in self.tables if (pieces := table.known_pieces(word)))
