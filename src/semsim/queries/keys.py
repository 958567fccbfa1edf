"""A model's words. One opened from a file answers its first few questions without indexing them all."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from semsim.characters import normalize
from semsim.storage import pack_strings, unpack_strings

SCANS_BEFORE_INDEXING = 20
"""Indexing costs about as much as this many scans."""


class Keys:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def find(self, word: str) -> int | None:
        return self.rows.get(word)

    def find_lookalike(self, normalized: str) -> int | None:
        """Other tools store words as they met them: decomposed, or with invisible characters."""
        return self._unnormalized.get(normalized)

    def packed(self) -> NDArray[np.uint8]:
        return pack_strings(self.words)

    @cached_property
    def _unnormalized(self) -> dict[str, int]:
        rows: dict[str, int] = {}
        for row, word in enumerate(self.words):
            if not word.isascii() and (normalized := normalize(word)) != word:
                rows.setdefault(normalized, row)
        return rows


class PackedKeys(Keys):
    def __init__(self, packed: NDArray[np.uint8]) -> None:
        self._packed = packed
        self._scans = 0

    def __len__(self) -> int:
        return int(np.count_nonzero(self._packed == ord("\n")))

    @cached_property
    def words(self) -> list[str]:  # type: ignore[override]
        return unpack_strings(self._packed)

    def find(self, word: str) -> int | None:
        if self._scans >= SCANS_BEFORE_INDEXING or "\n" in word:
            return super().find(word)
        self._scans += 1
        at = self._lines.find(f"\n{word}\n".encode(errors="surrogatepass"))
        return self._lines.count(b"\n", 0, at) if at >= 0 else None

    @cached_property
    def _lines(self) -> bytes:
        return b"\n" + self._packed.data
