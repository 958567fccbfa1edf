"""Turns token ids back into text."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import kernel
from semsim.corpus.encoded import LINE_FEED
from semsim.storage import PackedStrings

Array = NDArray[Any]

SPACE = ord(" ")


def spelt_out(blocks: Iterable[NDArray[np.int32]], words: PackedStrings) -> Iterator[bytes]:
    """UTF-8 text with a space between tokens, and an empty line between documents."""
    starts = np.concatenate([[0], np.flatnonzero(words == LINE_FEED) + 1])
    gap = 0
    for block in blocks:
        text, gap = _spell(block, starts, words, gap)
        yield text.tobytes()
    yield b"\n"


@kernel
def _spell(tokens: Array, starts: Array, words: Array, gap: int) -> tuple[Array, int]:
    """`gap` is what the next word must follow: nothing at 0, a space at 1, and as many line feeds as it is below 0."""
    size = 2
    for token in tokens:
        size += 2 if token < 0 else starts[token + 1] - starts[token]
    text = np.empty(size, np.uint8)
    written = 0
    for token in tokens:
        if token < 0:
            gap = token
            continue
        for _ in range(abs(gap)):
            text[written] = SPACE if gap > 0 else LINE_FEED
            written += 1
        for at in range(starts[token], starts[token + 1] - 1):
            text[np.uint64(written)] = words[np.uint64(at)]
            written += 1
        gap = 1
    return text[:written], gap
