"""Reads a corpus for a miner that needs each line as one sentence."""

import io
from collections.abc import Iterable, Iterator

from semsim.characters import normalize
from semsim.context import Context
from semsim.corpus.input import TextInput
from semsim.errors import SemsimError
from semsim.mining.language_check import LanguageCheck
from semsim.mining.protocols import LineMiner
from semsim.mining.tagged import TaggedText
from semsim.mining.tagging import SAMPLE_WORDS


def text_by_lines(source: TextInput, miner: LineMiner, context: Context) -> tuple[TaggedText, str]:
    """The text and its language."""
    key = context.cache_key(source.reader, type(miner).__name__, source.encoding, source.text_field, source.language)
    if key not in source.corpus.prepared:
        with context.stage("read") as progress:
            parts = [reader.read(file) for file, reader in source.files(context.registry)]
            text = sentences_of(parts or [source.corpus.item_lines()], miner)
            if not len(text):
                raise SemsimError(f"the corpus {source.corpus} is empty: it has no words")
            check = LanguageCheck(source.language)
            check.note([token.form for token in text[:SAMPLE_WORDS]], len(text))
            source.corpus.prepared[key] = text, check.settle()
            progress.summary = f"{len(text):,} tokens, language {check.language}"
    return source.corpus.prepared[key]


def sentences_of(files: Iterable[Iterable[str]], miner: LineMiner) -> TaggedText:
    """Each file comes in pieces. The empty lines at its end do not count."""
    return TaggedText.of_sentences(miner.tokens(normalize(line)) for pieces in files for line in _lines(pieces))


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    return iter(io.StringIO("".join(pieces).rstrip()))
