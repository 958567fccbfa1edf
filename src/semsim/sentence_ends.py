"""Finds where sentences end in raw text, learning the abbreviations from the text itself."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

LINE_END = "\0"
CLOSING = re.compile(r"""(.*?)([.?!…]+["'”’“»«)\]]*)""")
OPENING_MARKS = "\"'„“‘‚»«([–—-"
LONGEST_ABBREVIATION = 4


def chunks_of(text: str) -> list[str]:
    """The runs of characters between spaces, with `LINE_END` after each line."""
    return f"{text}\n".replace("\n", f" {LINE_END} ").split()


def closes_sentence(chunks: Collection[str], ids: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Which of `ids` hold a sentence's closing mark. They index the distinct `chunks`, whose first is `LINE_END`."""
    abbreviations = _abbreviations(dict(zip(chunks, np.bincount(ids).tolist(), strict=True)))
    closes = np.array([chunk[-1] in ".?!…\"'”’“»«)]" and bool(CLOSING.fullmatch(chunk[-9:])) for chunk in chunks])
    is_short = np.array([chunk.lstrip(OPENING_MARKS) in abbreviations for chunk in chunks])
    opens = np.array([chunk.lstrip(OPENING_MARKS)[:1].isupper() for chunk in chunks])
    following = np.roll(ids, -1)
    return closes[ids] & ((following == 0) | (opens[following] & ~is_short[ids]))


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
