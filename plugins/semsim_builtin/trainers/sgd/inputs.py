"""Composes a word's vector from its input rows, and hands its change back to them."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from semsim.compiling import helper
from semsim_builtin.trainers.sgd.ragged import Ragged
from semsim_builtin.trainers.sgd.rows import clear, fetch_row, gather, scatter

Array = NDArray[Any]


class Inputs(NamedTuple):
    rows: Ragged
    """Addresses: for each position, a row for each input table."""
    columns: Array
    widths: Array
    dim: int
    stride: int
    full_steps: float
    """A sum of k pieces moves k times as far as each. Beyond this many, they share the step of this many."""


@helper
def compose(inputs: Inputs, position: int, vector: Array, before: Array) -> None:
    clear(vector, inputs.stride)
    for table in range(len(inputs.columns)):
        start, count = _rows_of(inputs, position, table)
        column = inputs.columns[table]
        gather(vector[column:], before[column:], inputs.widths[table], inputs.rows.values[start:], count, 1.0)


@helper
def hand_back(inputs: Inputs, position: int, vector: Array, before: Array, share: float) -> None:
    for table in range(len(inputs.columns)):
        start, count = _rows_of(inputs, position, table)
        column, step = inputs.columns[table], share * inputs.full_steps / max(count, inputs.full_steps)
        scatter(vector[column:], before[column:], inputs.widths[table], inputs.rows.values[start:], count, step)


@helper
def fetch_inputs(inputs: Inputs, position: int, turn: int, turns: int) -> None:
    """Start to fetch one turn's share of a position's rows. A burst of fetches would stall the processor."""
    tables, starts = len(inputs.columns), inputs.rows.starts
    for at in range(starts[position * tables] + turn, starts[(position + 1) * tables], turns):
        fetch_row(inputs.rows.values, at, inputs.widths[0])


@helper
def _rows_of(inputs: Inputs, position: int, table: int) -> tuple[int, int]:
    at = position * len(inputs.columns) + table
    return inputs.rows.starts[at], inputs.rows.starts[at + 1] - inputs.rows.starts[at]
