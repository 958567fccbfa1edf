"""The `training` section of a count model's recipe. Its keys mean what they do for trained models."""

from typing import Literal

import attrs

from semsim.embeddings.settings import available_cores
from semsim.options import option


@attrs.frozen(kw_only=True)
class Counting:
    window: int = option(10, "the largest distance to a context word", at_least=1, at_most=10_000)
    min_count: int = option(5, "rarer words are left out", at_least=1)
    max_vocabulary: int | None = option(None, "keep only this many of the most frequent words", at_least=2)
    threads: int | Literal["auto"] = option("auto", "auto is every available core", at_least=1, at_most=1024)
    seed: int = option(1, "with one thread, the same seed gives the same bytes", at_least=0)

    @property
    def thread_count(self) -> int:
        return available_cores() if self.threads == "auto" else self.threads
