"""Turns a corpus into tagged text. Raw text is tagged shard by shard, in parallel, and each shard is cached."""

import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack
from importlib.machinery import PathFinder
from itertools import chain, groupby, islice
from pathlib import Path

import attrs

from semsim.cache import cached, code_digest, digest, stage_cache
from semsim.characters import normalize
from semsim.context import Context, StageProgress
from semsim.errors import SemsimError
from semsim.mining.languages import LANGUAGES, detect
from semsim.mining.protocols import TaggedReader, Tagger
from semsim.mining.tagged import TaggedText
from semsim.protocols import Reader
from semsim.textfiles import TextFile

AUTO = "auto"
STAGE = "tagged"
SHARD_FILE = "text.safetensors"
SAMPLE_WORDS = 20_000
MOST_FOREIGN = 0.2
"""The share of a corpus that may be in another language."""


@attrs.define
class LanguageCheck:
    """Finds the corpus's language, or checks the one that the recipe names."""

    named: str
    sizes: Counter[str] = attrs.field(factory=Counter)

    def see(self, words: Iterable[str], size: int) -> str:
        """The language in which to read a part of the corpus."""
        if found := detect(islice(words, SAMPLE_WORDS)):
            self.sizes[found] += size
        return found if found and self.named == AUTO else self.language

    @property
    def language(self) -> str:
        if self.named != AUTO:
            return self.named
        if not self.sizes:
            raise SemsimError(
                f"cannot tell the corpus's language; only {' and '.join(LANGUAGES)} are recognised. "
                "Name it, as in --set language=en."
            )
        return self.sizes.most_common(1)[0][0]

    def settle(self) -> str:
        language, foreign = self.language, self.sizes.total() - self.sizes[self.language]
        if self.named == AUTO and foreign > MOST_FOREIGN * self.sizes.total():
            raise SemsimError(
                f"the corpus mixes {' and '.join(self.sizes)}. Mine each apart, or name one in `language`."
            )
        if self.named in LANGUAGES and foreign > (1 - MOST_FOREIGN) * self.sizes.total():
            found = self.sizes.most_common(1)[0][0]
            raise SemsimError(f"`language` is {language}, but the corpus is in {found}. Use --set language={found}.")
        return language


@attrs.define
class Tagging:
    tagger: Tagger
    check: LanguageCheck
    workers: int
    context: Context
    tokens_done: int = 0

    def of_files(self, files: Sequence[tuple[TextFile, Reader]], progress: StageProgress) -> TaggedText:
        parts = []
        for is_tagged, group in groupby(files, lambda pair: isinstance(pair[1], TaggedReader)):
            if is_tagged:
                parts.append(TaggedText.joined(self._counted(self._read(group), progress)))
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

    def _read(self, files: Iterable[tuple[TextFile, Reader]]) -> Iterator[TaggedText]:
        for file, reader in files:
            assert isinstance(reader, TaggedReader)
            for part in reader.read_tagged(file):
                if found := detect(token.form for token in part[:SAMPLE_WORDS]):
                    self.check.sizes[found] += len(part)
                yield part

    def _counted(self, parts: Iterable[TaggedText], progress: StageProgress) -> Iterator[TaggedText]:
        for part in parts:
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
                language = self.check.see(shard[: 10 * SAMPLE_WORDS].split(), size)
                shard_key = digest(key, language, shard)
                work: Future[TaggedText] | TaggedText | None = None
                if not (stage_cache() / f"{STAGE}-{shard_key}").is_dir():
                    self.tagger.check(language)
                    if len(first) > 1 and self.workers > 1:
                        pool = pool or self._start_pool(stack)
                        work = pool.submit(self.tagger.tag, shard, language)
                    else:
                        work = self.tagger.tag(shard, language)
                waiting.append((shard_key, size, work))
                if len(waiting) > (2 * self.workers if pool else 0):
                    yield oldest()
            while waiting:
                yield oldest()

    def _start_pool(self, stack: ExitStack) -> Executor:
        import cloudpickle
        import loky

        module = type(self.tagger).__module__
        if module in sys.modules and module != "__main__" and not PathFinder.find_spec(module.partition(".")[0]):
            cloudpickle.register_pickle_by_value(sys.modules[module])  # a worker cannot import a --plugin file
        pool = loky.ProcessPoolExecutor(self.workers, env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
        stack.callback(pool.shutdown, kill_workers=True)
        return pool


def _result(work: "Future[TaggedText] | TaggedText | None") -> TaggedText:
    if work is None:
        raise SemsimError("the cache was emptied during the run; run it again")
    try:
        return work.result() if isinstance(work, Future) else work
    except BrokenExecutor as error:
        raise SemsimError("a tagging process was killed, perhaps for lack of memory. Try fewer `threads`.") from error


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
