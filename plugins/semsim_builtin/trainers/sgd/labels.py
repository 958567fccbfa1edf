"""Works out which output rows a block of examples asks about, and how often with each answer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper
from semsim_builtin.trainers.sgd.products import BLOCK, SLOTS, add_slots, clear_slots, count_negative, mark_slot
from semsim_builtin.trainers.sgd.ragged import Ragged
from semsim_builtin.trainers.sgd.randomness import fraction, random_bits
from semsim_builtin.trainers.sgd.windows import Examples

Array = NDArray[Any]


class Negatives(NamedTuple):
    """List n takes `counts[n]` of `rows` from `starts[n]` on. Each counts `scales[n]` times its row's weight."""

    rows: Array
    weights: Array
    starts: Array
    counts: Array
    scales: Array


class Targets(NamedTuple):
    """What a chunk's examples predict."""

    answers: Ragged
    """The codes of the word at each position."""
    negatives: Negatives
    offsets: Array
    """From the centre to each place that has output rows of its own. If there is none, the whole window shares them."""
    answers_are_negatives: bool
    """Whether the word that one example predicts at a place is a negative for the block's other examples."""
    window: int
    thinning: float
    """Skip-gram keeps a word in a block with the chance √(Σ shares² / `thinning`), or always if this is 0."""
    seed: int
    most_rows: int
    """That one block can ask about."""


class Labels(NamedTuple):
    """A list of output rows, block after block, with SLOTS counts of each answer."""

    rows: Array
    yes: Array
    no: Array
    spots: Array
    """A hash table of spots in the list. Those before the current block count as empty."""
    negative_rows: Array
    negative_spots: Array
    predictions: Array
    """How many words each of the current block's examples predicts."""
    shares: Array


@helper
def list_labels(labels: Labels, start: int, examples: Examples, first: int, targets: Targets) -> tuple[int, float]:
    """List each row of the block of examples from `first` once, from `start` on.

    Returns the list's end, and the number of words predicted.
    """
    if not len(targets.offsets):
        end = _list_window(labels, start, examples, first, targets)
        return end, sum_slots(labels.predictions)
    end, predictions = start, 0.0
    for place in range(len(targets.offsets)):
        end = _list_place(labels, start, end, examples, first, targets, place)
        predictions += sum_slots(labels.predictions)
    return end, predictions


@helper
def sum_slots(slots: Array) -> float:
    total = 0.0
    for i in range(BLOCK):
        total += slots[i]
    return total


@helper
def _list_window(labels: Labels, start: int, examples: Examples, first: int, targets: Targets) -> int:
    """Neighbours predict the words around them. Negatives are spread among those, so any stretch pulls both ways."""
    last = min(first + BLOCK, len(examples.centres)) - 1
    count = examples.stops[last] - examples.firsts[first]
    answers, negatives = targets.answers, targets.negatives
    first_draw, draws = negatives.starts[first // BLOCK], negatives.counts[first // BLOCK]
    end, drawn = start, 0
    clear_slots(labels.predictions)
    for number in range(count):
        position = examples.firsts[first] + number
        if _fill_shares(labels.shares, examples, first, last, position, targets):
            add_slots(labels.predictions, labels.shares)
            for at in range(answers.starts[position], answers.starts[position + 1]):
                spot, end = _spot(labels, start, end, answers.values[at] >> 1)
                add_slots((labels.yes if answers.values[at] & 1 else labels.no)[spot * SLOTS :], labels.shares)
        while drawn * count < draws * (number + 1):
            labels.negative_spots[drawn], end = _spot(labels, start, end, negatives.rows[first_draw + drawn])
            drawn += 1
    _count_negatives(labels, negatives.rows[first_draw:], draws, negatives, first // BLOCK)
    return end


@helper
def _list_place(
    labels: Labels, start: int, end: int, examples: Examples, first: int, targets: Targets, place: int
) -> int:
    """Unrelated examples predict one word each."""
    answers, negatives, places = targets.answers, targets.negatives, len(targets.offsets)
    count = 0
    clear_slots(labels.predictions)
    for example in range(first, min(first + BLOCK, len(examples.centres))):
        position = examples.centres[example] + targets.offsets[place]
        if examples.firsts[example] <= position < examples.stops[example]:
            mark_slot(labels.shares, example - first)
            add_slots(labels.predictions, labels.shares)
            for at in range(answers.starts[position], answers.starts[position + 1]):
                row = answers.values[at] >> 1
                spot, end = _spot(labels, start, end, row * places + place)
                add_slots((labels.yes if answers.values[at] & 1 else labels.no)[spot * SLOTS :], labels.shares)
                labels.negative_rows[count], labels.negative_spots[count] = row, spot
                count += targets.answers_are_negatives
    number = first // BLOCK * places + place
    if negatives.counts[number] and sum_slots(labels.predictions):
        for at in range(negatives.starts[number], negatives.starts[number] + negatives.counts[number]):
            row = labels.negative_rows[count] = negatives.rows[at]
            labels.negative_spots[count], end = _spot(labels, start, end, row * places + place)
            count += 1
        _count_negatives(labels, labels.negative_rows, count, negatives, number)
    return end


@helper
def _count_negatives(labels: Labels, rows: Array, count: int, negatives: Negatives, number: int) -> None:
    for at in range(count):
        slots, weight = labels.negative_spots[at] * SLOTS, negatives.weights[rows[at]] * negatives.scales[number]
        count_negative(labels.no[slots:], labels.yes[slots:], labels.predictions, weight)


@helper
def _fill_shares(shares: Array, examples: Examples, first: int, last: int, position: int, targets: Targets) -> bool:
    """How much each example predicts the word at `position`: its chance to be inside a random radius.

    False if none does, or if the word is thinned out. Those that stay weigh more in return.
    """
    slope, squares = np.float32(1) / np.float32(targets.window), np.float32(0)
    for i in range(BLOCK):
        example = np.uint64(min(first + i, last))
        distance = abs(position - examples.centres[example])
        is_near = (examples.firsts[example] <= position) & (position < examples.stops[example]) & (distance > 0)
        shares[i] = np.float32((targets.window + 1 - distance) * (is_near & (first + i <= last))) * slope
        squares += shares[i] * shares[i]
    if squares >= targets.thinning:
        return bool(squares > 0)
    chance = np.sqrt(squares / np.float32(targets.thinning))
    for i in range(BLOCK):
        shares[i] /= chance
    return bool(fraction(random_bits(targets.seed, (first + 1 << 32) + position)) < chance)


@helper
def _spot(labels: Labels, start: int, end: int, row: int) -> tuple[int, int]:
    """Where `row` is in the block's list, which grows by it if need be; and the list's end."""
    slot = (row * 0x9E3779B1 >> 8) & (len(labels.spots) - 1)
    while labels.spots[slot] >= start:
        if labels.rows[labels.spots[slot]] == row:
            return labels.spots[slot], end
        slot = (slot + 1) & (len(labels.spots) - 1)
    labels.spots[slot], labels.rows[end] = end, row
    clear_slots(labels.yes[end * SLOTS :])
    clear_slots(labels.no[end * SLOTS :])
    return end, end + 1
