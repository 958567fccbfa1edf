from functools import lru_cache

import attrs

from semsim.errors import OptionError
from semsim.options import option
from semsim.protocols import Decomposer


@attrs.frozen
class Ngrams(Decomposer):
    """Runs of characters. A word too short for any is one piece."""

    size: int = option(4, "characters in a piece", at_least=1, at_most=100)
    max_size: int | None = option(None, "also take every longer size up to this one", at_least=1, at_most=100)
    bounded: bool = option(True, "cut <word>, so that pieces at a word's edge are distinct")

    def __attrs_post_init__(self) -> None:
        if self.max_size is not None and self.max_size < self.size:
            raise OptionError(f"max_size ({self.max_size}) is below size ({self.size})")

    def pieces(self, word: str) -> list[str]:
        text = f"<{word}>" if self.bounded else word
        return [text[cut] for cut in _cuts(len(text), self.size, self.max_size or self.size)] or [text]


@lru_cache(256)
def _cuts(length: int, least: int, most: int) -> list[slice]:
    return [slice(start, start + size) for size in range(least, most + 1) for start in range(length - size + 1)]
