"""Trains on a chunk's examples, a block at a time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel
from semsim_builtin.trainers.sgd.labels import Labels, Outputs, belongs, block_span, context_size, list_labels
from semsim_builtin.trainers.sgd.products import (
    BLOCK,
    SLOTS,
    exchange,
    fetch,
    pull,
    push,
    score,
    weigh_errors,
)
from semsim_builtin.trainers.sgd.windows import Examples

Array = NDArray[Any]

LISTED_ROWS = 1024
"""Output rows are listed this far ahead, so that they can be fetched before they are needed."""
INPUT_ROWS = 64


class Inputs(NamedTuple):
    """Word w has the rows at `addresses[starts[k] : starts[k + 1]]` in input t, where k = w × inputs + t."""

    starts: Array
    addresses: Array
    columns: Array
    widths: Array
    steps: Array
    """The share of the gradient that each of a word's rows gets, by k."""


class _Scratch(NamedTuple):
    hidden: Array
    change: Array
    weights: Array
    addresses: Array
    member: Array
    totals: Array


@kernel
def descend(
    examples: Examples,
    inputs: Inputs,
    outputs: Outputs,
    dim: int,
    skipgram: bool,
    rate: float,
    seed: int,
    group: int,
) -> tuple[float, float]:
    """Returns the summed loss, and the number of decisions that it is over."""
    room = LISTED_ROWS + outputs.most_rows + 2 * group
    labels = Labels(
        np.empty(room, np.int32),
        np.empty(room, np.int64),
        np.empty(room * SLOTS, np.float32),
        np.empty(room * SLOTS, np.float32),
        np.empty(room, np.float32),
        np.empty(len(outputs.addresses), np.int32),
    )
    stride = (dim + 15) // 16 * 16
    scratch = _Scratch(
        np.zeros(BLOCK * stride, np.float32),
        np.zeros(BLOCK * stride, np.float32),
        np.zeros(max(INPUT_ROWS, group + 1) * SLOTS, np.float32),
        np.zeros(INPUT_ROWS, np.int64),
        np.zeros(SLOTS, np.float32),
        np.zeros(2 * SLOTS, np.float32),
    )
    ends = np.zeros(LISTED_ROWS + 1, np.int64)
    loss = decisions = 0.0
    first = 0
    while first < len(examples.centres):
        blocks = 0
        while max(blocks, ends[blocks]) < LISTED_ROWS and first + blocks * BLOCK < len(examples.centres):
            ends[blocks + 1] = list_labels(
                labels,
                ends[blocks],
                examples,
                first + blocks * BLOCK,
                outputs,
                skipgram,
                seed,
                scratch.member,
            )
            blocks += 1
        labels.addresses[ends[blocks]] = outputs.addresses[0]  # `score` reads one past an odd count
        for block in range(blocks):
            _train_block(
                examples,
                first,
                inputs,
                labels,
                ends[block],
                ends[block + 1],
                scratch,
                dim,
                skipgram,
                rate,
                group,
            )
            first += BLOCK
        for i in range(BLOCK):
            loss += scratch.totals[i]
            decisions += scratch.totals[SLOTS + i]
        scratch.totals[:] = 0
    return loss, decisions


@helper
def _train_block(
    examples: Examples,
    first: int,
    inputs: Inputs,
    labels: Labels,
    start: int,
    end: int,
    scratch: _Scratch,
    dim: int,
    skipgram: bool,
    rate: float,
    group: int,
) -> None:
    hidden, change, weights = scratch.hidden, scratch.change, scratch.weights
    for at in range(len(hidden)):
        hidden[at] = 0
    _visit_inputs(examples, first, inputs, scratch, dim, skipgram, False)
    for at in range(len(hidden)):
        change[at] = -hidden[at]
    groups = (end - start + group - 1) // group
    for number in range(groups):
        low, high = start + (end - start) * number // groups, start + (end - start) * (number + 1) // groups
        rows = labels.addresses[low:]
        score(hidden, dim, rows, high - low, weights)
        _fetch_inputs(examples, first + BLOCK, number, groups, inputs, skipgram)
        weigh_errors(weights, labels.yes[low * SLOTS :], labels.no[low * SLOTS :], high - low, rate, scratch.totals)
        exchange(hidden, dim, rows, high - low, weights, labels.addresses[high:])
    for at in range(len(hidden)):
        change[at] += hidden[at]
    _visit_inputs(examples, first, inputs, scratch, dim, skipgram, True)


@helper
def _visit_inputs(
    examples: Examples,
    first: int,
    inputs: Inputs,
    scratch: _Scratch,
    dim: int,
    skipgram: bool,
    backwards: bool,
) -> None:
    """Sum the block's input rows into its hidden vectors, or add each vector's change back to its rows.

    CBOW takes the mean of its context, yet gives each word the whole change, as word2vec does.
    """
    count = min(BLOCK, len(examples.centres) - first)
    low, high = block_span(examples, first, count, not skipgram)
    member = scratch.member
    for table in range(len(inputs.columns)):
        listed = 0
        for position in range(low, high):
            key = examples.words[position] * len(inputs.columns) + table
            members = 0
            for i in range(BLOCK):
                member[i] = 0
                if i < count and belongs(examples, first + i, position, not skipgram):
                    members += 1
                    member[i] = (
                        inputs.steps[key] if backwards else 1 if skipgram else 1 / context_size(examples, first + i)
                    )
            for at in range(inputs.starts[key], inputs.starts[key + 1] if members else 0):
                if listed == INPUT_ROWS:
                    _flush(inputs, table, scratch, listed, dim, backwards)
                    listed = 0
                scratch.addresses[listed] = inputs.addresses[at]
                for i in range(BLOCK):
                    scratch.weights[np.uint64(listed * SLOTS + i)] = member[i]
                listed += 1
        _flush(inputs, table, scratch, listed, dim, backwards)


@helper
def _flush(inputs: Inputs, table: int, scratch: _Scratch, count: int, dim: int, backwards: bool) -> None:
    column, width = inputs.columns[table], inputs.widths[table]
    if backwards:
        push(scratch.change[column:], dim, width, scratch.addresses, count, scratch.weights)
    else:
        pull(scratch.hidden[column:], dim, width, scratch.addresses, count, scratch.weights)


@helper
def _fetch_inputs(examples: Examples, first: int, part: int, parts: int, inputs: Inputs, skipgram: bool) -> None:
    """Start to fetch one part of the input rows that are new in the block from `first`."""
    for example in range(first + part, min(first + BLOCK, len(examples.centres)), parts):
        word = examples.words[examples.centres[example] if skipgram else examples.stops[example] - 1]
        for table in range(len(inputs.columns)):
            key = word * len(inputs.columns) + table
            for at in range(inputs.starts[key], inputs.starts[key + 1]):
                fetch(inputs.addresses, at, inputs.widths[table])
