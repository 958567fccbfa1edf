import re
from collections.abc import Iterator

import attrs

from semsim.protocols import Reader
from semsim.stems import MARK
from semsim.textfiles import TextFile

LAST_MARK = re.compile(rf"{MARK}(?![^{MARK}\s]*{MARK})")
FEWEST_TOKENS = 10
LEAST_SHARE_WITHOUT_SUFFIX = 0.1


@attrs.frozen
class MarkedText(Reader):
    """Text spelt `stem/suffix`, read as plain words. A tokenizer would cut each of them in three."""

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        """Every token has the mark, and unlike in `word/TAG` text, many end with it."""
        tokens = file.head.split()[:-1]  # the last may be cut short
        if len(tokens) < FEWEST_TOKENS or not all(MARK in token for token in tokens):
            return False
        without_suffix = sum(token.find(MARK) == len(token) - 1 for token in tokens)
        return without_suffix >= LEAST_SHARE_WITHOUT_SUFFIX * len(tokens)

    def read(self, file: TextFile) -> Iterator[str]:
        return (LAST_MARK.sub("", line) + "\n" for line in file.lines())
