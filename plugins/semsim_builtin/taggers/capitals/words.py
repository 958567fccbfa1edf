"""Cuts raw text into sentences and words, and gives each word its lemma."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain

import numpy as np
import simplemma

from semsim.mining.tagged import SENTENCE_END, Numbering, TaggedText, Token

LINE_END = "\0"
WORD = re.compile(
    r"""(?:https?://|www\.)\S*[\w/] | \S+@\w\S*\w
    | (?:[^\W\d_]{1,2}\.){2,}                     # U.S., m.in.
    | \w+?(?=n['’]t\b) | n['’]t\b | (?<=[\w.])['’](?:s|re|ve|ll|d|m)\b
    | \d+(?:[.,:/]\d+)+(?!\w)
    | \w+(?:(?:[-&]|['’](?!(?:s|re|ve|ll|d|m)\b))\w+)*(?:\.(?=[,;:)]|$))?   # a period here ends no sentence
    | \.{2,} | -{2,} | \S""",
    re.VERBOSE,
)
CLOSING = re.compile(r"""(.*?)([.?!…]+["'”’“»«)\]]*)""")
OPENING_MARKS = "\"'„“‘‚»«([–—-"
LONGEST_WORD = 100
LONGEST_ABBREVIATION = 4


def split_words(text: str, language: str) -> TaggedText:
    """Each distinct run of characters is cut only once as the end of a sentence, and once as anything else."""
    chunks = Numbering({LINE_END: 0})
    ids = chunks.of(f"{text}\n".replace("\n", f" {LINE_END} ").split())
    abbreviations = _abbreviations(dict(zip(chunks, np.bincount(ids).tolist(), strict=True)))
    closes = np.array([chunk[-1] in ".?!…\"'”’“»«)]" and bool(CLOSING.fullmatch(chunk[-9:])) for chunk in chunks])
    is_short = np.array([chunk.lstrip(OPENING_MARKS) in abbreviations for chunk in chunks])
    opens = np.array([chunk.lstrip(OPENING_MARKS)[:1].isupper() for chunk in chunks])
    following = np.roll(ids, -1)
    is_last = closes[ids] & ((following == 0) | (opens[following] & ~is_short[ids]))
    spellings, tokens = list(chunks), Numbering({SENTENCE_END: 0})
    distinct, keys = np.unique(2 * ids + is_last, return_inverse=True)

    def numbers(key: int) -> list[int]:
        words = _words(spellings[key // 2], is_last=key % 2 == 1) if key else []
        return [tokens[Token(word, lemma_of(word.lower(), language))] for word in words] + [0] * (key % 2 or not key)

    cut = list(map(numbers, distinct.tolist()))
    found = np.fromiter(chain([0], chain.from_iterable(map(cut.__getitem__, keys.tolist()))), np.int32)
    return TaggedText(list(tokens), found)


@lru_cache(maxsize=1 << 19)
def lemma_of(word: str, language: str) -> str:
    if not word[0].isalpha() or len(word) > LONGEST_WORD:
        return word
    word = word.replace("’", "'")
    lemma = simplemma.lemmatize(word, language)
    is_negated = language == "cs" and word.startswith("ne") and not word.startswith("nej") and lemma[:2].lower() != "ne"
    return "ne" + lemma if is_negated else lemma  # the dictionary gives "souhlasit" for "nesouhlasí"


def _words(chunk: str, *, is_last: bool) -> list[str]:
    if chunk.isalpha() or len(chunk) > LONGEST_WORD:
        return [chunk]
    closing = CLOSING.fullmatch(chunk) if is_last else None
    if closing and "." in closing[1] and closing[1][-1].isupper():  # "U.S." keeps its period
        return WORD.findall(chunk)
    return WORD.findall(closing[1]) + WORD.findall(closing[2]) if closing else WORD.findall(chunk)


def _abbreviations(counts: dict[str, int]) -> set[str]:
    """Initials, and short words that nearly always have a period, or that have no vowel."""
    bare: Counter[str] = Counter()
    for chunk, count in counts.items():
        if len(chunk) <= LONGEST_ABBREVIATION + 1 and not chunk.endswith("."):
            bare[chunk.rstrip(",")] += count

    def is_abbreviation(word: str, count: int) -> bool:
        if len(word) == 1 or re.fullmatch(r"([^\W\d_]\.)+[^\W\d_]", word):
            return not word.isdigit()
        if len(word) > LONGEST_ABBREVIATION or not word.isalpha() or word.isupper() or 10 * bare[word] > count:
            return False
        return count >= 5 or not set(word.lower()) & set("aeiouyáéěíóúůý")

    chunks = ((chunk.lstrip(OPENING_MARKS), count) for chunk, count in counts.items() if chunk.endswith("."))
    return {chunk for chunk, count in chunks if is_abbreviation(chunk[:-1], count)}
