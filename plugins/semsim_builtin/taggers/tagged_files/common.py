"""What the readers of tagged text share."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from semsim.characters import normalize
from semsim.mining.entity_types import pdt_type
from semsim.mining.tagged import TaggedText, Token

LABEL = re.compile(r"[O0_-]|([BIESLU])-(\S+)")
SENTENCES_IN_A_PART = 20_000


def labelled(form: str, lemma: str, tag: str, label: str) -> Token:
    """A token with a label such as B-PERSON, in the IOB, BIOES or BILOU scheme, or with a bare type."""
    return _token(form, lemma, tag, *_parsed(label))


def from_pdt(form: str, lemma: str, tag: str, priority: str) -> Token:
    """PDT marks words and not spans, so each word with a type begins an entity."""
    entity = pdt_type(lemma, priority)
    return _token(form, lemma, tag, entity, bool(entity))


def in_parts(
    sentences: Iterable[Any], make: Callable[[list[Any]], TaggedText] = TaggedText.of_sentences
) -> Iterator[TaggedText]:
    rest = iter(sentences)
    while batch := list(islice(rest, SENTENCES_IN_A_PART)):
        yield make(batch)


def starts_as_xml(head: str, root: str) -> bool:
    """Whether `root` is the first element, in UTF-16 too."""
    first = re.search(r"<([A-Za-z]\w*)", re.sub(r"<!--.*?-->|\0", "", head, flags=re.DOTALL))
    return head.lstrip("\ufffd\0 \n").startswith("<") and first is not None and first[1] == root


@lru_cache(maxsize=1024)
def _parsed(label: str) -> tuple[str, bool]:
    match = LABEL.fullmatch(label)
    position, entity = match.groups("") if match else ("", label)
    return entity, position in ("B", "S", "U")


def _token(form: str, lemma: str, tag: str, entity: str, begins: bool) -> Token:
    return Token(normalize(form), normalize(form if lemma in ("", "_") else lemma), tag, entity, begins)
