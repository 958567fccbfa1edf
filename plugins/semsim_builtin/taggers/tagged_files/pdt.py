from collections.abc import Iterator
from xml.etree.ElementTree import Element

import attrs

from semsim.errors import SemsimError
from semsim.mining.entity_types import PDT_PRIORITY
from semsim.mining.protocols import TaggedReader
from semsim.mining.tagged import TaggedText, Token
from semsim.options import option
from semsim.textfiles import TextFile
from semsim.xml_files import children
from semsim_builtin.taggers.tagged_files.common import from_pdt, in_parts, starts_as_xml


@attrs.frozen
class Pdt(TaggedReader):
    """The morphological layer of the Prague Dependency Treebank (`.m`). Lemma suffixes give the entities."""

    priority: str = option(PDT_PRIORITY, "of a word's several types, the earliest here wins")

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        return starts_as_xml(file.head, "mdata")

    def read_tagged(self, file: TextFile) -> Iterator[TaggedText]:
        sentences = (element for element in children(file, "mdata") if element.tag == "s")
        return in_parts([self._token(word, file) for word in sentence.iter("m")] for sentence in sentences)

    def _token(self, word: Element, file: TextFile) -> Token:
        form, lemma, tag = (" ".join(word.findtext(name, "").split()) for name in ("form", "lemma", "tag"))
        if not form:
            raise SemsimError(f"{file}: the word {word.get('id')!r} has no <form>")
        return from_pdt(form, lemma, tag, self.priority)
