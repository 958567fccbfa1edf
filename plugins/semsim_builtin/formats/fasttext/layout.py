"""The records of a .bin file: a header, the words, the input matrix and the output matrix."""

import struct
from typing import NamedTuple

MAGIC = struct.pack("<i", 793712314)
VERSIONS = (11, 12)
NEGATIVE_SAMPLING = 2
SKIPGRAM, SUPERVISED = 2, 3
WORDS_AT_ONCE = 256

HEADER = struct.Struct("<4s13id3i2q")
AFTER_WORD = struct.Struct("<xqb")
"""The NUL that ends a word, its count, and whether it is a label."""
MATRIX = struct.Struct("<?2q")
"""Whether it is quantized, then its rows and columns."""


class Header(NamedTuple):
    """The defaults are fastText's own. They matter only to further training."""

    magic: bytes = MAGIC
    version: int = VERSIONS[-1]
    dim: int = 100
    window: int = 5
    epochs: int = 5
    min_count: int = 1
    negative: int = 5
    word_ngrams: int = 1
    loss: int = NEGATIVE_SAMPLING
    model: int = SKIPGRAM
    buckets: int = 2_000_000
    shortest: int = 3
    longest: int = 6
    rate_update: int = 100
    sample: float = 1e-4
    entries: int = 0
    words: int = 0
    labels: int = 0
    tokens: int = 0
    pruned: int = -1


def predates_version_11(head: bytes) -> bool:
    """Such a file has no magic number, and starts with the settings."""
    if len(head) < 48:
        return False
    dim, *_, loss, model, buckets, shortest, longest, _ = struct.unpack_from("<12i", head)
    return 0 < dim < 1 << 16 and 1 <= loss <= 3 and 1 <= model <= 3 and buckets >= 0 and 0 <= shortest | longest < 128
