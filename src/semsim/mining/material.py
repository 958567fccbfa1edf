"""What a miner is given, and its account of how many candidates each step leaves."""

from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.context import Context
from semsim.mining.couples import Couple, Mentions
from semsim.mining.languages import Language, WordClass
from semsim.mining.links import Evidence
from semsim.mining.tagged import TaggedText, Token, as_prose, spelt

SURROUNDING_TOKENS = 60
"""A sentence is quoted up to this far on each side of a couple."""


@attrs.frozen
class Step:
    name: str
    count: int
    remedy: str
    """What to change if too few are left."""


@attrs.define
class Funnel:
    steps: list[Step] = attrs.field(factory=list)

    def record(self, name: str, count: int, remedy: str) -> None:
        self.steps.append(Step(name, count, remedy))

    def shortfall(self) -> str:
        """Where the candidates ran out, and what to do about it."""
        for before, step in zip([None, *self.steps], self.steps, strict=False):
            if step.count == 0:
                left = f", from {before.count:,} {before.name}" if before else ""
                return f"No links: there are no {step.name}{left}. {step.remedy}"
        return "No links: the miner found none."


@attrs.define
class Material:
    text: TaggedText
    mentions: Mentions
    couples: list[Couple]
    language: Language
    stop_words: frozenset[str]
    """Lemmas that the user adds to the language's function words."""
    context: Context
    funnel: Funnel
    _quoted: dict[Couple, Evidence] = attrs.field(factory=dict, init=False)
    _classes: dict[Token, WordClass] = attrs.field(factory=dict, init=False)

    def word_class(self, token: Token) -> WordClass:
        """A stop word counts as a particle."""
        if token not in self._classes:
            is_stopped = token.base in self.stop_words
            self._classes[token] = WordClass.PARTICLE if is_stopped else self.language.classify(token)
        return self._classes[token]

    def word_classes(self) -> NDArray[np.int8]:
        """The class of each of the text's distinct tokens."""
        return np.fromiter(map(self.word_class, self.text.tokens), np.int8)

    def evidence(self, start: int, end: int) -> Evidence:
        """The sentence around the tokens from `start` to `end`."""
        at = int(np.searchsorted(self.text.ends, start))
        first = max(int(self.text.ends[at - 1]) + 1, start - SURROUNDING_TOKENS)
        last = min(int(self.text.ends[at]), end + SURROUNDING_TOKENS)
        sentence, through, marked = (
            as_prose(spelt(self.text[span])) for span in (slice(first, last), slice(first, end), slice(start, end))
        )
        return Evidence(sentence, len(through) - len(marked), len(through))

    def evidence_of(self, couples: Sequence[Couple]) -> list[Evidence]:
        for couple in couples:
            if couple not in self._quoted:
                self._quoted[couple] = self.evidence(couple.places[0], couple.places[0] + couple.length)
        return [self._quoted[couple] for couple in couples]
