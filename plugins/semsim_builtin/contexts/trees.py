"""A treebank as an encoded corpus of its syntactic words, with each word's head and relation beside it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.context import StageProgress
from semsim.corpus.encoded import DOCUMENT_END, EncodedCorpus, write_corpus
from semsim.errors import SemsimError
from semsim.protocols import Tokenizer
from semsim.storage import StoredFormat, pack_strings, unpack_strings
from semsim.textfiles import TextFile
from semsim.treebanks import ROOT, UNPARSED, UNSPECIFIED, Word, read_trees
from semsim_builtin.contexts.encoding import in_blocks
from semsim_builtin.readers.conllu import Conllu

LABELS = StoredFormat("dependency labels", 1)
LABELS_FILE = "labels.safetensors"
ARCS_FILE = "arcs.i32"


class Trees:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.corpus = EncodedCorpus(folder)
        self.labels = unpack_strings(LABELS.load(folder / LABELS_FILE)["labels"])
        self.arcs = np.asarray(np.memmap(folder / ARCS_FILE, np.int32, "r")).reshape(-1, 2)
        """For each position, how far on its head is (0 for none), and its label."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._folder,)


def write_trees(
    files: Sequence[tuple[TextFile, Conllu]],
    tokenizer: Tokenizer,
    collapse: bool,
    folder: Path,
    progress: StageProgress,
) -> None:
    words: defaultdict[str, int] = defaultdict(count().__next__)
    labels: defaultdict[str, int] = defaultdict(count().__next__)

    @cache
    def spell(form: str) -> str:
        """One token, spelt as a query for `form` would be."""
        return "_".join(tokenizer.tokenize(form))

    def rows(sentence: Sequence[Word], heads: list[int], lemmas: bool) -> list[int]:
        forms = [spell(word.lemma if lemmas and word.lemma != UNSPECIFIED else word.form) for word in sentence]
        relations = [word.deprel for word in sentence]
        if collapse:
            forms, heads, relations = collapsed(forms, heads, relations)
        places = {at: place for place, at in enumerate(at for at, form in enumerate(forms) if form)}
        numbers: list[int] = []
        for at, place in places.items():
            numbers += words[forms[at]], places.get(heads[at], place) - place, labels[relations[at]]
        return [*numbers, DOCUMENT_END, 0, 0] if numbers else []

    def ids(write_arcs: Callable[[bytes], object]) -> Iterator[NDArray[np.int32]]:
        sentences = (rows(*tree, reader.column == "lemma") for file, reader in files for tree in _trees(file))
        for block in in_blocks(sentences, progress, width=3):
            write_arcs(block.reshape(-1, 3)[:, 1:].tobytes())
            yield block[::3]

    with (folder / ARCS_FILE).open("wb") as arcs:
        write_corpus(folder, ids(arcs.write), lambda: list(words))
    LABELS.save(folder / LABELS_FILE, {"labels": pack_strings(list(labels))})


def collapsed(forms: list[str], heads: list[int], relations: list[str]) -> tuple[list[str], list[int], list[str]]:
    """Move each preposition into the label of its object, which takes over its dependents. Its form becomes empty.

    In Universal Dependencies a preposition is the object's `case`. In Stanford's and spaCy's labels it heads a `pobj`.
    """
    new_forms, new_heads, new_relations = forms.copy(), heads.copy(), relations.copy()
    objects: dict[int, int] = {}
    for at, (head, relation) in enumerate(zip(heads, relations, strict=True)):
        if relation not in ("case", "pobj") or ROOT in (head, heads[head]):
            continue
        if relation == "case":
            preposition, noun = at, head
        else:
            preposition, noun = head, at
            new_heads[noun], new_relations[noun] = heads[preposition], relations[preposition]
        new_relations[noun] += f"_{forms[preposition]}"
        new_forms[preposition] = ""
        objects.setdefault(preposition, noun)
    return new_forms, [objects.get(head, head) for head in new_heads], new_relations


def _trees(file: TextFile) -> Iterator[tuple[list[Word], list[int]]]:
    for number, (words, heads) in enumerate(read_trees(file), 1):
        if UNPARSED in heads:
            raise SemsimError(f"{file}, sentence {number}: a word has no HEAD. Dependency contexts need trees.")
        yield words, heads
