"""Finds spans by a regular expression over a letter for each token, and marks them as entities."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from semsim.mining.tagged import SENTENCE_END, Numbering, TaggedText, Token

Entity = tuple[int, int, str]
"""Its start, its end and its type."""


def letters(kinds: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(kinds).encode(), np.uint8)


def marked(text: TaggedText, entities: Iterable[Entity], lemma: Callable[[Token], str]) -> TaggedText:
    """`text` with `entities`, whose words get a new `lemma`."""
    types = Numbering({"": 0})
    marks = np.zeros(len(text.ids), np.int32)
    writable = marks.data
    for start, end, name in entities:
        writable[start] = 2 * types[name] + 1
        for place in range(start + 1, end):
            writable[place] = 2 * types[name]
    places, names = np.flatnonzero(marks), list(types)
    distinct, which = np.unique(text.ids[places].astype(np.int64) << 32 | marks[places], return_inverse=True)
    tokens = Numbering({SENTENCE_END: 0})
    ids = tokens.of(text.tokens)[text.ids]

    def token(key: int) -> Token:
        word, (name, begins) = text.tokens[key >> 32], divmod(key & 0xFFFFFFFF, 2)
        return Token(word.form, lemma(word), word.tag, names[name], bool(begins))

    ids[places] = tokens.of(map(token, distinct.tolist()))[which]
    return TaggedText(list(tokens), ids)
