"""Cuts raw text into sentences and words, and gives each word its lemma."""

import re
from functools import lru_cache
from itertools import chain

import numpy as np
import simplemma

from semsim.mining.tagged import SENTENCE_END, Numbering, TaggedText, Token
from semsim.sentence_ends import CLOSING, LINE_END, chunks_of, closes_sentence

WORD = re.compile(
    r"""(?:https?://|www\.)\S*[\w/] | \S+@\w\S*\w
    | (?:[^\W\d_]{1,2}\.){2,}                     # U.S., m.in.
    | \w+?(?=n['’]t\b) | n['’]t\b | (?<=[\w.])['’](?:s|re|ve|ll|d|m)\b
    | \d+(?:[.,:/]\d+)+(?!\w)
    | \w+(?:(?:[-&]|['’](?!(?:s|re|ve|ll|d|m)\b))\w+)*(?:\.(?=[,;:)]|$))?   # a period here ends no sentence
    | \.{2,} | -{2,} | \S""",
    re.VERBOSE,
)
LONGEST_WORD = 100


def split_words(text: str, language: str) -> TaggedText:
    """Each distinct run of characters is cut only once as the end of a sentence, and once as anything else."""
    chunks = Numbering({LINE_END: 0})
    ids = chunks.of(chunks_of(text))
    is_last = closes_sentence(chunks, ids)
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
