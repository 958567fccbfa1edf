"""Trains on a chunk's examples, a block at a time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.alignment import aligned_zeros
from semsim.compiling import helper, kernel
from semsim_builtin.trainers.sgd.contexts import Contexts, mix, slide, unmix
from semsim_builtin.trainers.sgd.inputs import Inputs, compose, fetch_inputs, hand_back
from semsim_builtin.trainers.sgd.labels import Labels, Targets, list_labels, sum_slots
from semsim_builtin.trainers.sgd.products import BLOCK, SLOTS, exchange, score_pair, weigh_errors
from semsim_builtin.trainers.sgd.rows import stride_of
from semsim_builtin.trainers.sgd.windows import Examples

Array = NDArray[Any]

GROUP = 12
"""Output rows in one step, at most. With the hidden vectors they fit in the first-level cache."""
LISTED_ROWS = 1024
"""Output rows are listed this far ahead, so that they can be fetched before they are needed."""


class Outputs(NamedTuple):
    """Output row r of stretch s, where `stops[s - 1] <= r < stops[s]`, is at `origins[s] + 4 * dim * r`."""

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
    ends: Array
    hidden: Array
    before: Array
    errors: Array
    totals: Array


def descend(
    examples: Examples, inputs: Inputs, contexts: Contexts | None, outputs: Outputs, targets: Targets, rate: float
) -> tuple[float, float, float]:
    """Returns the summed loss, the number of decisions that it is over, and the number of words predicted.

    Without `contexts`, an example's input is its centre.
    """
    room = LISTED_ROWS + targets.most_rows + 2 * GROUP
    labels = Labels(
        rows=np.empty(room, np.int32),
        yes=aligned_zeros(room * SLOTS),
        no=aligned_zeros(room * SLOTS),
        spots=np.empty(2 << (targets.most_rows + 256).bit_length(), np.int32),
        negative_rows=np.empty(room, np.int32),
        negative_spots=np.empty(room, np.int64),
        predictions=aligned_zeros(SLOTS),
        shares=aligned_zeros(SLOTS),
    )
    work = _Work(
        examples,
        inputs,
        outputs,
        labels,
        addresses=np.full(room, outputs.origins[0]),  # rows are read in pairs, so one past the end must be valid too
        ends=np.zeros(LISTED_ROWS + 1, np.int64),
        hidden=aligned_zeros(BLOCK, stride_of(outputs.dim)),
        before=aligned_zeros(BLOCK, stride_of(outputs.dim)),
        errors=aligned_zeros(GROUP * SLOTS),
        totals=aligned_zeros(2 * SLOTS),
    )
    return _descend(work, contexts, targets, rate)


@kernel
def _descend(work: _Work, contexts: Contexts | None, targets: Targets, rate: float) -> tuple[float, float, float]:
    labels, ends, count = work.labels, work.ends, len(work.examples.centres)
    loss = decisions = predictions = 0.0
    block = listed = 0
    for first in range(0, count + BLOCK, BLOCK):
        _change_examples(work, contexts, first)
        if block == listed:
            loss, decisions = loss + sum_slots(work.totals), decisions + sum_slots(work.totals[SLOTS:])
            _fill(work.totals, 0)
            _fill(labels.spots, -1)
            block = listed = 0
            while max(listed, ends[listed]) < LISTED_ROWS and first + listed * BLOCK < count:
                ends[listed + 1], words = list_labels(
                    labels, ends[listed], work.examples, first + listed * BLOCK, targets
                )
                predictions += words
                listed += 1
            for spot in range(ends[listed]):
                work.addresses[spot] = _address(work.outputs, labels.rows[spot])
        if listed:
            _train_block(work, contexts, first, ends[block], ends[block + 1], rate)
            block += 1
    return loss, decisions, predictions


@helper
def _change_examples(work: _Work, contexts: Contexts | None, first: int) -> None:
    """Hand back what the last block has learnt, and fill the hidden vectors for the block from `first`."""
    examples, inputs, count = work.examples, work.inputs, len(work.examples.centres)
    for stream in range(BLOCK):
        old, new, vector, before = first + stream - BLOCK, first + stream, work.hidden[stream], work.before[stream]
        if contexts is None:
            if 0 <= old < count:
                hand_back(inputs, examples.centres[old], vector, before, 1.0)
            if new < count:
                compose(inputs, examples.centres[new], vector, before)
        else:
            if 0 <= old < count:
                unmix(contexts, inputs, stream, vector, before)
            if new < count:
                mix(contexts, examples, inputs, new, vector, before)
            else:
                slide(contexts, inputs, stream, len(examples.words), 0)


@helper
def _train_block(work: _Work, contexts: Contexts | None, first: int, start: int, end: int, rate: float) -> None:
    """Step through the listed rows in even groups, and meanwhile fetch the next block's inputs."""
    examples, hidden, errors, labels, dim = work.examples, work.hidden, work.errors, work.labels, work.outputs.dim
    stride = hidden.shape[1]
    pairs = (end - start + 1) // 2
    groups = (2 * pairs + GROUP - 1) // GROUP
    for group in range(groups):
        first_pair, last_pair = pairs * group // groups, pairs * (group + 1) // groups
        low, high = start + 2 * first_pair, min(start + 2 * last_pair, end)
        for pair in range(first_pair, last_pair):
            coming = first + BLOCK + pair % BLOCK
            if contexts is None and coming < len(examples.centres):
                fetch_inputs(work.inputs, examples.centres[coming], pair // BLOCK, max(pairs // BLOCK, 1))
            score_pair(
                hidden, stride, dim, work.addresses[start + 2 * pair :], errors[2 * (pair - first_pair) * SLOTS :]
            )
        yes, no = labels.yes[low * SLOTS :], labels.no[low * SLOTS :]
        weigh_errors(errors, yes, no, high - low, rate, work.outputs.most_labels, work.totals)
        exchange(hidden, stride, dim, work.addresses[low:], high - low, errors)


@helper
def _address(outputs: Outputs, row: int) -> int:
    stretch = 0
    for at in range(len(outputs.stops) - 1):
        stretch += row >= outputs.stops[at]
    return outputs.origins[stretch] + 4 * outputs.dim * row


@helper
def _fill(array: Array, value: float) -> None:
    for at in range(len(array)):
        array[at] = value
