"""Encodes a corpus's files: all at once, or in shards on several workers, with the same result."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semsim.cache import scratch_folder
from semsim.corpus.encoded import DOCUMENT_END, LINE_END, EncodedCorpus, write_corpus
from semsim.protocols import Reader, Tokenizer
from semsim.storage import pack_strings
from semsim.textfiles import TextFile
from semsim.workers import Workers

Files = Sequence[tuple[TextFile, Reader]]
Report = Callable[[float], None]
"""Takes the number of stored bytes that are done."""

PROGRESS_BYTES = 1 << 20


def encode_text(folder: Path, text: Iterable[bytes], tokenizer: Tokenizer) -> bool:
    """Store UTF-8 text for `EncodedCorpus(folder)`, and tell whether it has any words."""
    from semsim.corpus.encoder import Encoder  # imports numba

    encoder = Encoder(tokenizer)
    write_corpus(folder, encoder.encode(text), encoder.words)
    return (folder / "tokens.i32").stat().st_size > 0


def encode_files(folder: Path, files: Files, tokenizer: Tokenizer, workers: Workers, report: Report) -> bool:
    """Like `encode_text`. Every file ends a document, so no token depends on where a shard ends."""
    shards = _in_shards(files, workers.shard_count)
    if len(shards) == 1:
        return encode_text(folder, file_text(files, report), tokenizer)
    with scratch_folder() as scratch:
        parts, done = [], 0
        encoded = workers.map(partial(_encode_shard, Path(scratch), tokenizer), shards)
        for shard, part in zip(shards, encoded, strict=True):
            parts += [part] if part else []
            report(done := done + stored_size(shard))
        _join(folder, parts)
    return bool(parts)


def file_text(files: Files, report: Report | None = None) -> Iterator[bytes]:
    earlier_bytes = unreported = 0
    for file, reader in files:
        for piece in reader.read_utf8(file):
            yield piece
            unreported += len(piece)
            if report and unreported >= PROGRESS_BYTES:
                report(earlier_bytes + file.position)
                unreported = 0
        yield b"\n\n"
        earlier_bytes += file.path.stat().st_size if report else 0


def stored_size(files: Files) -> int:
    return sum(file.path.stat().st_size for file, _ in files)


def _in_shards(files: Files, count: int) -> list[Files]:
    """Consecutive files, in up to `count` groups of like size. A file is never cut."""
    if count == 1:
        return [files]
    shards: list[Files] = []
    wanted, first, size = stored_size(files) / count, 0, 0
    for end, pair in enumerate(files, 1):
        size += stored_size([pair])
        if size > wanted or end == len(files):
            shards.append(files[first:end])
            first, size = end, 0
    return shards


def _encode_shard(parent: Path, tokenizer: Tokenizer, files: Files) -> Path | None:
    folder = Path(tempfile.mkdtemp(dir=parent))  # new for each try, since a worker that seems lost may still write
    return folder if encode_text(folder, file_text(files), tokenizer) else None


def _join(folder: Path, parts: Sequence[Path]) -> None:
    """Number the words in order of first appearance, as one encoder would have, and add up their counts."""
    from semsim.corpus.interning import Interner

    words, counts = Interner(), np.zeros(0, np.int64)
    renumberings = []
    for part in map(EncodedCorpus, parts):
        ids = words.intern(pack_strings(part.words).tobytes())[::2]  # a line end follows each
        counts = np.pad(counts, (0, words.count - len(counts)))
        counts[ids] += part.counts
        renumberings.append(np.append(ids, np.array([DOCUMENT_END, LINE_END], np.int32)))

    def blocks() -> Iterator[NDArray[np.int32]]:
        for part, ids in zip(parts, renumberings, strict=True):
            yield from map(ids.take, EncodedCorpus(part).blocks())

    write_corpus(folder, blocks(), words.strings, counts)
