import re
from collections.abc import Iterator
from functools import cache

import attrs

from semsim.errors import SemsimError
from semsim.mining.protocols import TaggedReader
from semsim.mining.tagged import TaggedText, Token
from semsim.textfiles import TextFile
from semsim_builtin.taggers.tagged_files.common import LABEL, in_parts, labelled

SUPERSENSE = re.compile(r"\S/noun\.[a-z]+ \S+/|\t\S+ \S+ (\S+ )?B-noun\.[a-z]+\s")
NAMED_ENTITY = re.compile(r"^([BI]-)[ENT]:([A-Z_]+).*")


@attrs.frozen
class SuperSense(TaggedReader):
    """The SuperSense Tagger's output, a sentence a line: `word/label`, or tab-separated `word tag [lemma] label...`.

    Where the file has no lemmas, simplemma gives English ones.
    """

    suffixes = (".sst",)

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        return bool(SUPERSENSE.search(file.head))

    def read_tagged(self, file: TextFile) -> Iterator[TaggedText]:
        token = cache(_token)

        def sentence(number: int, line: str) -> list[Token]:
            if "\t" in line:
                words = [tuple(cell.split()) for cell in line.split("\t") if cell.strip()]
                words = words[len(words[0]) == 1 :] if words else []  # the sentence's name
            else:
                words = [tuple(word.rsplit("/", 1)) for word in line.split()]
            if bare := next((word for word in words if len(word) < 2), None):
                raise SemsimError(f"{file}, line {number}: the word {bare[0]!r} has no label")
            return [token(*word) for word in words]

        return in_parts(sentence(number, line) for number, line in enumerate(file.lines(), 1))


def _token(form: str, *fields: str) -> Token:
    """Of several labels the last counts, as the named entity layers follow the supersense."""
    import simplemma

    tag, *rest = fields if len(fields) > 1 else ("", *fields)
    has_lemma = len(rest) > 1 and not LABEL.fullmatch(rest[0])
    lemma = rest.pop(0) if has_lemma else simplemma.lemmatize(form, "en") if form else form
    label = next((label for label in reversed(rest) if label != "0"), "0")
    return labelled(form, lemma, tag, NAMED_ENTITY.sub(r"\1\2", label))
