import re
from collections.abc import Iterator
from typing import Literal

import attrs

from semsim.errors import SemsimError
from semsim.options import option
from semsim.protocols import Reader
from semsim.textfiles import TextFile
from semsim.treebanks import UNSPECIFIED, Sentence, read_sentences

START = re.compile(r"(#.*\n)+1(-\d+)?(\t[^\t\n]+){9}\n")
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")


@attrs.frozen
class Conllu(Reader):
    """A treebank in CoNLL-U: a sentence a line, and a new document at each `# newdoc`."""

    suffixes = (".conllu",)

    column: Literal["form", "lemma"] = option("form", "the tokens as written, or the lemmas of their words")

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        return file.suffix in cls.suffixes or bool(START.match(file.head))

    def read(self, file: TextFile) -> Iterator[str]:
        has_lemmas = False
        for sentence in read_sentences(file):
            if self.column == "form":
                tokens = list(_written_tokens(sentence))
            else:
                has_lemmas = has_lemmas or any(word.lemma != UNSPECIFIED for word in sentence.words)
                tokens = [word.form if word.lemma == UNSPECIFIED else word.lemma for word in sentence.words]
            starts_document = any(map(NEW_DOCUMENT.match, sentence.comments))
            yield "\n" * starts_document + " ".join(tokens) + "\n"
        if self.column == "lemma" and not has_lemmas:
            raise SemsimError(f"{file} has no lemmas")


def _written_tokens(sentence: Sentence) -> Iterator[str]:
    """A multiword token (`1-2 abych`) stands in for its words (`1 aby`, `2 bych`). Empty nodes are not written."""
    last_covered = ""
    for row in sentence.rows:
        if last_covered:
            last_covered = "" if row.id == last_covered else last_covered
        elif "." not in row.id:
            last_covered = row.id.partition("-")[2]
            yield row.form
