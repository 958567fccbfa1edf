"""The joint bilingual model (Wolf et al.), on text that is aligned by sentences."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, zip_longest
from pathlib import Path

import attrs
import numpy as np

from semsim.context import Context, StageProgress
from semsim.corpus.choosing import PLAIN_TEXT
from semsim.corpus.encoded import DOCUMENT_END, LINE_END, EncodedCorpus, write_corpus
from semsim.corpus.input import Corpus, TextInput
from semsim.corpus.parallel import check_in_step
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.contexts import Contexts, Material
from semsim.embeddings.examples import DrawnPairs, Pairs
from semsim.embeddings.plan import Plan
from semsim.embeddings.schedule import Chunk
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.errors import OptionError, SemsimError
from semsim.options import REQUIRED, choice, option
from semsim.protocols import Tokenizer
from semsim.registry import Registry
from semsim.sources import Source
from semsim.textfiles import TextFile
from semsim_builtin.contexts.checks import check_demo_replaced, check_no_stages, check_order_ignored
from semsim_builtin.contexts.encoding import encoded_once, in_blocks
from semsim_builtin.contexts.tokens import ABSENT, Array, Tokens


@attrs.frozen
class Bilingual(Contexts):
    """Two languages in one model. A word learns from its own window, and from its place in the translation."""

    translation: list[Source] = choice(REQUIRED, "the corpus in another language, file for file and line for line")
    prefix: str = option("en:", "starts each of the translation's words, so that the languages share none")

    def __attrs_post_init__(self) -> None:
        if self.prefix.split() != [self.prefix]:
            raise OptionError("`prefix` needs at least one character, and no spaces")

    def outline(self, plan: Plan, text: TokenizedInput, training: Training) -> Plan:
        check_order_ignored("bilingual", plan)
        check_no_stages("bilingual", text)
        check_demo_replaced("contexts.bilingual.translation", self.translation, text)
        return plan

    def read(self, text: TokenizedInput, training: Training, context: Context, *, fit: bool) -> Material:
        originals, translations = self._files(text, context.registry)

        def fill(folder: Path, progress: StageProgress) -> None:
            words: defaultdict[str, int] = defaultdict(count().__next__)
            lines = (
                self._document(*pair, words)
                for files in zip(originals, translations, strict=True)
                for pair in _tokenized(*files, text.tokenizer)
            )
            write_corpus(folder, in_blocks(lines, progress), lambda: list(words))

        corpus = EncodedCorpus(encoded_once([self, text.tokenizer], [*originals, *translations], context, fill))
        lines = Lines.of(corpus)
        if lines.untranslated == len(lines.starts):
            raise SemsimError("no line has words both in the corpus and in its translation")
        if lines.untranslated:
            context.notify(f"Lines with nothing opposite, which train only their own language: {lines.untranslated:,}.")

        def arrange(plan: Plan, vocabulary: Vocabulary) -> Plan:
            in_bags = training.objective == "cbow"
            pairs = ParallelPairs(Tokens(corpus, vocabulary, training.sample), lines, training.window, in_bags)
            return plan.with_steps(lambda step: [attrs.evolve(step, examples=pairs)])

        return Material(corpus, arrange)

    def _files(self, text: TokenizedInput, registry: Registry) -> tuple[list[TextFile], list[TextFile]]:
        translated = TextInput(corpus=Corpus(self.translation), reader=text.reader, encoding=text.encoding)
        originals, translations = _plain_files(text, registry), _plain_files(translated, registry)
        if len(originals) != len(translations):
            raise SemsimError(
                f"each file of the corpus needs one of the translation, but they have {len(originals)} "
                f"and {len(translations)}"
            )
        return originals, translations

    def _document(self, first: list[str], second: list[str], words: defaultdict[str, int]) -> list[int]:
        """A line and its translation make a document of two lines, or of one if either is empty."""
        ids = list(map(words.__getitem__, first))
        if first and second:
            ids.append(LINE_END)
        ids += map(words.__getitem__, map(self.prefix.__add__, second))
        return [*ids, DOCUMENT_END] if ids else []


def _plain_files(text: TextInput, registry: Registry) -> list[TextFile]:
    files = text.files(registry)
    for file, reader in files:
        if (name := registry.name_of(reader)) != PLAIN_TEXT:
            raise SemsimError(f"bilingual contexts need plain text, a sentence a line, and {file} is read as {name}")
    return [file for file, _ in files]


def _tokenized(first: TextFile, second: TextFile, tokenizer: Tokenizer) -> Iterator[tuple[list[str], list[str]]]:
    """Line for line. Only empty lines at the end of a file may be left over."""
    lengths = array("i")
    for number, (one, other) in enumerate(zip_longest(first.lines(), second.lines()), 1):
        if one is not None and other is not None:
            pair = tokenizer.tokenize(one), tokenizer.tokenize(other)
            lengths.extend(map(len, pair))
            yield pair
        elif (one or other or "").strip():
            short, long = (first, second) if one is None else (second, first)
            raise SemsimError(f"the files must match line for line, but {short} ends before line {number:,} of {long}")
    check_in_step(lengths[::2], lengths[1::2], str(second))


@attrs.frozen(eq=False)
class Lines:
    starts: Array
    lengths: Array
    opposites: Array
    """The number of each line's translation. A line with none has its own."""

    @classmethod
    def of(cls, corpus: EncodedCorpus) -> "Lines":
        found, offset = [], 0
        for block in corpus.blocks():
            found.append(offset + np.flatnonzero(block < 0))
            offset += len(block)
        ends = np.concatenate(found)
        lengths = np.diff(ends, prepend=-1) - 1
        is_first = corpus.tokens[ends] == LINE_END
        return cls(ends - lengths, lengths, np.arange(len(ends)) + is_first - np.roll(is_first, 1))

    @property
    def untranslated(self) -> int:
        return int(np.count_nonzero(self.opposites == np.arange(len(self.opposites))))

    def opposite(self, positions: Array) -> Array:
        """The position that lies as far through the translation as each does through its line, or ABSENT."""
        lines = np.searchsorted(self.starts, positions, "right") - 1
        others = self.opposites[lines]
        places = (2 * (positions - self.starts[lines]) + 1) * self.lengths[others] // (2 * self.lengths[lines])
        return np.where(others == lines, ABSENT, self.starts[others] + places)


@attrs.frozen(eq=False)
class ParallelPairs(Pairs):
    """Each word is predicted from the window around it, and from the window around the place opposite it.

    Both leave their centre out, so a word and its translation are contexts of the same words. The four kinds of
    prediction share one step: in turns, each would spend its start on unlearning which language the last predicted.
    """

    tokens: Tokens
    lines: Lines
    window: int
    in_bags: bool
    """The window's mean predicts the word, as in CBOW. Otherwise each of its words does."""

    @property
    def output_counts(self) -> Array:
        return self.tokens.word_counts

    def draw(self, chunk: Chunk) -> DrawnPairs:
        tokens, rng = self.tokens, np.random.default_rng(chunk.seed)
        positions = tokens.positions(chunk)
        words = np.tile(tokens.words(positions), 2)
        centres = np.concatenate([positions, self.lines.opposite(positions)])
        kept = (words != ABSENT) & (centres != ABSENT) & tokens.survive(words, rng)
        around = tokens.lines_around(centres[kept], self.window)
        radii = rng.integers(1, self.window + 1, (len(around), 1))
        distances = abs(np.arange(-self.window, self.window + 1))
        in_context = (distances > 0) & (distances <= radii) & (around != ABSENT) & tokens.survive(around, rng)
        sizes, passed = in_context.sum(axis=1), tokens.count_known(positions)
        if self.in_bags:
            return DrawnPairs(around[in_context], words[kept][sizes > 0], passed, sizes[sizes > 0])
        return DrawnPairs(around[in_context], np.repeat(words[kept], sizes), passed)
