"""Made-up news for the mining recipes. Each story tells one fact several times, in model-written wordings."""

import random
from collections.abc import Iterator
from pathlib import Path

import attrs

from semsim.cache import cached, code_digest
from semsim.sources import Catalogue

STORIES = 1500
NAMES_OF_A_KIND = 400

# The letter says what fills a slot: C and D companies, P a person, T a town. In Czech, a number gives the case.
RELATIONS = {
    "en": [
        "{C} bought {D}|{C} acquired {D}|{C} purchased {D}|{D} was sold to {C}",
        "{C} sued {D}|{C} filed a lawsuit against {D}|{C} filed a complaint against {D}",
        "{C} , a unit of {D} , grew|{C} , a subsidiary of {D} , grew|{C} , a division of {D} , grew",
        "{P} leads {C}|{P} heads {C}|{P} runs {C}|{C} is led by {P}",
        "{P} left {C}|{P} quit {C}|{P} resigned from {C}",
        "{P} praised {C}|{P} commended {C}",
        "{P} criticized {C}|{P} attacked {C}|{P} denounced {C}",
        "{P} visited {T}|{P} toured {T}|{P} travelled to {T}",
        "{C} opened a plant in {T}|{C} opened a factory in {T}",
    ],
    "cs": [
        "{C} koupil {D}|{C} převzal {D}|{C} ovládl {D}|{D} byl prodán {C3}",
        "{C} podal žalobu na {D}|{C} podal stížnost na {D}",
        "{P} řídí {C}|{P} vede {C}|{C} je řízen {P7}",
        "{P} opustil {C}|{P} odešel z {C3}",
        "{P} pochválil {C}|{P} ocenil {C}",
        "{P} kritizoval {C}|{P} napadl {C}|{P} odsoudil {C}",
        "{P} přijel do {T2}|{P} dorazil do {T2}|{P} přicestoval do {T2}",
        "{C} otevřel továrnu u {T2}|{C} otevřel závod u {T2}",
    ],
}
FRAMES = {
    "en": "{} .|The paper wrote that {} .|It is now known that {} .|{} , as was expected .|Few were told that {} .",
    "cs": "{} .|Noviny napsaly , že {} .|Je už známo , že {} .|{} , jak se čekalo .|Málokdo věděl , že {} .",
}
ASIDES = {
    "en": [
        "The plan was praised or criticized with no end of passion .",
        "Such firms are bought and sold all the time .",
    ],
    "cs": ["Každý ten plán pochválil nebo kritizoval .", "Na trhu se o tom mluví už dlouho ."],
}
ENDINGS = {"C": ("ex", "on", "al"), "P": ("ar", "man", "ik"), "T": ("ov", "in")}


@attrs.frozen
class DemoNews(Catalogue):
    """Generated news in English and Czech, for mining. It is far more regular than real text."""

    demo = True

    def names(self) -> list[str]:
        return [f"demo-news-{language}" for language in RELATIONS]

    def fetch(self, name: str) -> Path:
        def write(folder: Path) -> None:
            for language, each in zip(RELATIONS, self.names(), strict=True):
                (folder / f"{each}.txt").write_text("\n".join(_stories(language)), encoding="utf-8")

        return cached("demo-news", code_digest(DemoNews), write) / f"{name}.txt"


def casts(rng: random.Random) -> Iterator[dict[str, str]]:
    """The names in each story's slots."""
    syllables = [consonant + vowel for consonant in "bdklmnprstvz" for vowel in "aeiou"]

    def name(kind: str) -> str:
        return ("".join(rng.choices(syllables, k=2)) + rng.choice("bdlmnrstv") + rng.choice(ENDINGS[kind])).title()

    names = {kind: [name(kind) for _ in range(NAMES_OF_A_KIND)] for kind in ENDINGS}
    for _ in range(STORIES):
        slots = {slot: rng.choice(names[slot.replace("D", "C")]) for slot in "CDPT"}
        yield slots | {"C3": slots["C"] + "u", "P7": slots["P"] + "em", "T2": slots["T"] + "a"}


def _stories(language: str) -> Iterator[str]:
    rng = random.Random(0)
    for slots in casts(rng):
        wordings = rng.choices(rng.choice(RELATIONS[language]).split("|"), k=rng.randint(2, 8))
        sentences = [rng.choice(FRAMES[language].split("|")).format(each.format(**slots)) for each in wordings]
        yield " ".join([*sentences, rng.choice(ASIDES[language])]).replace(" ,", ",").replace(" .", ".") + "\n"
