"""Features from mined paraphrases."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import attrs
import numpy as np

from semsim.context import Context
from semsim.errors import SemsimError
from semsim.mining.links import Link
from semsim.mining.result import Paraphrases
from semsim.options import REQUIRED, option
from semsim.sentence_pairs.batch import Batch, Lexicon, words_of
from semsim.sentence_pairs.features import Feature
from semsim.sentence_pairs.units import Floats
from semsim.storage import State


@attrs.define
class Links(Feature):
    """How many of the words that the other sentence lacks have a mined paraphrase in it."""

    run: Path = option(REQUIRED, "a mining run, or a PARAPHRASES file")
    top: int | None = option(None, "how many of its best links to use; by default all", at_least=1)
    _partners: dict[str, list[str]] = attrs.field(factory=dict, init=False, repr=False)

    def check(self) -> None:
        if not self.run.exists():
            raise SemsimError(f"{self.run} does not exist")

    def gather(self, lexicon: Lexicon, context: Context) -> State:
        partners: dict[str, set[str]] = {}
        for link in Paraphrases.open(self.run).links[: self.top]:
            for one, other in _swaps(link, lexicon):
                partners.setdefault(one, set()).add(other)
                partners.setdefault(other, set()).add(one)
        if not partners:
            raise SemsimError(f"{self.run} has no link between phrases that differ in one word")
        return {"partners": {stem: sorted(others) for stem, others in partners.items()}}

    def set_state(self, state: State) -> None:
        self._partners = state["partners"]

    def measure(self, batch: Batch) -> dict[str, Floats]:
        stems, missing = batch.stems, ~batch.stems.found
        places = np.flatnonzero(missing)
        words = list(zip(stems.sentence[places].tolist(), batch.each(batch.distinct_stems)[places], strict=True))
        present, is_linked = set(words), np.zeros(len(missing), bool)
        is_linked[places] = [
            stem in self._partners and any((sentence ^ 1, other) in present for other in self._partners[stem])
            for sentence, stem in words
        ]
        return {
            "linked": np.sqrt(stems.total(is_linked)),
            "linked share": stems.mean(is_linked, batch.rarity * missing),
        }


def _swaps(link: Link, lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """The stems by which two keywords or two leading phrases differ, where that is one content word each."""
    entities = set(words_of(" ".join(link.domain)))

    def content(text: str) -> set[str]:
        return set(lexicon.stems(word for word in words_of(text) if word not in entities and lexicon.is_content(word)))

    trusted = [at for at, cluster in enumerate(link.clusters) if cluster.correct is not False]
    alike = [[link.clusters[at].keyword for at in trusted]]
    for area in link.areas:
        alike.append([phrase.text for at in trusted for phrase in area.groups[at][:1] if phrase.correct is not False])
    for texts in alike:
        for one, other in combinations(map(content, texts), 2):
            if len(one - other) == len(other - one) == 1:
                yield min(one - other), min(other - one)
