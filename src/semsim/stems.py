"""How a stemmer's answer divides a word into stem and suffix."""

from collections.abc import Sequence

from semsim.errors import SemsimError
from semsim.protocols import Stemmer

MARK = "/"
"""Stands between stem and suffix when both are written."""


def stems_of(stemmer: Stemmer, words: Sequence[str]) -> list[str]:
    """Ask a stemmer, which may be anyone's, and check the shape of its answer."""
    stems = stemmer.stem(words)
    if not isinstance(stems, list) or len(stems) != len(words) or not all(isinstance(stem, str) for stem in stems):
        raise SemsimError(f"the stemmer {type(stemmer).__name__} must return a list with one string for each word")
    return stems


def common_prefix_length(first: str, second: str) -> int:
    if first.startswith(second):
        return len(second)
    return next((at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other), len(first))


def suffix_of(word: str, stem: str) -> str:
    """What follows the two's common prefix, in any letter case: `y` for `Happy` and `happi`."""
    word = word.lower()
    return word[common_prefix_length(word, stem.lower()) :]


def split_words(stemmer: Stemmer, words: Sequence[str]) -> list[tuple[str, str]]:
    """Each word's stem and suffix."""
    return [(stem, suffix_of(word, stem)) for word, stem in zip(words, stems_of(stemmer, words), strict=True)]
