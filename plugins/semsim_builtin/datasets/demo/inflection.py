"""Regular Czech inflection. It is right for the demo's lexicon, which avoids irregular words."""

import re

import attrs

CASES = ("nom", "gen", "dat", "acc", "loc", "ins", "noms", "dats", "accs", "locs", "inss")
"""A final s marks the plural. Its genitive is left out, because it often changes the stem."""

# The pattern word's gender, then an ending for each case. A ^ softens the consonant before it.
NOUNS = {
    "pán": ("animate", "- a ovi a ovi em ^i ům y ech y"),
    "žák": ("animate", "- a ovi a ovi em ^i ům y ^ích y"),
    "muž": ("animate", "- e i e i em i ům e ích i"),
    "učitel": ("animate", "- e i e i em é ům e ích i"),
    "hrad": ("inanimate", "- u u - u em y ům y ech y"),
    "vlak": ("inanimate", "- u u - u em y ům y ^ích y"),
    "stroj": ("inanimate", "- e i - i em e ům e ích i"),
    "žena": ("feminine", "a y ^ě u ^ě ou y ám y ách ami"),
    "růže": ("feminine", "e e i i i í e ím e ích emi"),
    "město": ("neuter", "o a u o u em a ům a ech y"),
}
ADJECTIVES = {
    "animate": "ý ého ému ého ém ým ^í ým é ých ými",
    "inanimate": "ý ého ému ý ém ým é ým é ých ými",
    "feminine": "á é é ou é ou é ým é ých ými",
    "neuter": "é ého ému é ém ým á ým á ých ými",
}
PRESENT = {"ovat": ("uje", "ují"), "at": ("á", "ají"), "it": ("í", "í")}
PAST = {"animate": ("l", "li"), "feminine": ("la", "ly")}
SOFTENED = {"ch": "š", "k": "c", "h": "z", "r": "ř"}
SOFTENED_BEFORE_I = {"sk": "št", "ck": "čt", **SOFTENED}
NEEDS_A_VOWEL = re.compile(r"\b(v(?= [vf]| [sšz][kpt])|[sz](?= [szšž])|k(?= [kg]| [sš][kpt]))", re.IGNORECASE)


@attrs.frozen
class Noun:
    lemma: str
    pattern: str

    @classmethod
    def parse(cls, entry: str) -> "Noun":
        """`lemma:pattern`, or a lemma whose last letter tells the pattern."""
        lemma, _, pattern = entry.partition(":")
        by_ending = {"a": "žena", "e": "růže", "o": "město", "k": "vlak", "č": "stroj", "ř": "muž"}
        return cls(lemma, pattern or by_ending.get(lemma[-1], "hrad"))

    @property
    def gender(self) -> str:
        return NOUNS[self.pattern][0]

    def form(self, case: str) -> str:
        stem = self.lemma[:-1] if self.gender in ("feminine", "neuter") else self.lemma
        return _declined(stem, NOUNS[self.pattern][1], case)


def adjective(lemma: str, gender: str, case: str) -> str:
    return _declined(lemma[:-1], ADJECTIVES[gender], case)


def present(infinitive: str, *, plural: bool) -> str:
    ending = next(filter(infinitive.endswith, PRESENT))
    return infinitive.removesuffix(ending) + PRESENT[ending][plural]


def past(infinitive: str, gender: str, *, plural: bool) -> str:
    return infinitive[:-1] + PAST[gender][plural]


def vocalized(sentence: str) -> str:
    """`v škole` becomes `ve škole`."""
    return NEEDS_A_VOWEL.sub(r"\1e", sentence)


def _declined(stem: str, endings: str, case: str) -> str:
    ending = endings.split()[CASES.index(case)].strip("-")
    if not ending.startswith("^"):
        return stem + ending
    changes = SOFTENED if ending == "^ě" else SOFTENED_BEFORE_I
    if hard := next(filter(stem.endswith, changes), None):
        stem = stem.removesuffix(hard) + changes[hard]
    return stem + ("e" if ending == "^ě" and stem[-1] in "clřsšz" else ending[1:])
