"""Encodes corpora whose positions mean something, which the usual encoder does not promise to keep."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.cache import cached, code_digest, file_digest
from semsim.context import Context, StageProgress
from semsim.corpus.encoded import EncodedCorpus
from semsim.errors import SemsimError
from semsim.options import Pluggable
from semsim.textfiles import TextFile

BLOCK_POSITIONS = 1 << 17


def encoded_once(
    parts: Sequence[Pluggable], files: Sequence[TextFile], context: Context, fill: Callable[[Path, StageProgress], None]
) -> Path:
    """The cached folder in which `fill` writes the corpus that `parts` make of `files`."""
    if not files or any(file.is_stream for file in files):
        name = context.registry.name_of(parts[0])
        raise SemsimError(f"{name} contexts are read from files, and not from a pipe or a Python iterable")
    with context.stage("encode", None, "tokens") as progress:
        contents = [(file.encoding, file_digest(file.path)) for file in files]
        key = context.cache_key(parts, contents, code_digest(EncodedCorpus), code_digest(TextFile))
        folder = cached("aligned", key, lambda folder: fill(folder, progress))
        corpus = EncodedCorpus(folder)
        progress.summary = f"{corpus.token_count:,} tokens, {len(corpus.counts):,} distinct"
    return folder


def in_blocks(lines: Iterable[Iterable[int]], progress: StageProgress, width: int = 1) -> Iterator[NDArray[Any]]:
    """The numbers of `lines`, end to end, with `width` of them for each position."""
    numbers, done = chain.from_iterable(lines), 0
    while len(block := np.fromiter(islice(numbers, BLOCK_POSITIONS * width), np.int32)):
        yield block
        progress.advance_to(done := done + len(block) // width)
    if not done:
        raise SemsimError("the corpus is empty: it has no words")
