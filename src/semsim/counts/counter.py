"""The pass that all count models share. Threads take bands of words, whose rows go straight to the cache."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.cache import cached, code_digest, digest
from semsim.context import StageProgress
from semsim.corpus.encoded import EncodedCorpus
from semsim.counts.contexts import CountedContexts, Occurrences, Rows
from semsim.counts.matrix import Counts, Size, write_counts
from semsim.embeddings.vocabulary import Vocabulary

BANDS = 16
"""Each takes a quick scan of the corpus, and holds the positions of its own words only."""
SAMPLED_EVERY = 64


@attrs.frozen
class Counter:
    corpus: EncodedCorpus
    vocabulary: Vocabulary
    contexts: CountedContexts
    threads: int

    def counts(self, check: Callable[[Size], None], progress: StageProgress) -> Counts:
        """`check` may refuse the size: an estimate before any long work, and then the true one."""

        def fill(folder: Path) -> None:
            size = self.estimated_size()
            check(size)
            write_counts(folder, self._all_rows(progress), self.contexts, size.contexts)

        words = hashlib.sha256(self.vocabulary.index_of_id.data).hexdigest()
        code = [code_digest(Counter), code_digest(type(self.contexts))]
        counts = Counts(cached("counts", digest(self.corpus.key, words, repr(self.contexts), code), fill))
        self.corpus.release_pages()
        check(counts.size)
        return counts

    def estimated_size(self) -> Size:
        """From the rows of a few words, spread evenly over the ranks."""
        words = len(self.vocabulary)
        step = min(SAMPLED_EVERY, words)
        sample = np.arange(step // 2, words, step)
        cells = sum(len(rows.columns) for rows in self._rows(sample))
        return Size(words, self.contexts.width(self.vocabulary), cells * words // len(sample))

    def _all_rows(self, progress: StageProgress) -> Iterator[Rows]:
        totals = self.vocabulary.counts.cumsum()
        cuts = totals.searchsorted(np.linspace(0, totals[-1], BANDS, endpoint=False))
        bands = deque(np.split(np.arange(len(totals)), np.unique(cuts)[1:]))
        running: deque[tuple[int, Future[list[Rows]]]] = deque()
        with ThreadPoolExecutor(self.threads) as pool:
            while bands or running:
                while bands and len(running) <= self.threads:
                    band = bands.popleft()
                    running.append((int(totals[band[-1]]), pool.submit(self._rows, band)))
                done, rows = running.popleft()
                yield from rows.result()
                progress.advance_to(done)

    def _rows(self, words: NDArray[np.intp]) -> list[Rows]:
        from semsim.counts.kernels import find_positions  # imports numba

        places = np.full(len(self.vocabulary) + 1, -1, np.int32)  # the last is for words outside the vocabulary
        places[words] = np.arange(len(words))
        starts = np.concatenate([[0], self.vocabulary.counts[words].cumsum()])
        positions = find_positions(self.corpus.tokens, places[self.vocabulary.index_of_id], starts)
        return list(self.contexts.count(Occurrences(starts, positions), self.corpus, self.vocabulary))
