"""Fills the demo's templates, and derives test sets from the same lexicon."""

import random
import re
from collections.abc import Iterator
from itertools import combinations, permutations

from semsim_builtin.datasets.demo.inflection import Noun, adjective, past, present, vocalized
from semsim_builtin.datasets.demo.lexicon import (
    ADVERBS,
    CHARACTERS,
    COUNTRIES,
    COUNTRY_TEMPLATES,
    TRADE_TEMPLATES,
    TRADES,
)

DOCUMENTS = 4000
SENTENCES_IN_DOCUMENT = 10
COUNTRY_SHARE = 0.12
SIMILARITY_PAIRS_OF_A_KIND = 20
SLOT = re.compile(r"\{(\w+)\.?(\w*)\}")
ALL_TRADES = [trade for trades in TRADES.values() for trade in trades]


def corpus() -> Iterator[str]:
    """A sentence a line. Each document keeps to one field."""
    rng = random.Random(1)
    for _ in range(DOCUMENTS):
        field = rng.choice(list(TRADES))
        for _ in range(SENTENCES_IN_DOCUMENT):
            yield _sentence(field, rng)
        yield ""


def analogies() -> Iterator[str]:
    sections = {
        "countries-capitals": [(country.lemma, capital.lemma) for country, capital, _ in COUNTRIES],
        "trades-places": [(trade.man.lemma, trade.place.lemma) for trade in ALL_TRADES[::2]],
        "gram1-feminine": [(trade.man.lemma, trade.woman.lemma) for trade in ALL_TRADES[1::2]],
        "gram2-plural": [(trade.woman.lemma, trade.woman.form("noms")) for trade in ALL_TRADES[::3]],
        "gram3-past": [(trade.verbs[0], past(trade.verbs[0], "animate", plural=False)) for trade in ALL_TRADES[::2]],
    }
    for name, pairs in sections.items():
        yield f": {name}"
        yield from (" ".join(first + second) for first, second in permutations(pairs, 2))


def similarities() -> Iterator[str]:
    """Pairs of things, scored by rule: 9 within a trade, 5 within a field, and 1 otherwise."""
    things = [(field, trade, thing) for field, trades in TRADES.items() for trade in trades for thing in trade.things]
    by_score: dict[int, list[str]] = {9: [], 5: [], 1: []}
    for (field, trade, thing), (other_field, other_trade, other) in combinations(things, 2):
        score = 9 if trade is other_trade else 5 if field is other_field else 1
        by_score[score].append(f"{thing.lemma}\t{other.lemma}\t{score}")
    rng = random.Random(1)
    for pairs in by_score.values():
        yield from rng.sample(pairs, SIMILARITY_PAIRS_OF_A_KIND)


def _sentence(field: Noun, rng: random.Random) -> str:
    trade, neighbour = rng.choices(TRADES[field], k=2)
    person, verb = rng.choice([trade.man, trade.woman]), rng.choice(trade.verbs)
    country, capital, nationality = rng.choice(COUNTRIES)
    thing = rng.choice(trade.things)
    nouns = {
        "person": (person, rng.choice(CHARACTERS)),
        "native": (person, nationality),
        "thing": (thing, rng.choice(trade.qualities)),
        "other": (rng.choice([other for other in neighbour.things if other != thing]), ""),
        "place": (trade.place, ""),
        "field": (field, ""),
        "country": (country, ""),
        "capital": (capital, ""),
    }

    def fill(slot: re.Match[str]) -> str:
        role, case = slot.groups()
        if role == "adverb":
            return rng.choice(ADVERBS)
        if role == "title":
            return "pan" if person is trade.man else "paní"
        if role == "verb":
            return _conjugated(verb, case, person.gender)
        noun, quality = nouns[role.lower()]
        return f"{adjective(quality, noun.gender, case)} {noun.form(case)}" if role.isupper() else noun.form(case)

    templates = COUNTRY_TEMPLATES if rng.random() < COUNTRY_SHARE else TRADE_TEMPLATES
    sentence = vocalized(SLOT.sub(fill, rng.choice(templates)))
    return sentence[0].upper() + sentence[1:]


def _conjugated(verb: str, tense: str, gender: str) -> str:
    if tense == "to":
        return verb
    plural = tense.endswith("s")
    return present(verb, plural=plural) if tense.startswith("now") else past(verb, gender, plural=plural)
