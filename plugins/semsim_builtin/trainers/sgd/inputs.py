"""Moves numbers between a block's hidden vectors and the input rows that they are made of."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from semsim.compiling import helper
from semsim_builtin.trainers.sgd.products import BLOCK, add_from_row, add_to_row, fetch_row
from semsim_builtin.trainers.sgd.ragged import Ragged
from semsim_builtin.trainers.sgd.windows import Examples, context_size

Array = NDArray[Any]

FULL_STEP_PIECES = 6
"""A sum of k pieces moves k times as far as each. Beyond this many, they share the step of this many."""


class Inputs(NamedTuple):
    rows: Ragged
    """Addresses: for each word, a row for each input table."""
    columns: Array
    widths: Array


@helper
def visit_inputs(
    examples: Examples, first: int, inputs: Inputs, vectors: Array, skipgram: bool, backwards: bool
) -> None:
    """Add each example's input rows to its one of `vectors`; or, backwards, add that vector to the rows.

    CBOW takes the mean of its context, yet gives each word the whole change, as word2vec does.
    """
    tables, starts, stride = len(inputs.columns), inputs.rows.starts, len(vectors) // BLOCK
    for example in range(first, min(first + BLOCK, len(examples.centres))):
        centre = examples.centres[example]
        share = 1.0 if skipgram else 1 / max(context_size(examples, example), 1)
        low, high = (centre, centre + 1) if skipgram else (examples.firsts[example], examples.stops[example])
        for position in range(low, high):
            if position == centre and not skipgram:
                continue
            for table in range(tables):
                vector = vectors[(example - first) * stride + inputs.columns[table] :]
                start, stop = starts[position * tables + table], starts[position * tables + table + 1]
                step = FULL_STEP_PIECES / max(stop - start, FULL_STEP_PIECES)
                for at in range(start, stop):
                    if backwards:
                        add_to_row(vector, inputs.rows.values, at, inputs.widths[table], step)
                    else:
                        add_from_row(vector, inputs.rows.values, at, inputs.widths[table], share)


@helper
def fetch_inputs(examples: Examples, first: int, inputs: Inputs, skipgram: bool, turn: int, turns: int) -> None:
    """Start to fetch one turn's share of the rows that are new in the block from `first`.

    A burst of fetches would stall the processor, so they are spread over the work on the block before.
    """
    tables, starts = len(inputs.columns), inputs.rows.starts
    example = first + turn % BLOCK
    if example < len(examples.centres):
        position = examples.centres[example] if skipgram else examples.stops[example] - 1
        rounds = max(turns // BLOCK, 1)
        for at in range(starts[position * tables] + turn // BLOCK, starts[(position + 1) * tables], rounds):
            fetch_row(inputs.rows.values, at, inputs.widths[0])
