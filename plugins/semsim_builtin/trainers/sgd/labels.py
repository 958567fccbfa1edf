"""Works out which output rows a block of examples asks about, and how often with each answer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper
from semsim_builtin.trainers.sgd.products import BLOCK, SLOTS, add_slots, clear_slots, count_negative
from semsim_builtin.trainers.sgd.ragged import Ragged
from semsim_builtin.trainers.sgd.windows import Examples, context_size

Array = NDArray[Any]


class Negatives(NamedTuple):
    """Block b takes `counts[b]` of `rows` and `weights` from `starts[b]` on. Together they stand for `wanted`."""

    rows: Array
    weights: Array
    starts: Array
    counts: Array
    wanted: int


class Targets(NamedTuple):
    """What a chunk's examples predict."""

    answers: Ragged
    """The codes of the word at each position."""
    negatives: Negatives
    skipgram: bool
    fading_window: int
    """If not 0, a word counts by its chance to be in a window of up to this radius, and no radius is drawn."""
    most_rows: int
    """That one block can ask about."""


class Labels(NamedTuple):
    """A list of output rows, block after block, with SLOTS counts of each answer."""

    rows: Array
    yes: Array
    no: Array
    places: Array
    """A hash table of places in the list. Places before the current block count as empty."""
    negative_places: Array
    predictions: Array
    """How many words each of the current block's examples predicts."""
    shares: Array


@helper
def list_labels(labels: Labels, start: int, examples: Examples, first: int, targets: Targets) -> int:
    """List each row of the block of examples from `first` once, from `start` on, and return the list's end.

    Negatives are spread among the predicted words, so that any stretch of the list pulls both ways.
    """
    last = min(first + BLOCK, len(examples.centres)) - 1
    count = examples.stops[last] - examples.firsts[first] if targets.skipgram else last + 1 - first
    answers, negatives = targets.answers, targets.negatives
    first_draw, draws = negatives.starts[first // BLOCK], negatives.counts[first // BLOCK]
    end, drawn = start, 0
    clear_slots(labels.predictions)
    for number in range(count):
        position = examples.firsts[first] + number if targets.skipgram else examples.centres[first + number]
        if _fill_shares(labels.shares, examples, first, last, position, targets):
            add_slots(labels.predictions, labels.shares)
            for at in range(answers.starts[position], answers.starts[position + 1]):
                place, end = _place(labels, start, end, answers.values[at] >> 1)
                add_slots((labels.yes if answers.values[at] & 1 else labels.no)[place * SLOTS :], labels.shares)
        while drawn * count < draws * (number + 1):
            labels.negative_places[drawn], end = _place(labels, start, end, negatives.rows[first_draw + drawn])
            drawn += 1
    for drawn in range(draws):
        slots = labels.negative_places[drawn] * SLOTS
        weight = negatives.weights[first_draw + drawn] * negatives.wanted / draws
        count_negative(labels.no[slots:], labels.yes[slots:], labels.predictions, weight)
    return end


@helper
def _fill_shares(shares: Array, examples: Examples, first: int, last: int, position: int, targets: Targets) -> bool:
    """How much each example predicts the word at `position`. False if none does."""
    radius = targets.fading_window or examples.radii[position]
    slope = np.float32(1) / np.float32(targets.fading_window or 1)
    total = np.float32(0)
    for i in range(BLOCK):
        example = np.uint64(min(first + i, last))
        distance = abs(position - examples.centres[example])
        if targets.skipgram:
            is_near = (examples.firsts[example] <= position) & (position < examples.stops[example]) & (distance > 0)
            share = min(np.float32(max(radius + 1 - distance, 0) * is_near) * slope, np.float32(1))
        else:
            share = np.float32((distance == 0) & (context_size(examples, example) > 0))
        shares[i] = share if first + i <= last else np.float32(0)
        total += shares[i]
    return bool(total > 0)


@helper
def _place(labels: Labels, start: int, end: int, row: int) -> tuple[int, int]:
    """Where `row` is in the block's list, which grows by it if need be; and the list's end."""
    slot = (row * 0x9E3779B1 >> 8) & (len(labels.places) - 1)
    while labels.places[slot] >= start:
        if labels.rows[labels.places[slot]] == row:
            return labels.places[slot], end
        slot = (slot + 1) & (len(labels.places) - 1)
    labels.places[slot], labels.rows[end] = end, row
    clear_slots(labels.yes[end * SLOTS :])
    clear_slots(labels.no[end * SLOTS :])
    return end, end + 1
