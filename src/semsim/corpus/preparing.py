"""Reads, tokenizes and encodes a job's corpus, or finds that work in the cache."""

import weakref
from collections.abc import Iterator
from pathlib import Path

import attrs

from semsim.cache import cached, code_digest, file_digest, scratch_folder
from semsim.characters import utf8
from semsim.context import Context, StageProgress
from semsim.corpus.choosing import PLAIN_TEXT, PresumedPlain
from semsim.corpus.encoded import EncodedCorpus
from semsim.corpus.input import TextInput
from semsim.corpus.shards import PROGRESS_BYTES, Files, encode_files, encode_text, file_text, stored_size
from semsim.errors import SemsimError
from semsim.learning import fit_learners
from semsim.options import choice
from semsim.protocols import Stage, Tokenizer
from semsim.textfiles import TextFile


@attrs.define(kw_only=True, slots=False)
class TokenizedInput(TextInput):
    """The options of every job that works on token ids."""

    tokenizer: Tokenizer = choice("partial", "how text becomes tokens")
    stages: list[Stage] = choice([], "rewrites of the tokenized corpus, in order")

    def prepare_corpus(self, context: Context, *, fit: bool = True) -> EncodedCorpus:
        """Without `fit`, stages that learn go by what they know already."""
        key = context.cache_key([self.reader, self.tokenizer], self.encoding, self.text_field)
        if key not in self.corpus.prepared:
            self.corpus.prepared[key] = self._encoded(context)
        corpus: EncodedCorpus = self.corpus.prepared[key]
        for stage in self.stages:
            if fit:
                fit_learners(stage, corpus, context)
            corpus = stage.rewrite(corpus, context)
        return corpus

    def _encoded(self, context: Context) -> EncodedCorpus:
        files = self.files(context.registry)
        is_stream = not files or any(file.is_stream for file, _ in files)
        size = None if is_stream else stored_size(files)
        with context.stage("encode", size, "B") as progress:
            corpus = self._from_stream(files, progress) if is_stream else self._from_files(files, progress)
            progress.summary = f"{corpus.token_count:,} tokens, {len(corpus.counts):,} distinct"
        return corpus

    def _from_files(self, files: Files, progress: StageProgress) -> EncodedCorpus:
        def fill(folder: Path) -> None:
            if not encode_files(folder, files, self.tokenizer, progress.context.workers, progress.advance_to):
                raise self._empty()
            if _stamps(files) != stamps:
                raise SemsimError(f"the corpus {self.corpus} changed while it was being read")

        stamps = _stamps(files)
        readers = {id(reader): reader for _, reader in files}
        key = progress.context.cache_key(
            [self.tokenizer, *readers.values()],
            self.encoding,
            [(progress.context.registry.name_of(reader), file_digest(file.path)) for file, reader in files],
            [code_digest(EncodedCorpus), code_digest(TextFile)],
        )
        return EncodedCorpus(cached("corpus", key, fill))

    def _from_stream(self, files: Files, progress: StageProgress) -> EncodedCorpus:
        """A stream cannot be recognised without reading it, so it is kept only as long as it is in use."""
        if not self.reader:
            registry = progress.context.registry
            plain = PresumedPlain(registry.loadable("reader"))
            files = [(file, plain if registry.name_of(reader) == PLAIN_TEXT else reader) for file, reader in files]
        scratch = scratch_folder()
        try:
            text = file_text(files) if files else map(utf8, self.corpus.item_lines())
            if not encode_text(Path(scratch.name), _counted(text, progress), self.tokenizer):
                raise self._empty()
        except BaseException:
            scratch.cleanup()
            raise
        corpus = EncodedCorpus(Path(scratch.name))
        weakref.finalize(corpus, scratch.cleanup)
        return corpus

    def _empty(self) -> SemsimError:
        return SemsimError(f"the corpus {self.corpus} is empty: it has no words")


def _counted(text: Iterator[bytes], progress: StageProgress) -> Iterator[bytes]:
    size = reported = 0
    for piece in text:
        yield piece
        size += len(piece)
        if size - reported >= PROGRESS_BYTES:
            progress.advance_to(reported := size)


def _stamps(files: Files) -> list[tuple[int, int]]:
    return [(status.st_size, status.st_ctime_ns) for status in (file.path.stat() for file, _ in files)]
