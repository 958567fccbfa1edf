"""Gathers couples by their phrase, and tells a whole relation from a fragment. The letters are those of `words`."""

import re
from functools import cache, cached_property

import attrs

from semsim.mining.couples import Couple
from semsim.mining.entity_types import NUMERIC_TYPES
from semsim.mining.links import Domain
from semsim_builtin.miners.ranked.aliases import entity_numbers
from semsim_builtin.miners.ranked.words import CONTENT, Words

ONE_RELATION = re.compile(r"(?=.*[DANVP])u*(?:,r?|r)?[tpPgbm!eDANVo-]*[pPDANVtb],?")
"""No conjunction, quotation, bracket or inner comma."""

ENDS_A_CLAUSE = re.compile(r"u*,[eD]*[bV](?!.*[pP]t?$)")
"""As in `X , said Y`, where X belongs to what came before."""

STARTS_WITH_A_VERB = re.compile(r"[eD]*[bmV]")
MAY_OPEN_A_CLAUSE = re.compile(r".*V[Neo]*t?")
BEFORE_TITLES = re.compile(r"(.*[VpP])[AN]*N")
PLACES_INSPECTED = 3


@attrs.define(eq=False, slots=False)
class Pattern:
    domain: Domain
    forms: tuple[str, ...]
    shape: str
    """A letter for each word."""
    words: tuple[int, ...]
    """Each one's place in `Words.names`, or 0 if it cannot be a keyword here."""
    core: tuple[int, ...]
    """Where the words are that matter: all but articles, words such as `also`, and the second entity's titles."""
    instances: dict[tuple[int, int], Couple] = attrs.field(factory=dict)
    inspected: int = 0
    whole: int = 0

    @cached_property
    def keywords(self) -> tuple[int, ...]:
        return tuple(filter(None, self.words))

    @property
    def example(self) -> Couple:
        return next(iter(self.instances.values()))

    @property
    def wholeness(self) -> float:
        """The share of its uses in which it joins two whole entities."""
        return self.whole / self.inspected


def find_patterns(words: Words) -> list[Pattern]:
    material, letters = words.material, words.letters
    ids = material.text.ids.data
    forms = [token.form.lower().replace("’", "'") for token in words.tokens]
    numbers = words.numbers.tolist()
    is_one_relation = cache(lambda shape: bool(ONE_RELATION.fullmatch(shape)))
    rule = cache(_unwanted_neighbours)
    kept = []
    for couple in material.couples:
        context = ids[couple.places[0] + couple.opens : couple.places[0] + couple.closes]
        if is_one_relation(shape := "".join([letters[word] for word in context])):
            kept.append((couple, shape))
    entities = entity_numbers([couple for couple, _ in kept], material)
    patterns: dict[tuple[Domain, tuple[str, ...]], Pattern] = {}
    for couple, shape in kept:
        context = ids[couple.places[0] + couple.opens : couple.places[0] + couple.closes]
        key = couple.domain, tuple([forms[word] for word in context])
        if key not in patterns:
            core = _core(shape, couple)
            meant = CONTENT if any(shape[at] in CONTENT for at in core) else "P"
            keywords = [numbers[word] * (shape[at] in meant and at in core) for at, word in enumerate(context)]
            patterns[key] = Pattern(*key, shape, tuple(keywords), core)
        pattern = patterns[key]
        pattern.instances.setdefault((entities[couple.left], entities[couple.right]), couple)
        unwanted = rule(shape, couple.domain)
        for place in couple.places[:PLACES_INSPECTED]:
            pattern.inspected += 1
            if unwanted:
                before, after = letters[ids[place - 1]], letters[ids[place + couple.length]]
                pattern.whole += before not in unwanted[0] and after not in unwanted[1]
    return list(patterns.values())


def _core(shape: str, couple: Couple) -> tuple[int, ...]:
    end = len(shape)
    if (titled := BEFORE_TITLES.fullmatch(shape)) and all(
        word.form[0].isupper() for word in couple.context[titled.end(1) :]
    ):
        end = titled.end(1)
    return tuple([at for at in range(end) if shape[at] not in "te"])


def _unwanted_neighbours(shape: str, domain: Domain) -> tuple[str, str] | None:
    """The letters before and after a couple that show it to be a fragment, or None if it always is one."""
    left, right = domain
    is_name = right not in NUMERIC_TYPES
    if (
        (shape[-1] in "NA," and "V" not in shape and not is_name)  # ORG committee DATE
        or (left in ("DATE", "TIME", "ORDINAL") and shape[0] == ",")  # DATE , Senator PERSON
        or (shape[-1] in "bAD" and is_name)  # PERSON , a former ORG
        or ENDS_A_CLAUSE.match(shape)
    ):
        return None
    before = "pP" if STARTS_WITH_A_VERB.match(shape) else ""  # a spokesman for ORG told ORG
    if shape[-1] == ",":  # the name in `ORG 's lawyer , PERSON` is set off on both sides
        return before, "tpPcsrogbm!e#DANVEu-"
    after = "NAgE-" if is_name or shape[-1] in "tA" or right == "ORDINAL" else ""  # PERSON won the NORP nomination
    if is_name and MAY_OPEN_A_CLAUSE.fullmatch(shape):  # PERSON estimates ORG will grow
        after += "Vbm"
    return before, after
