"""Rewrites long text with numpy, by looking up what becomes of each character."""

import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

UNSEEN, SINGLE, APART, DEPENDENT = range(4)
CODEC = "utf-16-le", "surrogatepass"
LINE_FEED, SPACE = ord("\n"), ord(" ")
CHARACTERS_FOR_A_DEPENDENT = 200
"""With fewer, as in Hindi, it is faster to rewrite the whole text than line after line."""


def depends_on_neighbours(character: str) -> bool:
    """Marks and Hangul's letters compose, a final sigma has its own small letter, and a surrogate is half of a pair."""
    is_jamo = "\u1100" <= character <= "\u11ff"
    return unicodedata.category(character) in ("Mn", "Mc", "Me", "Cs") or is_jamo or character == "Σ"


class CharacterTable:
    """Gives what `rewrite` gives. It asks about each character once, and about lines where that does not settle it."""

    def __init__(self, rewrite: Callable[[str], str]) -> None:
        self._rewrite = rewrite
        self._kinds = np.full(1 << 16, UNSEEN, np.uint8)
        self._images = np.full(1 << 16, SPACE, "<u2")

    def rewrite(self, text: str) -> str:
        codes = np.frombuffer(text.encode(*CODEC), "<u2")
        kinds = self._kinds_of(codes)
        dependent, apart = np.flatnonzero(kinds == DEPENDENT), np.flatnonzero(kinds == APART)
        if len(dependent) * CHARACTERS_FOR_A_DEPENDENT > len(codes):
            return self._rewrite(text)
        images = np.insert(self._images.take(codes), np.add.outer(apart, [0, 1]).ravel(), SPACE)
        return self._with_lines_redone(codes, images, dependent) if len(dependent) else _text(images)

    def _kinds_of(self, codes: NDArray[Any]) -> NDArray[np.uint8]:
        kinds = self._kinds.take(codes)
        unseen = np.flatnonzero(kinds == UNSEEN)
        for code in np.flatnonzero(np.bincount(codes[unseen])).tolist():
            self._learn(code)
        kinds[unseen] = self._kinds[codes[unseen]]
        return kinds

    def _learn(self, code: int) -> None:
        rewritten = self._rewrite(chr(code))
        image = rewritten.strip(" ") or " "
        kind = {image: SINGLE, f" {image} ": APART}.get(rewritten)
        if kind and len(image.encode(*CODEC)) == 2 and not depends_on_neighbours(chr(code)):
            self._images[code], self._kinds[code] = ord(image), kind
        else:
            self._kinds[code] = DEPENDENT

    def _with_lines_redone(self, codes: NDArray[Any], images: NDArray[Any], places: NDArray[Any]) -> str:
        before, after = _line_starts(codes), _line_starts(images)
        pieces: list[str] = []
        done = 0
        for line in dict.fromkeys((before.searchsorted(places, "right") - 1).tolist()):
            pieces += _text(images[done : after[line]]), self._rewrite(_text(codes[before[line] : before[line + 1]]))
            done = after[line + 1]
        return "".join([*pieces, _text(images[done:])])


def _line_starts(codes: NDArray[Any]) -> NDArray[np.intp]:
    return np.concatenate([[0], np.flatnonzero(codes == LINE_FEED) + 1, [len(codes)]])


def _text(codes: NDArray[Any]) -> str:
    return str(codes.data, *CODEC)
