"""Tokenizers that decide on each character alone: keep it, set it apart, or turn it into a space."""

import unicodedata
from collections.abc import Callable
from functools import cache
from typing import ClassVar

import attrs

from semsim.characters import normalize
from semsim.options import option
from semsim.protocols import Tokenizer
from semsim_builtin.tokenizers.table import CharacterTable

UNUSUAL_PUNCTUATION = "*#@&\\{}§¶†‡•·"
LONG_TEXT = 4000
"""From this many characters on, numpy makes up for the cost of calling it."""


class _Rewrites(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __init__(self, rewrite: Callable[[str], str]) -> None:
        self._rewrite = rewrite

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = character if character == "\n" else self._rewrite(character)
        return self[code]


def _keep_visible(character: str) -> str:
    return " " if unicodedata.category(character) in ("Cc", "Zs", "Zl", "Zp") else character


def _keep_alphanumeric(character: str) -> str:
    return character if unicodedata.category(character)[0] in "LMN" or character == "_" else " "


def _set_punctuation_apart(character: str) -> str:
    is_apart = unicodedata.category(character)[0] == "P" and character not in UNUSUAL_PUNCTUATION + "_"
    return f" {character} " if is_apart else _keep_alphanumeric(character)


@attrs.frozen
class _Characterwise(Tokenizer):
    wordwise = True
    rewrites: ClassVar[_Rewrites]

    lowercase: bool = option(True, "turn capitals into small letters")

    def separate(self, text: str) -> str:
        return _table(self).rewrite(text) if len(text) >= LONG_TEXT else self._rewrite(text)

    def _rewrite(self, text: str) -> str:
        text = normalize(text).translate(self.rewrites)
        return unicodedata.normalize("NFC", text.lower()) if self.lowercase else text


@cache
def _table(tokenizer: _Characterwise) -> CharacterTable:
    return CharacterTable(tokenizer._rewrite)


class Partial(_Characterwise):
    """Drops unusual symbols such as $ and *, and makes each punctuation mark a token."""

    rewrites = _Rewrites(_set_punctuation_apart)


class Complete(_Characterwise):
    """Keeps only letters, digits and underscores, and joins lines."""

    joins_lines = True
    rewrites = _Rewrites(_keep_alphanumeric)


@attrs.frozen
class Whitespace(_Characterwise):
    """Splits prepared text at white space, and leaves the tokens as they are."""

    rewrites = _Rewrites(_keep_visible)

    lowercase: bool = option(False, "turn capitals into small letters")
