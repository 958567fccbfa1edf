import re

import attrs

from semsim.options import option
from semsim.protocols import Decomposer


@attrs.frozen
class Syllables(Decomposer):
    """Rough syllables: a word is cut after each run of vowels but its last."""

    vowels: str = option("aáeéěiíoóuúůyý", "the letters that carry a syllable")

    def pieces(self, word: str) -> list[str]:
        shape = "".join("V" if letter.lower() in self.vowels else "c" for letter in word)
        cuts = [match.end() for match in re.finditer("V+", shape)][:-1]
        return [word[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
