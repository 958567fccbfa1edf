"""The thesis's COUPLES XML: each distinct couple, with its count and raw types.

semsim adds the optional attributes `tag`, and `before` and `after` for the rest of the couple's first sentence.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.mining.couples import Couple
from semsim.mining.entity_types import pdt_type
from semsim.mining.material import SURROUNDING_TOKENS
from semsim.mining.tagged import SENTENCE_END, Numbering, TaggedText, Token
from semsim.textfiles import TextFile
from semsim.xml_files import children, escape, required, write_xml

COUPLES_FILE = "couples.xml"
VERSION = 1
SIDES = ("left", "context", "right")
MOST_TOKENS = 250_000_000
"""Reading repeats each couple as often as it was seen, so a small file could otherwise fill the memory."""


class _Elements(dict[Token, str]):
    def __init__(self, name: str) -> None:
        self.name = name

    def __missing__(self, token: Token) -> str:
        tag = f' tag="{escape(token.tag)}"' if token.tag else ""
        category = f' category="{escape(token.entity)}"' if token.entity != pdt_type(token.lemma) else ""
        self[token] = f'  <{self.name} lemma="{escape(token.lemma)}" word="{escape(token.form)}"{tag}{category} />\n'
        return self[token]


def write_couples(path: Path, couples: Sequence[Couple], text: TaggedText, encoding: str = "UTF-8") -> None:
    left, context, right = (_Elements(name).__getitem__ for name in SIDES)
    forms = np.array([escape(token.form) for token in text.tokens], object)
    starts = np.array([couple.places[0] for couple in couples], np.intp)
    ends = starts + [couple.length for couple in couples]
    sentences = np.searchsorted(text.ends, starts)
    firsts = np.maximum(text.ends[sentences - 1] + 1, starts - SURROUNDING_TOKENS)
    lasts = np.minimum(text.ends[sentences], ends + SURROUNDING_TOKENS)

    def pieces() -> Iterator[str]:
        yield f'<couples version="{VERSION}">\n'
        for couple, first, last in zip(couples, firsts.tolist(), lasts.tolist(), strict=True):
            words, start = forms.take(text.ids[first:last]).tolist(), couple.places[0] - first
            before, after = " ".join(words[:start]), " ".join(words[start + couple.length :])
            inside = "".join([*map(left, couple.left), *map(context, couple.context), *map(right, couple.right)])
            yield f' <couple count="{len(couple.places)}" before="{before}" after="{after}">\n{inside} </couple>\n'
        yield "</couples>\n"

    write_xml(path, pieces(), encoding)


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
