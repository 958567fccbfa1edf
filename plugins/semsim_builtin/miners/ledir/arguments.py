"""Finds a phrase in the text by its lemmas, and the classes of the nouns in its slots. It needs no parse."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.mining.languages import WordClass as W
from semsim.mining.links import INVERSE_MARK
from semsim.mining.material import Material
from semsim.mining.tagged import Numbering
from semsim_builtin.miners.arrays import Groups, Numbers
from semsim_builtin.miners.ledir.classes import word_classes

SLOT = -1
SKIPPED = (W.ARTICLE, W.MODAL, W.PARTICLE, W.RELATIVE)
AFTER_AN_AUXILIARY = (W.VERB, W.AUXILIARY, W.ADVERB, W.NEGATION)
IN_A_NOUN_PHRASE = (W.ADJECTIVE, W.NOUN, W.NUMBER, W.POSSESSIVE)
HEADS = (W.NOUN, W.PRONOUN, W.NUMBER)


class Preferences(NamedTuple):
    """The paper's independent model: a phrase takes any class of its one slot with any class of the other."""

    left: frozenset[int] = frozenset()
    right: frozenset[int] = frozenset()
    uses: int = 0

    @property
    def size(self) -> int:
        return len(self.left) * len(self.right)

    def overlap(self, other: "Preferences") -> float:
        return len(self.left & other.left) * len(self.right & other.right) / min(self.size, other.size)


class Arguments:
    """Articles, modals and auxiliaries are taken out of both the text and the phrases."""

    def __init__(self, material: Material, classes: int) -> None:
        text, lemmas = material.text, Numbering({"": 0})
        self._token_lemmas = lemmas.of(token.base for token in text.tokens)
        entities = Numbering({"": 0}).of(token.entity for token in text.tokens)
        self._token_kinds = np.where(entities > 0, np.int8(W.NOUN), material.word_classes())
        by_frequency = np.argsort(text.counts, kind="stable").tolist()
        self._usual_token = {text.tokens[at].base: at for at in by_frequency}
        self._usual_token |= {text.tokens[at].form.lower(): at for at in by_frequency}

        ids = text.ids[_is_kept(self._token_kinds[text.ids])]
        kinds = self._token_kinds[ids]
        self.lemmas = self._token_lemmas[ids]
        self.places = Groups(self.lemmas, len(lemmas))
        is_head = np.isin(kinds, HEADS)
        clustered = word_classes(self.lemmas, is_head, classes)[self.lemmas]
        by_type = np.where(entities[ids] > 0, classes + entities[ids], -1)
        self.classes = np.where(is_head, np.where(clustered >= 0, clustered, by_type), -1)
        """At each place, the class of its noun, or -1. A rare name has its type as its class."""
        is_inside = np.isin(kinds, IN_A_NOUN_PHRASE)
        goes_on = is_inside & np.roll(is_inside, -1)
        self.run_starts, self.run_ends = np.flatnonzero(~np.roll(goes_on, 1)), np.flatnonzero(~goes_on)
        self._found = cache(self._find)

    def of(self, phrase: str, slots: Collection[str]) -> Preferences:
        """A phrase that names no `slots` has one at each end."""
        words = phrase.removeprefix(INVERSE_MARK).split()
        tokens = [SLOT if word in slots else self._usual_token.get(word.lower(), 0) for word in words]
        if SLOT not in tokens:
            tokens = [SLOT, *tokens, SLOT]
        if 0 in tokens or tokens.count(SLOT) != 2:
            return Preferences()
        is_slot = np.equal(tokens, SLOT)
        kept = _is_kept(np.where(is_slot, W.NOUN, self._token_kinds[tokens]))
        found = self._found(tuple(np.where(is_slot, SLOT, self._token_lemmas[tokens])[kept].tolist()))
        return Preferences(found.right, found.left, found.uses) if phrase.startswith(INVERSE_MARK) else found

    def _find(self, pattern: tuple[int, ...]) -> Preferences:
        """Walks both ways from each place of the rarest word. A slot takes a whole noun phrase, for its last word."""
        words = [at for at, lemma in enumerate(pattern) if lemma != SLOT]
        if not words:
            return Preferences()
        anchor = min(words, key=lambda at: self.places.sizes[pattern[at]])
        anchors = self.places[pattern[anchor]]
        fits, fillers = np.ones(len(anchors), bool), {}
        for step, parts in ((-1, range(anchor - 1, -1, -1)), (1, range(anchor + 1, len(pattern)))):
            places = anchors
            for at in parts:
                places = np.clip(places + step, 0, len(self.lemmas) - 1)
                if pattern[at] != SLOT:
                    fits &= self.lemmas[places] == pattern[at]
                    continue
                run = np.searchsorted(self.run_ends, places)
                fillers[at] = self.classes[self.run_ends[run] if step > 0 else places]
                fits &= fillers[at] >= 0
                places = (self.run_ends if step > 0 else self.run_starts)[run]
        left, right = (frozenset(fillers[at][fits].tolist()) for at in sorted(fillers))
        return Preferences(left, right, int(fits.sum()))


def _is_kept(kinds: Numbers) -> NDArray[np.bool_]:
    is_kept = ~np.isin(kinds, SKIPPED)
    rest = kinds[is_kept]
    is_kept[is_kept.copy()] = (rest != W.AUXILIARY) | ~np.isin(np.roll(rest, -1), AFTER_AN_AUXILIARY)
    return is_kept
