"""Turns a corpus into tagged text. Raw text is tagged shard by shard, in parallel, and each shard is cached."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from itertools import chain, groupby, islice
from pathlib import Path

import attrs

from semsim.cache import cached, code_digest, digest, stage_cache
from semsim.characters import normalize
from semsim.context import Context, StageProgress
from semsim.errors import SemsimError
from semsim.mining.language_check import LanguageCheck
from semsim.mining.protocols import TaggedReader, Tagger
from semsim.mining.tagged import TaggedText
from semsim.mining.workers import worker_pool
from semsim.protocols import Reader
from semsim.textfiles import TextFile

Files = Sequence[tuple[TextFile, Reader]]

STAGE = "tagged"
SHARD_FILE = "text.safetensors"
SAMPLE_WORDS = 20_000
WORTH_A_PROCESS_BYTES = 5_000_000


@attrs.define
class Tagging:
    tagger: Tagger
    check: LanguageCheck
    workers: int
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
        folders = []
        for folder, size in self._tag_all(_shards(pieces, self.tagger.shard_characters), key):
            folders.append(folder)
            self.tokens_done += size
            progress.advance_to(self.tokens_done)
        if not folders:
            return TaggedText.joined([])

        def reconcile(folder: Path) -> None:
            text = TaggedText.joined(TaggedText.load(shard / SHARD_FILE) for shard in folders)
            self.tagger.reconcile(text, self.check.language).save(folder / SHARD_FILE)

        return TaggedText.load(cached(STAGE, digest([folder.name for folder in folders]), reconcile) / SHARD_FILE)

    def _read(self, files: Files, progress: StageProgress) -> Iterator[TaggedText]:
        """Several large files are shared among workers. This process reads the first while they start."""
        is_large = not any(file.is_stream for file, _ in files) and (
            sum(file.path.stat().st_size for file, _ in files[1:]) > WORTH_A_PROCESS_BYTES
        )
        with ExitStack() as stack:
            later: Iterable[TaggedText] = map(_read_whole, files[1:])
            if is_large and self.workers > 1:
                pool = worker_pool(min(self.workers, len(files) - 1), [reader for _, reader in files])
                later = stack.enter_context(pool).map(_read_whole, files[1:])
            for part in chain(_parts(files[0]), later):
                self.check.note([token.form for token in part[:SAMPLE_WORDS]], len(part))
                self.tokens_done += len(part)
                progress.advance_to(self.tokens_done)
                yield part

    def _tag_all(self, shards: Iterator[str], key: str) -> Iterator[tuple[Path, int]]:
        """Each shard's folder in the cache, and its size in words. Workers start only if two shards need them."""
        first = list(islice(shards, 2))
        waiting: deque[tuple[str, int, Future[TaggedText] | TaggedText | None]] = deque()

        def oldest() -> tuple[Path, int]:
            shard_key, size, work = waiting.popleft()
            return cached(STAGE, shard_key, lambda folder: _result(work).save(folder / SHARD_FILE)), size

        with ExitStack() as stack:
            pool = None
            for shard in chain(first, shards):
                size = shard.count(" ") + shard.count("\n")
                language = self.check.language_of(shard[: 6 * SAMPLE_WORDS].split(), size)
                shard_key = digest(key, language, shard)
                work: Future[TaggedText] | TaggedText | None = None
                if not (stage_cache() / f"{STAGE}-{shard_key}").is_dir():
                    self.tagger.check(language)
                    if len(first) > 1 and self.workers > 1:
                        pool = pool or stack.enter_context(worker_pool(self.workers, [self.tagger]))
                        work = pool.submit(self.tagger.tag, shard, language)
                    else:
                        work = self.tagger.tag(shard, language)
                waiting.append((shard_key, size, work))
                if len(waiting) > (2 * self.workers if pool else 0):
                    yield oldest()
            while waiting:
                yield oldest()


def _parts(source: tuple[TextFile, Reader]) -> Iterator[TaggedText]:
    file, reader = source
    assert isinstance(reader, TaggedReader)
    return reader.read_tagged(file)


def _read_whole(source: tuple[TextFile, Reader]) -> TaggedText:
    return TaggedText.joined(_parts(source))


def _result(work: "Future[TaggedText] | TaggedText | None") -> TaggedText:
    if work is None:
        raise SemsimError("the cache was emptied during the run; run it again")
    return work.result() if isinstance(work, Future) else work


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
