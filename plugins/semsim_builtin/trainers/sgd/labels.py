"""Works out which output rows a block of examples asks about, and how often with each answer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper
from semsim_builtin.trainers.sgd.losses import Answers, Noise
from semsim_builtin.trainers.sgd.products import BLOCK, SLOTS
from semsim_builtin.trainers.sgd.randomness import below, fraction, random_bits
from semsim_builtin.trainers.sgd.windows import Examples

Array = NDArray[Any]


class Outputs(NamedTuple):
    addresses: Array
    answers: Answers
    noise: Noise
    draws: int
    """Negatives drawn for a block."""
    draw_weight: float
    """How many times each of them counts for each prediction."""
    most_rows: int
    """That one block can ask about."""


class Labels(NamedTuple):
    """A list of output rows, block after block. `yes` and `no` have SLOTS counts for each."""

    rows: Array
    addresses: Array
    yes: Array
    no: Array
    drawn: Array
    places: Array
    """Where each output row is in the list, if it is; otherwise anything."""


@helper
def block_span(examples: Examples, first: int, count: int, context: bool) -> tuple[int, int]:
    """The positions that the block's centres, or their contexts, cover."""
    last = first + count - 1
    if context:
        return examples.firsts[first], examples.stops[last]
    return examples.centres[first], examples.centres[last] + 1


@helper
def belongs(examples: Examples, example: int, position: int, context: bool) -> bool:
    """Whether `position` is in the example's context, or is its centre."""
    is_centre = position == examples.centres[example]
    in_window = (examples.firsts[example] <= position) & (position < examples.stops[example])
    return in_window & (not is_centre) if context else is_centre & (context_size(examples, example) > 0)


@helper
def context_size(examples: Examples, example: int) -> int:
    return examples.stops[example] - examples.firsts[example] - 1


@helper
def list_labels(
    labels: Labels,
    start: int,
    examples: Examples,
    first: int,
    outputs: Outputs,
    skipgram: bool,
    seed: int,
    member: Array,
) -> int:
    """List the rows of the block of examples from `first`, each once, from `start` on. Returns the end.

    Negatives are spread among the predicted words, so that any stretch of the list pulls both ways.
    """
    count = min(BLOCK, len(examples.centres) - first)
    low, high = block_span(examples, first, count, skipgram)
    answers, end, drawn = outputs.answers, start, 0
    for position in range(low, high):
        members = 0
        for i in range(SLOTS):
            member[i] = i < count and belongs(examples, first + i, position, skipgram)
            members += member[i] > 0
        if members:
            word = examples.words[position]
            for at in range(answers.starts[word], answers.starts[word + 1]):
                code = answers.codes[at]
                place, end = _place(labels, start, end, code >> 1, outputs)
                counts = labels.yes if code & 1 else labels.no
                for i in range(SLOTS):
                    counts[np.uint64(place * SLOTS + i)] += member[i]
        while drawn * (high - low) < outputs.draws * (position + 1 - low):
            bits = random_bits(seed, first * outputs.draws + drawn)
            row = below(bits, len(outputs.noise.chances))
            row = row if fraction(bits) < outputs.noise.chances[row] else outputs.noise.aliases[row]
            place, end = _place(labels, start, end, row, outputs)
            labels.drawn[place] += outputs.draw_weight
            drawn += 1
    if outputs.draws:
        for i in range(count):
            size = context_size(examples, first + i)
            member[i] = size if skipgram else min(size, 1)
        for place in range(start, end):
            for i in range(count):
                at = np.uint64(place * SLOTS + i)
                # A negative does not count against a prediction of itself.
                labels.no[at] = labels.drawn[place] * max(member[i] - labels.yes[at], np.float32(0))
    return end


@helper
def _place(labels: Labels, start: int, end: int, row: int, outputs: Outputs) -> tuple[int, int]:
    """Where `row` is in the block's list, which grows by it if need be; and the list's end."""
    place = labels.places[row]
    if start <= place < end and labels.rows[place] == row:
        return place, end
    labels.places[row], labels.rows[end], labels.addresses[end] = end, row, outputs.addresses[row]
    labels.drawn[end] = 0
    for i in range(SLOTS):
        labels.yes[np.uint64(end * SLOTS + i)] = labels.no[np.uint64(end * SLOTS + i)] = 0
    return end, end + 1
