from collections import defaultdict
from collections.abc import Sequence

import attrs

from semsim.corpus.encoded import EncodedCorpus
from semsim.options import option
from semsim.protocols import Learner, Stemmer
from semsim.storage import State


@attrs.define
class Successors(Stemmer, Learner):
    """Successor variety: a stem ends where the corpus's words go on in many different ways."""

    variety: int = option(4, "how many different letters must follow a stem", at_least=2)
    max_suffix: int = option(3, "the most letters removed", at_least=1)
    min_stem: int = option(4, "the fewest letters left", at_least=1)
    _stems: set[str] = attrs.field(factory=set, init=False, repr=False)

    def fit(self, corpus: EncodedCorpus) -> None:
        successors = defaultdict(set)
        for word in map(str.lower, corpus.words):
            for cut in self._cuts(word):
                successors[word[:cut]].add(word[cut : cut + 1])
        self._stems = {stem for stem, letters in successors.items() if len(letters) >= self.variety}

    def stem(self, words: Sequence[str]) -> list[str]:
        return [
            next((word[:cut] for cut in self._cuts(word) if word[:cut] in self._stems), word)
            for word in map(str.lower, words)
        ]

    def get_state(self) -> State:
        return {"stems": sorted(self._stems)}

    def set_state(self, state: State) -> None:
        self._stems = set(state["stems"])

    def _cuts(self, word: str) -> range:
        return range(max(self.min_stem, len(word) - self.max_suffix), len(word) + 1)
