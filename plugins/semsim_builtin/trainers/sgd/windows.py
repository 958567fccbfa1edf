"""Draws a chunk's examples: subsamples its tokens, and gives each kept one a window."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel
from semsim.embeddings.vocabulary import Vocabulary
from semsim_builtin.trainers.sgd.randomness import below, fraction, random_bits

Array = NDArray[Any]

FARTHEST_SEARCH = 1000
"""Beyond its slice, a window ends at this many dropped tokens in a row. It keeps the time linear."""
SAMPLING_ENTRY = np.dtype([("place", np.int32), ("keep", np.float32)])


class Examples(NamedTuple):
    """Example e is `words[centres[e]]`, among the other words of `words[firsts[e] : stops[e]]`."""

    words: Array
    radii: Array
    """For each of `words`, a radius drawn from 1 to the window."""
    centres: Array
    firsts: Array
    stops: Array


def keep_chances(counts: Array, sample: float) -> Array:
    """As in word2vec.c, a word with share f of the text is kept with probability sqrt(t / f) + t / f."""
    ratio = sample * counts.sum() / np.maximum(counts, 1)
    return np.minimum(np.sqrt(ratio) + ratio, 1) if sample else np.ones(len(counts))


def sampling_of(vocabulary: Vocabulary, keep: Array) -> Array:
    """For each of the corpus's word ids, its place in the vocabulary or -1, and its chance to be kept."""
    places = vocabulary.index_of_id
    sampling = np.empty(len(places), SAMPLING_ENTRY)
    sampling["place"], sampling["keep"] = places, np.where(places < 0, 0, keep[places])
    return sampling


@kernel
def draw_windows(tokens: Array, slices: Array, sampling: Array, window: int, seed: int) -> tuple[Examples, int]:
    """Examples with whole windows, and how many of the vocabulary's tokens the slices hold.

    A token's fate follows from its position and `seed`, so neighbouring slices see the same text.
    """
    length = passed = 0
    for number in range(len(slices)):
        length += slices[number, 1] - slices[number, 0]
        for token in tokens[slices[number, 0] : slices[number, 1]]:  # with no writes between, many reads overlap
            passed += (token >= 0) & (sampling[max(token, 0)]["place"] >= 0)
    words = np.empty(length + 2 * window * len(slices) + 1, np.int32)
    radii = np.empty(len(words), np.int32)
    centres, firsts, stops = np.empty(length + 1, np.int32), np.empty(length, np.int32), np.empty(length, np.int32)
    size = count = 0
    for number in range(len(slices)):
        start, stop = slices[number, 0], slices[number, 1]
        line_start, line_examples = size, count
        left = _reach(tokens, start - 1, -1, window, sampling, seed)
        right = _reach(tokens, stop, 1, window, sampling, seed)
        for at in range(left + 1, right + 1):
            if at == right or tokens[at] < 0:
                for example in range(line_examples, count):
                    firsts[example] = max(line_start, centres[example] - window)
                    stops[example] = min(size, centres[example] + window + 1)
                line_start, line_examples = size, count
                continue
            is_inside = (start <= at) & (at < stop)
            # Every token is written, and only a kept one stays: a branch would be mispredicted, and stall the reads.
            is_kept = _is_kept(tokens, at, sampling, seed)
            words[size] = sampling[tokens[at]]["place"]
            radii[size] = 1 + below(random_bits(seed, at), window)
            centres[count] = size
            count += is_kept & is_inside
            size += is_kept
    return Examples(words[:size], radii[:size], centres[:count], firsts[:count], stops[:count]), passed


@kernel
def dealt(examples: Examples, streams: int) -> Examples:
    """The examples that have a context, cut into `streams` stretches that take turns.

    Neighbours have nearly the same hidden vector, so negatives shared between them would be one noisy draw.
    """
    usable, count = np.empty(len(examples.centres), np.int32), 0
    for example in range(len(usable)):
        usable[count] = example
        count += examples.stops[example] - examples.firsts[example] > 1
    centres, firsts, stops = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.int32)
    taken = 0
    for stream in range(streams):
        for at in range(stream, count, streams):
            example = usable[taken]
            centres[at], firsts[at], stops[at] = (
                examples.centres[example],
                examples.firsts[example],
                examples.stops[example],
            )
            taken += 1
    return Examples(examples.words, examples.radii, centres, firsts, stops)


@helper
def _reach(tokens: Array, at: int, direction: int, window: int, sampling: Array, seed: int) -> int:
    """The first position, going from `at`, that lies beyond `window` kept tokens or beyond the line."""
    dropped = 0
    while window and 0 <= at < len(tokens) and tokens[at] >= 0 and dropped < FARTHEST_SEARCH:
        is_kept = _is_kept(tokens, at, sampling, seed)
        window -= is_kept
        dropped = 0 if is_kept else dropped + 1
        at += direction
    return at


@helper
def _is_kept(tokens: Array, at: int, sampling: Array, seed: int) -> bool:
    return fraction(random_bits(seed, at)) < sampling[tokens[at]]["keep"]
