"""Dependency trees as edges between content words, the same for Universal Dependencies and for spaCy's English."""

from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from semsim.errors import SemsimError
from semsim.mining.entity_types import NUMERIC_TYPES
from semsim.mining.languages import WordClass
from semsim.mining.material import Material
from semsim.mining.tagged import Numbering
from semsim_builtin.miners.arrays import Numbers, numbered


class Role(IntEnum):
    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    OBJECT = auto()
    INDIRECT_OBJECT = auto()
    COMPLEMENT = auto()
    OBLIQUE = auto()
    OWNER = auto()
    APPOSITION = auto()
    PARTICIPLE = auto()
    """The last of those that make edges."""
    RELATIVE_CLAUSE = auto()
    PREPOSITION = auto()
    MARKER = auto()
    PARTICLE = auto()
    HELPER = auto()


LABELS = {
    Role.SUBJECT: "nsubj", Role.PASSIVE_SUBJECT: "nsubjpass nsubj:pass", Role.OBJECT: "obj dobj",
    Role.INDIRECT_OBJECT: "iobj dative", Role.COMPLEMENT: "xcomp attr acomp oprd", Role.OBLIQUE: "obl nmod pobj",
    Role.OWNER: "poss nmod:poss", Role.APPOSITION: "appos", Role.PARTICIPLE: "acl",
    Role.RELATIVE_CLAUSE: "relcl acl:relcl", Role.PREPOSITION: "prep agent", Role.MARKER: "case",
    Role.PARTICLE: "prt compound:prt expl:pv", Role.HELPER: "auxpass aux:pass cop",
}  # fmt: skip
ROLES = {label: role for role, labels in LABELS.items() for label in labels.split()}
NOT_PARSED = "Give it CoNLL-U with heads, or have raw text parsed with --set tagger.spacy.parse=true."


class Trees:
    """Each array has a value for each place in the text. Place 0 holds no word, and stands for none."""

    def __init__(self, material: Material) -> None:
        text, parse = material.text, material.text.parse
        if parse is None:
            raise SemsimError(f"the miner `dirt` needs dependency trees, and the corpus has none. {NOT_PARSED}")
        if unparsed := len(text) - np.count_nonzero(parse.ids):
            material.context.notify(f"{unparsed:,} of {len(text):,} tokens have no tree, and are unused. {NOT_PARSED}")
        self.material = material
        self.lemmas = Numbering({"": 0}).of(token.base for token in text.tokens)[text.ids]
        self.classes = material.word_classes()[text.ids]
        self.heads = np.arange(len(text.ids)) + np.array([arc.offset for arc in parse.arcs])[parse.ids]
        roles = [ROLES.get(arc.relation) or ROLES.get(arc.relation.partition(":")[0], 0) for arc in parse.arcs]
        self.roles = np.array(roles, np.int8)[parse.ids]
        self.markers = self._child(self.roles == Role.MARKER)
        self._lift_over_prepositions()
        self.particles = self._child(self.roles == Role.PARTICLE)
        self.helpers = self._child(self.roles == Role.HELPER)
        self.subjects = self._child(self.roles == Role.SUBJECT)
        self.negations = self._child(self.classes == WordClass.NEGATION)
        self.is_verb = np.isin(self.classes, (WordClass.VERB, WordClass.AUXILIARY))
        self.fillers = self.lemmas.copy()
        """What a word counts as in a slot: its lemma, or the whole of its name."""
        self.is_name = self._mark_names()
        self.is_noun = self.is_name | np.isin(self.classes, (WordClass.NOUN, WordClass.PRONOUN))

    def edges(self) -> tuple[Numbers, Numbers, Numbers, Numbers]:
        """Each edge's head, its dependent, a number for its role with its preposition, and the word that bears it.

        That word is the dependent, unless it is a relative pronoun, for which its noun stands.
        """
        bearers = np.flatnonzero((self.roles > 0) & (self.roles <= Role.PARTICIPLE))
        is_compound = (self.roles[bearers] == Role.OBLIQUE) & (self.markers[bearers] == 0)
        bearers = bearers[~(is_compound & (self.heads[bearers] > bearers))]
        heads = self.heads[bearers]
        is_relative = np.isin(self.classes[bearers], (WordClass.RELATIVE, WordClass.SUBORDINATOR))
        is_relative &= self.roles[heads] == Role.RELATIVE_CLAUSE
        prepositions = self.lemmas[self.markers[bearers]] * (self.roles[bearers] == Role.OBLIQUE)
        labels, _ = numbered(self.roles[bearers], prepositions)
        return heads, np.where(is_relative, self.heads[heads], bearers), labels, bearers

    def _child(self, is_wanted: NDArray[np.bool_]) -> Numbers:
        """Each word's last child among the wanted."""
        children, wanted = np.zeros(len(self.heads), np.int32), np.flatnonzero(is_wanted)
        children[self.heads[wanted]] = wanted
        return children

    def _lift_over_prepositions(self) -> None:
        """spaCy hangs a noun on its preposition. It goes to the word above, with the preposition as its marker."""
        is_below = np.isin(self.roles[self.heads], (Role.PREPOSITION, Role.INDIRECT_OBJECT))
        is_below &= self.classes[self.heads] != WordClass.NOUN
        nouns = np.flatnonzero((self.roles == Role.OBLIQUE) & is_below)
        self.markers[nouns] = self.heads[nouns]
        self.heads[nouns] = self.heads[self.markers[nouns]]

    def _mark_names(self) -> NDArray[np.bool_]:
        mentions, is_name = self.material.mentions, np.zeros(len(self.heads), bool)
        named = np.array([name not in NUMERIC_TYPES for name in mentions.names])[mentions.types]
        is_name[mentions.starts[named]] = True
        long = named & (mentions.ends - mentions.starts > 1)
        names, first, lemmas = Numbering[bytes](), int(self.lemmas.max()) + 1, self.lemmas.data
        for start, end in zip(mentions.starts[long].tolist(), mentions.ends[long].tolist(), strict=True):
            is_name[start:end], self.fillers[start:end] = True, first + names[lemmas[start:end].tobytes()]
        return is_name

    def span(self, place: int) -> slice:
        """The whole name that a word is part of, or the word."""
        if not self.is_name[place]:
            return slice(place, place + 1)
        mentions = self.material.mentions
        at = np.searchsorted(mentions.starts, place, "right") - 1
        return slice(int(mentions.starts[at]), int(mentions.ends[at]))
