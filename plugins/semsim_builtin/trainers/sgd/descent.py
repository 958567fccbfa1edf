"""Trains on a chunk's examples, a block at a time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel
from semsim_builtin.trainers.sgd.inputs import Inputs, fetch_inputs, visit_inputs
from semsim_builtin.trainers.sgd.labels import Labels, Targets, list_labels
from semsim_builtin.trainers.sgd.products import BLOCK, LINE_FLOATS, SLOTS, exchange, score_pair, weigh_errors
from semsim_builtin.trainers.sgd.windows import Examples

Array = NDArray[Any]

GROUP = 12
"""Output rows in one step, at most. With the hidden vectors they fit in the first-level cache."""
LISTED_ROWS = 1024
"""Output rows are listed this far ahead, so that they can be fetched before they are needed."""


class Outputs(NamedTuple):
    """Output row r of table t, where `stops[t - 1] <= r < stops[t]`, is at `origins[t] + 4 * dim * r`."""

    origins: Array
    stops: Array
    dim: int
    most_labels: float


class _Work(NamedTuple):
    examples: Examples
    inputs: Inputs
    outputs: Outputs
    labels: Labels
    addresses: Array
    hidden: Array
    change: Array
    errors: Array
    totals: Array


@kernel
def descend(
    examples: Examples, inputs: Inputs, outputs: Outputs, targets: Targets, rate: float
) -> tuple[float, float, float]:
    """Returns the summed loss, the number of decisions that it is over, and the number of words predicted."""
    room = LISTED_ROWS + targets.most_rows + 2 * GROUP
    labels = Labels(
        rows=np.empty(room, np.int32),
        yes=np.empty(room * SLOTS, np.float32),
        no=np.empty(room * SLOTS, np.float32),
        places=np.empty(4 << int(np.log2(targets.most_rows + 256)), np.int32),
        negative_places=np.empty(len(targets.negatives.rows), np.int64),
        predictions=np.empty(SLOTS, np.float32),
        shares=np.empty(SLOTS, np.float32),
    )
    stride = -(-outputs.dim // LINE_FLOATS) * LINE_FLOATS
    work = _Work(
        examples,
        inputs,
        outputs,
        labels,
        addresses=np.empty(room, np.int64),
        hidden=np.empty(BLOCK * stride, np.float32),
        change=np.empty(BLOCK * stride, np.float32),
        errors=np.empty(GROUP * SLOTS, np.float32),
        totals=np.empty(2 * SLOTS, np.float32),
    )
    ends = np.empty(LISTED_ROWS + 1, np.int64)
    ends[0] = 0
    _fill(labels.shares, 0)
    _fill(work.addresses, outputs.origins[0])  # rows are read in pairs, so one past the end must be valid too
    loss = decisions = predictions = 0.0
    first = 0
    while first < len(examples.centres):
        _fill(labels.places, -1)
        blocks = 0
        while max(blocks, ends[blocks]) < LISTED_ROWS and first + blocks * BLOCK < len(examples.centres):
            ends[blocks + 1] = list_labels(labels, ends[blocks], examples, first + blocks * BLOCK, targets)
            predictions += _sum_slots(labels.predictions)
            blocks += 1
        for place in range(ends[blocks]):
            work.addresses[place] = _address(outputs, labels.rows[place])
        _fill(work.totals, 0)
        for block in range(blocks):
            _train_block(work, first, ends[block], ends[block + 1], targets.skipgram, rate)
            first += BLOCK
        loss += _sum_slots(work.totals)
        decisions += _sum_slots(work.totals[SLOTS:])
    return loss, decisions, predictions


@helper
def _train_block(work: _Work, first: int, start: int, end: int, skipgram: bool, rate: float) -> None:
    """Compose the hidden vectors once, step through the listed rows in even groups, and hand the change back."""
    hidden, change, errors, labels, dim = work.hidden, work.change, work.errors, work.labels, work.outputs.dim
    stride = len(hidden) // BLOCK
    _fill(hidden, 0)
    visit_inputs(work.examples, first, work.inputs, hidden, skipgram, False)
    for at in range(len(hidden)):
        change[at] = hidden[at]
    pairs = (end - start + 1) // 2
    groups = (2 * pairs + GROUP - 1) // GROUP
    for group in range(groups):
        first_pair, last_pair = pairs * group // groups, pairs * (group + 1) // groups
        low, high = start + 2 * first_pair, min(start + 2 * last_pair, end)
        for pair in range(first_pair, last_pair):
            fetch_inputs(work.examples, first + BLOCK, work.inputs, skipgram, pair, pairs)
            score_pair(
                hidden, stride, dim, work.addresses[start + 2 * pair :], errors[2 * (pair - first_pair) * SLOTS :]
            )
        yes, no = labels.yes[low * SLOTS :], labels.no[low * SLOTS :]
        weigh_errors(errors, yes, no, high - low, rate, work.outputs.most_labels, work.totals)
        exchange(hidden, stride, dim, work.addresses[low:], high - low, errors)
    for at in range(len(hidden)):
        change[at] = hidden[at] - change[at]
    visit_inputs(work.examples, first, work.inputs, change, skipgram, True)


@helper
def _address(outputs: Outputs, row: int) -> int:
    table = 0
    while row >= outputs.stops[table]:
        table += 1
    return outputs.origins[table] + 4 * outputs.dim * row


@helper
def _sum_slots(slots: Array) -> float:
    total = 0.0
    for i in range(BLOCK):
        total += slots[i]
    return total


@helper
def _fill(array: Array, value: float) -> None:
    for at in range(len(array)):
        array[at] = value
