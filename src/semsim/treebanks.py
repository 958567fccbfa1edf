"""Reads treebanks in the CoNLL-U format (https://universaldependencies.org/format.html)."""

from collections.abc import Iterator
from typing import NamedTuple

from semsim.errors import SemsimError
from semsim.textfiles import TextFile

UNSPECIFIED = "_"
ROOT, UNPARSED = -1, -2


class Word(NamedTuple):
    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str


class Sentence(NamedTuple):
    comments: list[str]
    """With their `#`."""
    rows: list[Word]

    @property
    def words(self) -> list[Word]:
        """The syntactic words: no multiword tokens (`1-2`) and no empty nodes (`1.1`)."""
        return [row for row in self.rows if row.id.isdecimal()]


def read_sentences(file: TextFile) -> Iterator[Sentence]:
    sentence = Sentence([], [])
    for number, line in enumerate(map(str.strip, file.lines()), 1):
        if line.startswith("#"):
            sentence.comments.append(line)
        elif line:
            fields = line.split("\t")
            if len(fields) != len(Word._fields) or not line[0].isdecimal():
                raise SemsimError(
                    f"{file}, line {number}: CoNLL-U has a number and 9 more fields on a line, with tabs between them"
                )
            sentence.rows.append(Word._make(fields))
        elif sentence.rows:
            yield sentence
            sentence = Sentence([], [])
    if sentence.rows:
        yield sentence


def read_trees(file: TextFile) -> Iterator[tuple[list[Word], list[int]]]:
    """Each sentence's words, and for each the place of its head among them, or ROOT, or UNPARSED."""
    for number, sentence in enumerate(read_sentences(file), 1):
        words = sentence.words
        places = {word.id: at for at, word in enumerate(words)}
        if len(places) < len(words):
            raise SemsimError(f"{file}, sentence {number}: word numbers repeat. An empty line must end each sentence.")
        places |= {"0": ROOT, UNSPECIFIED: UNPARSED}
        try:
            heads = [places[word.head] for word in words]
        except KeyError as error:
            raise SemsimError(f"{file}, sentence {number}: the HEAD {error} is not one of its words") from error
        yield words, heads
