"""Turns a corpus into tagged text. Raw text is tagged shard by shard, in parallel, and each shard is cached."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple

import attrs

from semsim.cache import cached, code_digest, digest, stage_cache
from semsim.characters import normalize
from semsim.context import Context, StageProgress
from semsim.corpus.shards import Files, stored_size
from semsim.errors import SemsimError
from semsim.mining.language_check import LanguageCheck
from semsim.mining.protocols import TaggedReader, Tagger
from semsim.mining.tagged import TaggedText
from semsim.protocols import Reader
from semsim.textfiles import TextFile
from semsim.workers import IN_PROCESS

STAGE = "tagged"
SHARD_FILE = "text.safetensors"
SAMPLE_WORDS = 20_000
WORTH_A_PROCESS_BYTES = 5_000_000


class _Shard(NamedTuple):
    text: str
    language: str
    key: str
    words: int


@attrs.define
class Tagging:
    tagger: Tagger
    check: LanguageCheck
    processes: int
    context: Context
    tokens_done: int = 0

    def of_files(self, files: Files, progress: StageProgress) -> TaggedText:
        parts = []
        for is_tagged, group in groupby(files, lambda pair: isinstance(pair[1], TaggedReader)):
            if is_tagged:
                parts.append(TaggedText.joined(self._read(list(group), progress)))
            else:
                pieces = chain.from_iterable(chain(reader.read(file), "\n") for file, reader in group)
                parts.append(self.of_text(pieces, progress))
        return parts[0] if len(parts) == 1 else TaggedText.joined(parts)

    def of_text(self, pieces: Iterable[str], progress: StageProgress) -> TaggedText:
        key = self.context.cache_key(self.tagger, self.tagger.depends_on(), code_digest(TaggedText))
        folders = self._tag_all(_shards(pieces, self.tagger.shard_characters), key, progress)
        if not folders:
            return TaggedText.joined([])

        def reconcile(folder: Path) -> None:
            text = TaggedText.joined(TaggedText.load(shard / SHARD_FILE) for shard in folders)
            self.tagger.reconcile(text, self.check.language).save(folder / SHARD_FILE)

        return TaggedText.load(cached(STAGE, digest([folder.name for folder in folders]), reconcile) / SHARD_FILE)

    def _read(self, files: Files, progress: StageProgress) -> Iterator[TaggedText]:
        """Several large files are shared among workers. This process reads the first while they start."""
        has_stream = any(file.is_stream for file, _ in files)
        is_large = not has_stream and stored_size(files[1:]) > WORTH_A_PROCESS_BYTES
        count = min(self.processes, len(files)) if is_large else 1
        with self.context.processes(count, [reader for _, reader in files]) as workers:
            later = (IN_PROCESS if has_stream else workers).map(_read_whole, files[1:])
            for part in chain(_parts(files[0]), later):
                self.check.note([token.form for token in part[:SAMPLE_WORDS]], len(part))
                self._advance(len(part), progress)
                yield part

    def _tag_all(self, shards: Iterator[str], key: str, progress: StageProgress) -> list[Path]:
        """Each shard's folder in the cache. Workers start only if there are two shards, and one is not yet tagged."""
        first = list(islice(shards, 2))
        keys = []

        def untagged() -> Iterator[_Shard]:
            for text in chain(first, shards):
                size = text.count(" ") + text.count("\n")
                language = self.check.language_of(text[: 6 * SAMPLE_WORDS].split(), size)
                keys.append(digest(key, language, text))
                if (stage_cache() / f"{STAGE}-{keys[-1]}").is_dir():
                    self._advance(size, progress)
                else:
                    self.tagger.check(language)
                    yield _Shard(text, language, keys[-1], size)

        with self.context.processes(self.processes if len(first) > 1 else 1, [self.tagger]) as workers:
            for size in workers.map(partial(_tag, self.tagger), untagged()):
                self._advance(size, progress)
        return [cached(STAGE, shard_key, _refuse_to_fill) for shard_key in keys]

    def _advance(self, tokens: int, progress: StageProgress) -> None:
        self.tokens_done += tokens
        progress.advance_to(self.tokens_done)


def _tag(tagger: Tagger, shard: _Shard) -> int:
    cached(STAGE, shard.key, lambda folder: tagger.tag(shard.text, shard.language).save(folder / SHARD_FILE))
    return shard.words


def _refuse_to_fill(_: Path) -> None:
    raise SemsimError("the cache was emptied during the run; run it again")


def _parts(source: tuple[TextFile, Reader]) -> Iterator[TaggedText]:
    file, reader = source
    assert isinstance(reader, TaggedReader)
    return reader.read_tagged(file)


def _read_whole(source: tuple[TextFile, Reader]) -> TaggedText:
    return TaggedText.joined(_parts(source))


def _shards(pieces: Iterable[str], size: int) -> Iterator[str]:
    """The text, normalized, cut at line ends. A line longer than `size` is cut at a space."""
    held: list[str] = []
    length = 0
    for piece in chain(pieces, [None]):
        held.append(piece or "")
        length += len(piece or "")
        if length < 2 * size and piece is not None:
            continue
        text, start = normalize("".join(held)), 0
        while len(text) - start > size:
            window = (start + size // 2, start + size)
            end = text.rfind("\n", *window) + 1 or text.rfind(" ", *window) + 1 or window[1]
            yield text[start:end]
            start = end
        held, length = [text[start:]], len(text) - start
    if held[0].strip():
        yield held[0]
