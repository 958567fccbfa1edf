"""Reads articles, and cuts them into sentences."""

import re
from array import array
from collections.abc import Iterable, Iterator
from typing import Literal, Self

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.corpus.choosing import PLAIN_TEXT
from semsim.corpus.input import TextInput
from semsim.errors import SemsimError
from semsim.mining.tagged import Numbering
from semsim.registry import Registry
from semsim.sentence_ends import LINE_END, chunks_of, closes_sentence
from semsim.sentence_pairs.units import Ids

Unit = Literal["auto", "file", "block", "line"]
BREAKS = {"block": re.compile(r"\n\s*\n"), "line": re.compile("\n")}

Article = tuple[str, str]
"""A name and a text."""


def read_articles(given: TextInput, unit: Unit, registry: Registry) -> Iterator[Article]:
    """With `auto`, each of several plain files is one article, whatever empty lines part its paragraphs."""
    if given.corpus.items is not None:
        yield from ((str(number), text) for number, text in enumerate(given.corpus.item_lines()))
    files = given.files(registry)
    for file, reader in files:
        text = "".join(reader.read(file))
        if unit == "file" or (unit == "auto" and len(files) > 1 and registry.name_of(reader) == PLAIN_TEXT):
            yield str(file), text
        else:
            parts = BREAKS["line"].split(text) if unit == "line" else BREAKS["block"].split(text.strip())
            yield from ((f"{file}#{number}", part) for number, part in enumerate(parts, 1) if part.strip())


@attrs.frozen(eq=False)
class Sentences:
    """The sentences of all articles, as runs of characters between spaces."""

    chunks: list[str]
    ids: NDArray[np.int32]
    starts: Ids
    """Where each sentence starts in `ids`, and where the last one ends."""
    article: Ids
    """Each sentence's place in `names`."""
    names: list[str]

    @classmethod
    def of(cls, articles: Iterable[Article]) -> Self:
        chunks, numbers, names, ends = Numbering({LINE_END: 0}), array("i"), [], []
        for name, text in articles:
            numbers.extend(map(chunks.__getitem__, chunks_of(text)))
            names.append(name)
            ends.append(len(numbers))
        if len(names) < 2:
            raise SemsimError(
                f"paraphrases are sought between articles, and there is {'only one' if names else 'none'}. Give each "
                "a file, put empty lines between them, or set the `article` option to line."
            )
        ids = np.frombuffer(numbers, np.int32)
        is_text = ids > 0
        is_first = is_text & np.roll(closes_sentence(chunks, ids) | ~is_text, 1)
        starts = np.append(np.flatnonzero(is_first[is_text]), np.count_nonzero(is_text))
        return cls(list(chunks), ids[is_text], starts, np.searchsorted(ends, np.flatnonzero(is_first), "right"), names)

    def __len__(self) -> int:
        return len(self.article)

    def __getitem__(self, at: int) -> str:
        return " ".join(map(self.chunks.__getitem__, self.ids[self.starts[at] : self.starts[at + 1]].tolist()))

    def characters(self) -> Ids:
        sizes = np.fromiter(map(len, self.chunks), np.int32)[self.ids] + 1
        return np.add.reduceat(sizes, self.starts[:-1], dtype=np.int64) - 1
