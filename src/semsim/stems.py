"""How a stemmer's answer divides a word into stem and suffix."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from semsim.errors import SemsimError
from semsim.protocols import Stemmer

if TYPE_CHECKING:
    from semsim.model import Model

MARK = "/"
"""Stands between stem and suffix when both are written."""


def stems_of(stemmer: Stemmer, words: Sequence[str]) -> list[str]:
    """Ask a stemmer, which may be anyone's, and check the shape of its answer."""
    stems = stemmer.stem(words) if words else []  # `semsim check` plans with no words, before any fitting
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


def marked_spellings(stemmer: Stemmer, words: Sequence[str]) -> list[str]:
    """Each word with the mark before its suffix. No letter changes, so `happy` is `happ/y` and can be read back."""
    cuts = (
        max(len(word) - len(suffix), 0) for word, (_, suffix) in zip(words, split_words(stemmer, words), strict=True)
    )
    return [f"{word[:cut]}{MARK}{word[cut:]}" for word, cut in zip(words, cuts, strict=True)]


def stemmer_of(model: Model) -> Stemmer:
    if model.stemmer is None:
        raise SemsimError(
            "this model has no stemmer. Train one with the input `stem` or `suffix`, "
            "or fit a stemmer alone: semsim run stemming --corpus my-texts/"
        )
    return model.stemmer.component
