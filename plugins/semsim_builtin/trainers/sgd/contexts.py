"""CBOW's hidden vectors, which are made of the words around the centre.

Each of a block's streams keeps its window's words in a ring. A word is composed once, as it enters, and its change is
handed back once, as it leaves, however many pieces it has and however many windows it is in.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.alignment import aligned_zeros
from semsim.compiling import helper
from semsim_builtin.trainers.sgd.inputs import Inputs, compose, fetch_inputs, hand_back
from semsim_builtin.trainers.sgd.products import BLOCK
from semsim_builtin.trainers.sgd.rows import clear, gather, gather_weighted, scatter, scatter_weighted
from semsim_builtin.trainers.sgd.windows import Examples

Array = NDArray[Any]

MOST_COPIES = 3
"""A frequent word is in the rings many times over, and every copy makes the same correction. They share this many."""
COUNTERS = 4096
FETCHED_AHEAD = 2
"""Words beyond the window."""


class Contexts(NamedTuple):
    """Each array has a row for each stream."""

    rings: Array
    """Position p is at `p % size`."""
    rings_before: Array
    held: Array
    """The first position in the ring, and the one after the last."""
    fetched: Array
    """The position up to which the words' rows have been asked for."""
    rows: Array
    """The addresses of the current example's context words."""
    places: Array
    """For each of `rows`, the column of its place in a joined vector, or else the address of the place's weights."""
    counts: Array
    shares: Array
    """For each position, and not each stream, how much of its change is handed back."""
    window: int
    is_joined: bool
    weights_address: int
    """0 if places have no weights."""


def contexts_for(examples: Examples, inputs: Inputs, window: int, is_joined: bool, weights: Array | None) -> Contexts:
    size = int((examples.stops - examples.firsts).max())
    rings, rings_before = aligned_zeros(2, BLOCK, size, inputs.stride)
    rows, places = np.empty((2, BLOCK, size), np.int64)
    held, (fetched, counts) = np.zeros((BLOCK, 2), np.int64), np.zeros((2, BLOCK), np.int64)
    address = 0 if weights is None else weights.ctypes.data
    return Contexts(
        rings,
        rings_before,
        held,
        fetched,
        rows,
        places,
        counts,
        _shares(examples.words, BLOCK * size),
        window,
        is_joined,
        address,
    )


def _shares(words: Array, held: int) -> Array:
    counters = words % COUNTERS  # enough to tell the frequent words, whatever the vocabulary's size
    copies = np.bincount(counters) * min(held / len(words), 1)
    return (MOST_COPIES / np.maximum(copies, MOST_COPIES))[counters]


@helper
def mix(contexts: Contexts, examples: Examples, inputs: Inputs, example: int, vector: Array, before: Array) -> None:
    """Fill the example's hidden vector."""
    stream = example % BLOCK
    slide(contexts, inputs, stream, examples.firsts[example], examples.stops[example])
    _fetch_ahead(contexts, examples, inputs, example)
    count = contexts.counts[stream] = _list_context(contexts, examples, inputs, example)
    rows, places, dim = contexts.rows[stream], contexts.places[stream], inputs.dim
    clear(vector, len(vector))
    if contexts.is_joined:
        for at in range(count):
            gather(vector[places[at] :], before[places[at] :], dim, rows[at:], 1, 1.0)
    elif contexts.weights_address:
        gather_weighted(vector, before, dim, rows, places, count, 1 / count)
    else:
        gather(vector, before, dim, rows, count, 1 / count)


@helper
def unmix(contexts: Contexts, inputs: Inputs, stream: int, vector: Array, before: Array) -> None:
    """Each word gets the whole change of the mean, as in word2vec."""
    rows, places, count, dim = contexts.rows[stream], contexts.places[stream], contexts.counts[stream], inputs.dim
    if contexts.is_joined:
        for at in range(count):
            scatter(vector[places[at] :], before[places[at] :], dim, rows[at:], 1, 1.0)
    elif contexts.weights_address:
        scatter_weighted(vector, before, dim, rows, places, count, 1 / count)
    else:
        scatter(vector, before, dim, rows, count, 1.0)


@helper
def slide(contexts: Contexts, inputs: Inputs, stream: int, first: int, stop: int) -> None:
    """Make the ring hold the positions from `first` to `stop`. Neither may go back."""
    ring, before, held = contexts.rings[stream], contexts.rings_before[stream], contexts.held[stream]
    for position in range(held[0], min(first, held[1])):
        slot = position % len(ring)
        hand_back(inputs, position, ring[slot], before[slot], contexts.shares[position])
    for position in range(max(first, held[1]), stop):
        compose(inputs, position, ring[position % len(ring)], before[position % len(ring)])
    held[0], held[1] = first, stop


@helper
def _fetch_ahead(contexts: Contexts, examples: Examples, inputs: Inputs, example: int) -> None:
    """Start to fetch the word that will leave the ring next, and those that will enter, in this line or the next."""
    stream = example % BLOCK
    leaving, entering = contexts.held[stream, 0], contexts.held[stream, 1]
    fetch_inputs(inputs, leaving, turn=0, turns=1)
    stop = min(examples.centres[example] + contexts.window + FETCHED_AHEAD + 1, len(examples.words))
    for position in range(max(entering, contexts.fetched[stream]), stop):
        fetch_inputs(inputs, position, turn=0, turns=1)
    contexts.fetched[stream] = stop


@helper
def _list_context(contexts: Contexts, examples: Examples, inputs: Inputs, example: int) -> int:
    stream, centre = example % BLOCK, examples.centres[example]
    ring, rows, places = contexts.rings[stream], contexts.rows[stream], contexts.places[stream]
    radius = contexts.window if contexts.is_joined or contexts.weights_address else examples.radii[centre]
    first, stop = max(examples.firsts[example], centre - radius), min(examples.stops[example], centre + radius + 1)
    place_size = inputs.dim * (1 if contexts.is_joined else 4)
    count, slot = 0, first % len(ring)
    for position in range(first, stop):
        rows[count] = ring.ctypes.data + 4 * inputs.stride * slot
        place = position - centre + contexts.window - (position > centre)
        places[count] = contexts.weights_address + place * place_size
        count += position != centre
        slot = 0 if slot + 1 == len(ring) else slot + 1
    return count
