"""Draws a chunk's examples: subsamples its tokens, and gives each kept one a window."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel
from semsim.embeddings.vocabulary import Vocabulary
from semsim_builtin.trainers.sgd.randomness import below, fraction, random_bits

Array = NDArray[Any]

FARTHEST_SEARCH = 1000
"""How many dropped tokens in a row a window crosses beyond its slice. It keeps the time linear."""


class Sampling(NamedTuple):
    """For each of the corpus's word ids."""

    index: Array
    keep: Array


class Examples(NamedTuple):
    """Example e is `words[centres[e]]`, with the other words of `words[firsts[e] : stops[e]]` as context."""

    words: Array
    centres: Array
    firsts: Array
    stops: Array


def sampling_of(vocabulary: Vocabulary, sample: float) -> Sampling:
    """As in word2vec.c, a word with share f of the text is kept with probability sqrt(t / f) + t / f."""
    ratio = sample * vocabulary.counts.sum() / np.maximum(vocabulary.counts, 1)
    keep = np.sqrt(ratio) + ratio if sample else np.ones(len(vocabulary))
    index = vocabulary.index_of_id
    return Sampling(index, np.where(index < 0, 0, keep[index]).astype(np.float32))


@kernel
def draw_windows(
    tokens: Array, slices: Array, sampling: Sampling, window: int, epoch_seed: int, seed: int, share: int
) -> tuple[Examples, int]:
    """The examples, and how many of the vocabulary's tokens the slices hold."""
    length = 0
    for start, stop in slices:
        length += stop - start
    words = np.empty(length + 2 * window * len(slices), np.int32)
    centres, firsts, stops = (
        np.empty(length, np.int32),
        np.empty(length, np.int32),
        np.empty(length, np.int32),
    )
    size = count = passed = 0
    for start, stop in slices:
        line_start, line_examples = size, count
        left = _reach(tokens, start - 1, -1, window, sampling, epoch_seed)
        right = _reach(tokens, stop, 1, window, sampling, epoch_seed)
        for at in range(left + 1, right + 1):
            if at == right or tokens[at] < 0:
                for example in range(line_examples, count):
                    firsts[example], stops[example] = line_start, size
                line_start, line_examples = size, count
                continue
            is_inside = start <= at < stop
            passed += is_inside and sampling.index[tokens[at]] >= 0
            if _is_kept(tokens, at, sampling, epoch_seed):
                words[size] = sampling.index[tokens[at]]
                if is_inside:
                    centres[count] = size
                    count += 1
                size += 1
    for example in range(count):
        # A block shares its radius, so that its windows overlap as much as they can.
        radius = 1 + below(random_bits(seed, -1 - example // share), window)
        firsts[example] = max(firsts[example], centres[example] - radius)
        stops[example] = min(stops[example], centres[example] + radius + 1)
    return Examples(words[:size], centres[:count], firsts[:count], stops[:count]), passed


@helper
def _reach(tokens: Array, at: int, direction: int, window: int, sampling: Sampling, seed: int) -> int:
    """The first position, going from `at`, that lies beyond `window` kept tokens or beyond the line."""
    dropped = 0
    while window and 0 <= at < len(tokens) and tokens[at] >= 0 and dropped < FARTHEST_SEARCH:
        is_kept = _is_kept(tokens, at, sampling, seed)
        window -= is_kept
        dropped = 0 if is_kept else dropped + 1
        at += direction
    return at


@helper
def _is_kept(tokens: Array, at: int, sampling: Sampling, seed: int) -> bool:
    return fraction(random_bits(seed, at)) < sampling.keep[tokens[at]]
