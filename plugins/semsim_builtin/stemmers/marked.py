"""Reads a corpus spelt `stem/suffix`.

The vocabulary holds plain words, as any other model's does, so queries, test sets, exports and combinations need
not know about the marks. The stage takes the marks out, and the stemmer remembers where they stood.
"""

from collections.abc import Sequence
from pathlib import Path

import attrs
import numpy as np

from semsim.cache import cached, digest
from semsim.context import Context
from semsim.corpus.encoded import DOCUMENT_END, LINE_END, EncodedCorpus, write_corpus
from semsim.errors import SemsimError
from semsim.protocols import Learner, Stage, Stemmer
from semsim.stems import MARK
from semsim.storage import State, pack_strings, unpack_strings


class UnmarkedCorpus(EncodedCorpus):
    def __init__(self, folder: Path, marked: EncodedCorpus) -> None:
        super().__init__(folder)
        self.marked = marked
        self.key = digest(self.key, marked.key)  # the same words may have been cut in other places


@attrs.frozen
class Unmark(Stage):
    """Turns tokens spelt `hrad/em` into words, and keeps their stems for the stemmer `marked`."""

    def rewrite(self, corpus: EncodedCorpus, context: Context) -> EncodedCorpus:
        def fill(folder: Path) -> None:
            ids: dict[str, int] = {}
            new_ids = [ids.setdefault("".join(_parts(token)), len(ids)) for token in corpus.words]
            rewritten = np.array([*new_ids, DOCUMENT_END, LINE_END], np.int32)
            write_corpus(folder, (rewritten[block] for block in corpus.blocks()), lambda: list(ids))

        return UnmarkedCorpus(cached("unmarked", context.cache_key(self, corpus.key), fill), corpus)

    def rewrite_tokens(self, tokens: list[str]) -> list[str]:
        return tokens  # queries are plain words


@attrs.define
class Marked(Stemmer, Learner):
    """The stems that the corpus spelt out. An unseen word is cut into a known stem and suffix, where it can be."""

    _cuts: dict[str, int] = attrs.field(factory=dict, init=False, repr=False, eq=False)
    _stems: set[str] = attrs.field(factory=set, init=False, repr=False, eq=False)
    _suffixes: set[str] = attrs.field(factory=set, init=False, repr=False, eq=False)

    def fit(self, corpus: EncodedCorpus) -> None:
        if not isinstance(corpus, UnmarkedCorpus):
            raise SemsimError("the stemmer `marked` needs a corpus spelt stem/suffix, and `unmark` as the last stage")
        tokens = corpus.marked.words
        # A word that is cut in several ways keeps the most frequent, which comes last.
        parts = (_parts(tokens[at]) for at in np.argsort(corpus.marked.counts, kind="stable").tolist())
        self._remember({stem + suffix: len(stem) for stem, suffix in parts})

    def stem(self, words: Sequence[str]) -> list[str]:
        return [word[: self._cuts.get(word) or self._guess_cut(word)] for word in words]

    def get_state(self) -> State:
        return {"words": pack_strings(list(self._cuts)), "cuts": np.array(list(self._cuts.values()), np.int32)}

    def set_state(self, state: State) -> None:
        self._remember(dict(zip(unpack_strings(state["words"]), state["cuts"].tolist(), strict=True)))

    def _remember(self, cuts: dict[str, int]) -> None:
        self._cuts = cuts
        self._stems = {word[:cut] for word, cut in cuts.items()}
        self._suffixes = {word[cut:] for word, cut in cuts.items()}

    def _guess_cut(self, word: str) -> int:
        cuts = range(len(word), 0, -1)
        return next((cut for cut in cuts if word[cut:] in self._suffixes and word[:cut] in self._stems), len(word))


def _parts(token: str) -> tuple[str, str]:
    stem, mark, suffix = token.rpartition(MARK)
    if not mark or token == MARK:
        raise SemsimError(
            f"the corpus's token {token!r} is not spelt stem{MARK}suffix. "
            "The stage `unmark` needs every token so, with `reader: text` and `tokenizer: whitespace`."
        )
    return stem, suffix
