import attrs

from semsim.protocols import Decomposer


@attrs.frozen
class Word(Decomposer):
    """The word itself."""

    whole_word = True

    def pieces(self, word: str) -> list[str]:
        return [word]
