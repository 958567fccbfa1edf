"""A fixed number of letters from either end of a word, as one piece."""

import attrs

from semsim.options import option
from semsim.protocols import Decomposer


@attrs.frozen
class Beginning(Decomposer):
    """The word's first letters."""

    size: int = option(3, "characters in the piece", at_least=1, at_most=100)

    def pieces(self, word: str) -> list[str]:
        return [word[: self.size]]


class Ending(Beginning):
    """The word's last letters."""

    def pieces(self, word: str) -> list[str]:
        return [word[-self.size :]]
