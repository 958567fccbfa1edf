"""Finds dates, sums of money, percentages and other numbers."""

import re

from semsim.mining.tagged import TaggedText, Token
from semsim_builtin.taggers.capitals.marking import letters, marked

# Lemmas, or forms where a capital matters.
WORDS = {
    "en": {
        "n": "two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty hundred "
        "thousand million billion trillion mln bn",
        "m": "January February March April May June July August September October November December "
        "Jan. Feb. Aug. Sept. Oct. Nov. Dec.",
        "w": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday today yesterday tomorrow",
        "%": "percent pct",
        "c": "dollar dlr dlrs euro cent cts yen stg",
    },
    "cs": {
        "n": "dva tři čtyři pět šest sedm osm devět deset dvanáct patnáct dvacet třicet čtyřicet padesát sto tisíc "
        "milion milión miliarda bilion tis. mil. mld.",
        "m": "leden únor březen duben květen červen červenec srpen září říjen listopad prosinec",
        "w": "pondělí úterý středa čtvrtek pátek sobota neděle dnes včera zítra",
        "%": "procento",
        "c": "koruna Kč Kčs euro eur EUR dolar USD libra",
    },
}
# d digits, t a group of three, y a year, o an ordinal, s a whole date, x a time; the rest are in WORDS.
AMOUNT = r"(?:[dty]t*n*|n+)"
SPANS = re.compile(
    rf"(?P<MONEY>\${AMOUNT}|{AMOUNT}[c$](?![dty]))|(?P<PERCENT>{AMOUNT}%)"
    rf"|(?P<DATE>(?:w,?)?(?:[do]?m(?:[do](?:,?y)?|y)?|ooy?|s)|w|y(?![tn]))|(?P<TIME>x)|(?P<ORDINAL>o)"
    rf"|(?P<CARDINAL>{AMOUNT})".encode()
)
SHAPES = re.compile(
    r"(?P<y>1[5-9]\d\d|20\d\d)|(?P<t>\d{3})|(?P<s>\d\d?[./]\d\d?[./]\d{4}|\d{4}-\d\d-\d\d)|(?P<x>\d\d?:\d\d)"
    r"|(?P<o>\d{1,3}(?:\.|st|nd|rd|th))|(?P<d>\d+(?:[.,/-]\d+)*(?:bn|m)?)"
)


def mark_numbers(text: TaggedText, language: str) -> TaggedText:
    kinds = {word: kind for kind, words in WORDS.get(language, {}).items() for word in words.split()}
    kinds |= {"%": "%", ",": ","} | dict.fromkeys("$£€¥", "$")

    def kind(token: Token) -> str:
        if shape := token.form[:1].isdecimal() and SHAPES.fullmatch(token.form):
            return str(shape.lastgroup)
        return kinds.get(token.form) or kinds.get(token.lemma, ".")

    found = SPANS.finditer(letters(list(map(kind, text.tokens)))[text.ids].tobytes())
    return marked(text, ((*match.span(), str(match.lastgroup)) for match in found), lambda token: token.lemma)
