"""The thesis's COUPLES XML: each distinct couple, with its count and raw types.

semsim adds the optional attributes `tag`, and `before` and `after` for the rest of the couple's first sentence.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.mining.couples import Couple
from semsim.mining.entity_types import pdt_type
from semsim.mining.material import SURROUNDING_TOKENS
from semsim.mining.tagged import SENTENCE_END, Numbering, TaggedText, Token
from semsim.ranges import joined_ranges
from semsim.textfiles import TextFile
from semsim.xml_files import children, escape, required, write_xml

COUPLES_FILE = "couples.xml"
VERSION = 1
SIDES = ("left", "context", "right")
PIECES = ("opening", "word", '" after="', "word", '">\n', *SIDES, " </couple>\n")
COUPLES_AT_A_TIME = 4096
MOST_TOKENS = 250_000_000
"""Reading repeats each couple as often as it was seen, so a small file could otherwise fill the memory."""


def write_couples(path: Path, couples: Sequence[Couple], text: TaggedText, encoding: str = "UTF-8") -> None:
    batches = (couples[at : at + COUPLES_AT_A_TIME] for at in range(0, len(couples), COUPLES_AT_A_TIME))
    elements = map(_Speller(text).elements, batches)
    write_xml(path, chain([f'<couples version="{VERSION}">\n'], elements, ["</couples>\n"]), encoding)


class _Speller:
    """Writes many couples at once, from a table of each token as each of `PIECES`."""

    def __init__(self, text: TaggedText) -> None:
        self.text = text
        self.table = np.empty(len(text.tokens) * len(PIECES), object)
        self.is_filled = np.zeros(len(self.table), bool)

    def elements(self, couples: Sequence[Couple]) -> str:
        start = np.array([couple.places[0] for couple in couples])
        opens, closes, end = (start + list(map(attrgetter(name), couples)) for name in ("opens", "closes", "length"))
        sentence = np.searchsorted(self.text.ends, start)
        first = np.maximum(self.text.ends[sentence - 1] + 1, start - SURROUNDING_TOKENS)
        last = np.minimum(self.text.ends[sentence], end + SURROUNDING_TOKENS)
        zero, one = np.zeros_like(start), np.ones_like(start)
        starts = np.column_stack([zero, first, zero, end, zero, start, opens, closes, zero]).ravel()
        sizes = np.column_stack([one, start, one, last, one, opens, closes, end, one]).ravel() - starts
        offsets = np.cumsum(sizes) - sizes
        ids = self.text.ids[joined_ranges(starts, sizes)]
        cells = ids * np.int64(len(PIECES)) + np.repeat(np.tile(np.arange(len(PIECES)), len(couples)), sizes)
        new = np.unique(cells[~self.is_filled[cells]])
        self.table[new], self.is_filled[new] = list(map(self._spelling, new.tolist())), True
        pieces = self.table[cells]
        pieces[offsets[:: len(PIECES)]] = [f' <couple count="{couple.count}" before="' for couple in couples]
        return "".join(pieces.tolist())

    def _spelling(self, cell: int) -> str:
        token, piece = self.text.tokens[cell // len(PIECES)], PIECES[cell % len(PIECES)]
        if piece not in SIDES:
            return escape(token.form) + " " if piece == "word" else piece
        tag = f' tag="{escape(token.tag)}"' if token.tag else ""
        category = f' category="{escape(token.entity)}"' if token.entity != pdt_type(token.lemma) else ""
        return f'  <{piece} lemma="{escape(token.lemma)}" word="{escape(token.form)}"{tag}{category} />\n'


def read_couples(file: TextFile) -> TaggedText:
    """A text with a sentence for each occurrence of each couple, from which the same couples are found again."""
    tokens, words = Numbering({SENTENCE_END: 0}), dict[str, int]()
    parts, size = [np.zeros(1, np.int32)], 0

    def plain(element: Element, attribute: str) -> list[int]:
        forms = normalize(element.get(attribute, "")).split()
        return [words.get(form) or words.setdefault(form, tokens[Token(form, form)]) for form in forms]

    for element in children(file, "couples", VERSION):
        ids = [tokens[token] for side in SIDES for token in _side(element, side, file)]
        count = element.get("count", "1").strip()
        if not count.isdecimal() or len(count) > 18 or int(count) < 1:
            raise SemsimError(f"{file}: a couple's `count` must be a whole number from 1, not {count!r}")
        size += int(count) * (len(ids) + 1)
        if size > MOST_TOKENS:
            raise SemsimError(f"{file}: the couples and their counts come to more than {MOST_TOKENS:,} tokens")
        parts.append(np.array([*plain(element, "before"), *ids, *plain(element, "after"), 0], np.int32))
        if count != "1":
            parts.append(np.tile(np.array([*ids, 0], np.int32), int(count) - 1))
    return TaggedText(list(tokens), np.concatenate(parts))


def _side(couple: Element, side: str, file: TextFile) -> Iterator[Token]:
    elements = couple.findall(side)
    if not elements:
        raise SemsimError(f"{file}: a <{couple.tag}> has no <{side}>")
    for element in elements:
        form = " ".join(normalize(required(element, "word", file)).split())
        lemma = " ".join(normalize(element.get("lemma", "")).split()) or form
        entity = element.get("category", pdt_type(lemma))
        if not entity and side != "context":
            raise SemsimError(f"{file}: the entity {form!r} has neither a `category` nor a type in its lemma")
        yield Token(form, lemma, element.get("tag", ""), entity, begins=element is elements[0])
