"""The corpus as `ranked` sees it: a letter for each token's class, and a word for each one with content."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from semsim.mining.entity_types import NUMERIC_TYPES
from semsim.mining.languages import ENGLISH, WordClass
from semsim.mining.material import Material
from semsim.mining.tagged import Numbering, TaggedText, Token

LETTERS = {
    WordClass.PUNCTUATION: "x", WordClass.ARTICLE: "t", WordClass.PREPOSITION: "p", WordClass.CONJUNCTION: "c",
    WordClass.SUBORDINATOR: "s", WordClass.RELATIVE: "r", WordClass.PRONOUN: "o", WordClass.POSSESSIVE: "g",
    WordClass.AUXILIARY: "b", WordClass.MODAL: "m", WordClass.NEGATION: "!", WordClass.PARTICLE: "e",
    WordClass.NUMBER: "#", WordClass.ADVERB: "D", WordClass.ADJECTIVE: "A", WordClass.NOUN: "N", WordClass.VERB: "V",
}  # fmt: skip
"""There are also E for an entity, u for a unit, P for an uncommon preposition, and `.`, `,` and `-`."""

CONTENT = "DANV"
MARKS = {"": ".", ".": ".", "!": ".", "?": ".", ",": ",", "-": "-"}
VERB_MARK = "/v"
AMOUNT_TYPES = NUMERIC_TYPES - {"DATE", "TIME", "ORDINAL"}
UNIT_SHARE, FEWEST_UNIT_USES = 0.6, 20
UNCOMMON_SHARE = 1 / 2500
SAMPLE_TOKENS = 25_000_000
"""How much of the corpus is read for evidence on single words. Couples come from all of it."""


class Words:
    def __init__(self, material: Material) -> None:
        self.material, self.tokens = material, material.text.tokens
        self.sample = _sample(material.text)
        bases = [token.base for token in self.tokens]
        self.lemmas = Numbering[str]().of(bases)
        """The number of each distinct token's lemma."""
        self.letters = self._with_corpus_classes(list(map(self._letter, self.tokens)))
        self.spellings = [
            base.replace(" ", "_") + VERB_MARK * (letter == "V")
            for base, letter in zip(bases, self.letters, strict=True)
        ]
        numbering = Numbering({"": 0})
        pairs = zip(self.spellings, self.letters, strict=True)
        self.numbers = numbering.of(word if letter in CONTENT + "P" else "" for word, letter in pairs)
        """For each distinct token, its place in `names`, or 0 if it has no content."""
        self.names = list(numbering)

    @cached_property
    def counts(self) -> NDArray[np.float64]:
        return np.bincount(self.numbers, self.sample.counts, len(self.names)).astype(np.float64)

    def _letter(self, token: Token) -> str:
        if token.entity:
            return "E"
        if token.tag == "POS":
            return "g"
        if self.material.language is not ENGLISH and token.form in ("the", "of", "and", "for"):  # a quoted title
            return "x"
        return MARKS.get(token.form) or LETTERS[self.material.word_class(token)]

    def _with_corpus_classes(self, letters: list[str]) -> list[str]:
        """A unit is a word that mostly follows a number or another unit, as in `5 mln dlrs`."""
        is_plain = np.array([not token.entity for token in self.tokens])
        is_amount = np.array([token.entity in AMOUNT_TYPES for token in self.tokens])
        ids = self.sample.ids
        uses = np.bincount(self.lemmas, self.sample.counts * is_plain)
        for _ in range(2):
            following = ids[1:][is_amount[ids[:-1]]]
            after_amounts = np.bincount(self.lemmas[following], is_plain[following], len(uses))
            is_unit = ((after_amounts > UNIT_SHARE * uses) & (uses >= FEWEST_UNIT_USES))[self.lemmas] & is_plain
            is_amount |= is_unit
        is_uncommon = (uses < UNCOMMON_SHARE * len(ids))[self.lemmas]
        return [
            "u" if unit and letter in "AN" else "P" if uncommon and letter == "p" else letter
            for letter, unit, uncommon in zip(letters, is_unit.tolist(), is_uncommon.tolist(), strict=True)
        ]


def _sample(text: TaggedText) -> TaggedText:
    """Evenly spread stretches of whole sentences."""
    if len(text.ids) <= SAMPLE_TOKENS:
        return text
    stretches = 500
    starts = np.linspace(0, len(text.ids), stretches, endpoint=False)
    cuts = text.ends[np.searchsorted(text.ends, [starts, starts + SAMPLE_TOKENS // stretches - 1])]
    parts = [text.ids[start:end] for start, end in cuts.T.tolist()]
    return TaggedText(text.tokens, np.concatenate([*parts, text.ids[:1]]))
