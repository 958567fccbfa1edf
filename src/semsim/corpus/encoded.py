"""A tokenized corpus on disk: one array of word ids, with marks where lines and documents end."""

import hashlib
import mmap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.errors import SemsimError
from semsim.storage import PackedStrings, StoredFormat, pack_strings, unpack_strings

LINE_END = -1
DOCUMENT_END = -2
"""Also ends a line. Two marks are never adjacent, and the array ends with this one."""

INDEX = StoredFormat("corpus index", 1)
BLOCK_TOKENS = 1 << 20
LINE_FEED = ord("\n")


class EncodedCorpus:
    """`tokens` indexes `words` and `counts`, which hold every distinct token, however rare."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        index = INDEX.load(folder / "index.safetensors")
        self.key: str = index["key"]
        """A digest of the content."""
        self.counts: NDArray[np.int64] = index["counts"]
        self._packed_words = index["words"]
        with (folder / "tokens.i32").open("rb") as file:
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self.tokens: NDArray[np.int32] = np.frombuffer(self._map, np.int32)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.folder,)

    @cached_property
    def words(self) -> list[str]:
        return unpack_strings(self._packed_words)

    def words_at(self, ids: NDArray[np.intp]) -> list[str]:
        """The `words` with these distinct ids, without spelling out all the others."""
        is_wanted = np.zeros(len(self.counts), np.bool_)
        is_wanted[ids] = True
        lengths = np.diff(np.flatnonzero(self._packed_words == LINE_FEED), prepend=-1)
        wanted = np.array(unpack_strings(self._packed_words[is_wanted.repeat(lengths)]), object)
        return wanted[is_wanted.cumsum()[ids] - 1].tolist()

    @property
    def token_count(self) -> int:
        return int(self.counts.sum())

    def blocks(self) -> Iterator[NDArray[np.int32]]:
        """`tokens` in consecutive pieces. A piece ends with a line, unless the line is longer than it."""
        start = 0
        while start < len(self.tokens):
            block = self.tokens[start : start + BLOCK_TOKENS]
            ends = np.flatnonzero(block < 0)
            block = block[: ends[-1] + 1] if len(ends) else block
            yield block
            start += len(block)
            self.release_pages()

    def text(self, spellings: Sequence[str] | None = None) -> Iterator[bytes]:
        """The corpus as UTF-8 text, in pieces, with each word written as in `spellings` if given."""
        from semsim.corpus.spelling import spelt_out  # imports numba

        return spelt_out(self.blocks(), pack_strings(spellings) if spellings else self._packed_words)

    def release_pages(self) -> None:
        """Let go of what has been read, so that the process does not grow with the corpus."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)


def write_corpus(
    folder: Path,
    blocks: Iterable[NDArray[np.int32]],
    words: Callable[[], Sequence[str] | PackedStrings],
    counts: NDArray[np.int64] | None = None,
) -> None:
    """Store `blocks` of ids for `EncodedCorpus(folder)`. `words` is asked once the blocks have run out.

    The ids are counted, unless their `counts` are given.
    """
    tally = np.zeros(0, np.int64)
    digest = hashlib.sha256()
    try:
        with (folder / "tokens.i32").open("wb") as file:
            for block in blocks:
                if counts is None:
                    tally = _counted(tally, block)
                data = np.ascontiguousarray(block, np.int32).data
                digest.update(data)
                file.write(data)
    except OSError as error:
        raise SemsimError(
            f"cannot write the encoded corpus to {folder.parent}: {error.strerror}. SEMSIM_CACHE names another folder."
        ) from error
    spellings = words()
    packed = spellings if isinstance(spellings, np.ndarray) else pack_strings(spellings)
    digest.update(packed.data)
    if counts is None:
        size = int(np.count_nonzero(packed == LINE_FEED))
        counts = np.pad(tally, (0, max(size - len(tally), 0)))[:size]
    INDEX.save(folder / "index.safetensors", {"key": digest.hexdigest(), "words": packed, "counts": counts})


def _counted(tally: NDArray[np.int64], block: NDArray[np.int32]) -> NDArray[np.int64]:
    """The marks are negative, so they land in two spare places at the end. That is faster than leaving them out."""
    if (needed := int(block.max(initial=0)) + 1 - DOCUMENT_END) > len(tally):
        tally = np.pad(tally, (0, needed))
    np.add.at(tally, block, 1)
    tally[DOCUMENT_END:] = 0
    return tally
