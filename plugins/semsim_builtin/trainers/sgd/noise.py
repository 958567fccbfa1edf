"""Negatives. They count as if drawn by count ** 0.75, but are drawn about as often as they are predicted.

Frequent words cause most of a negative's gradient, so drawing them more often at a lower weight (importance
sampling) leaves the expected gradient as it is and cuts its noise.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import kernel
from semsim.embeddings.pieces import Pieces
from semsim_builtin.trainers.sgd.randomness import below, fraction, random_bits

Array = NDArray[Any]

NOISE_POWER = 0.75
RAREST_DRAW = 0.5
"""No row is drawn much less than this share of its due, which bounds the weights."""
ALIAS_ENTRY = np.dtype([("chance", np.float32), ("alias", np.int32)])


class Noise(NamedTuple):
    table: Array
    """Walker's alias table: pick a row evenly, and keep it by its `chance`, or else take its `alias`."""
    weights: Array


def noise_of(outputs: Sequence[Pieces], word_counts: Array, keep: Array, free_share: float) -> Noise:
    """Each output table has an equal share. `keep` is each word's chance to survive subsampling.

    `free_share` of the negatives are not drawn from the table, but are the rows that other examples predict.
    """
    due = _shares(np.concatenate([_shares(pieces.counts(word_counts) ** NOISE_POWER) for pieces in outputs]))
    answers = [pieces.counts(word_counts * keep) for pieces in outputs]
    predicted = _shares(np.concatenate([_shares(counts) for counts in answers]))
    drawn = _shares(np.maximum(predicted, RAREST_DRAW * due))
    met = free_share * _shares(np.concatenate(answers)) + (1 - free_share) * drawn
    weights = np.divide(due, met, out=np.zeros_like(met), where=met > 0)
    return Noise(_alias_table(drawn * len(drawn)), weights.astype(np.float32))


@kernel
def draw_noise(noise: Noise, count: int, seed: int) -> Array:
    rows = np.empty(count, np.int32)
    for at in range(count):
        bits = random_bits(seed, at)
        row = below(bits, len(noise.table))
        alias = noise.table[row]["alias"]
        rows[at] = alias + (row - alias) * (fraction(bits) < noise.table[row]["chance"])  # a branch would stall
    return rows


def _shares(amounts: Array) -> Array:
    return amounts / (amounts.sum() or 1)


@kernel
def _alias_table(loads: Array) -> Array:
    """Vose's method. `loads` has a mean of 1."""
    table = np.empty(len(loads), ALIAS_ENTRY)
    stacks = np.empty(len(loads), np.int32)  # light rows from the front, heavy ones from the back
    light, heavy = 0, len(loads)
    for row in range(len(loads)):
        table[row]["chance"], table[row]["alias"] = 1, row
        if loads[row] < 1:
            stacks[light] = row
            light += 1
        else:
            heavy -= 1
            stacks[heavy] = row
    while light and heavy < len(loads):
        light -= 1
        small, large = stacks[light], stacks[heavy]
        table[small]["chance"], table[small]["alias"] = loads[small], large
        loads[large] -= 1 - loads[small]
        if loads[large] < 1:
            heavy += 1
            stacks[light] = large
            light += 1
    return table
