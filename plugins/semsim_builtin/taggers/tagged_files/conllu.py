import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import attrs

from semsim.mining.protocols import TaggedReader
from semsim.mining.tagged import NO_ARC, Arc, TaggedText, Token
from semsim.textfiles import TextFile
from semsim.treebanks import UNSPECIFIED, Word, read_trees
from semsim_builtin.taggers.tagged_files.common import in_parts, labelled

LABEL_IN_MISC = re.compile(r"(?:^|\|)(?:NER?|name)=([^|]+)", re.IGNORECASE)
BRACKETS_IN_MISC = re.compile(r"(?:^|\|)Entity=([^|]+)")
OPENING = re.compile(r"\(([^-()]+)-([^-()]*)[^()]*(\)?)")
NAME_TYPE = re.compile(r"NameType=(\w+)")
NAME_TYPES = {
    "Giv": "PERSON", "Sur": "PERSON", "Prs": "PERSON", "Pat": "PERSON", "Nat": "PERSON", "Geo": "LOCATION",
    "Com": "ORGANIZATION", "Pro": "PRODUCT",
}  # fmt: skip


@attrs.frozen
class ConlluEntities(TaggedReader):
    """CoNLL-U, with its trees. Entities come from `NER=`, `NE=` or `name=` labels in MISC.

    Without those, each run of proper nouns is one, typed by CorefUD's `Entity=` or by `NameType=`, or else NAME.
    """

    suffixes = (".conllu",)

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        return bool(re.search(r"^1(\t[^\t\n]+){9}\n2\t", file.head, re.MULTILINE))

    def read_tagged(self, file: TextFile) -> Iterator[TaggedText]:
        # Some treebanks leave the label out on words outside entities, so the whole file decides.
        is_labelled = file.is_stream or any(LABEL_IN_MISC.search(block.replace("\t", "|")) for block in file.blocks())
        tokens_of = _labelled if is_labelled else _proper_nouns
        trees = ((list(tokens_of(words)), _arcs(words, heads)) for words, heads in read_trees(file))
        return in_parts(trees, TaggedText.of_trees)


def _arcs(words: Sequence[Word], heads: Sequence[int]) -> list[Arc]:
    return [_arc(0 if head < 0 else head - at, words[at].deprel) for at, head in enumerate(heads)]


@lru_cache(maxsize=1 << 14)
def _arc(offset: int, relation: str) -> Arc:
    return NO_ARC if relation == UNSPECIFIED else Arc(offset, relation)


def _labelled(words: Sequence[Word]) -> Iterator[Token]:
    return (_token(word.form, word.lemma, word.upos, word.xpos, word.misc) for word in words)


@lru_cache(maxsize=1 << 17)
def _token(form: str, lemma: str, upos: str, xpos: str, misc: str) -> Token:
    label = LABEL_IN_MISC.search(misc)
    return labelled(form, lemma, xpos if upos == UNSPECIFIED else upos, label[1] if label else "O")


def _proper_nouns(words: Sequence[Word]) -> Iterator[Token]:
    open_mentions: dict[str, str] = {}
    for word in words:
        brackets = match[1] if (match := BRACKETS_IN_MISC.search(word.misc)) else ""
        opened = OPENING.findall(brackets)
        open_mentions.update((name, kind) for name, kind, _ in opened)
        entity = "O"
        if word.upos == "PROPN":
            name_type = NAME_TYPE.search(word.feats)
            innermost = next(reversed(open_mentions.values()), "").upper()
            entity = innermost or NAME_TYPES.get(name_type[1] if name_type else "", "NAME")
        yield labelled(word.form, word.lemma, word.upos, entity)
        for name in [*(name for name, _, closed in opened if closed), *OPENING.sub("", brackets).split(")")]:
            open_mentions.pop(name, None)
