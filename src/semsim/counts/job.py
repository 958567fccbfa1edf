"""The count model job: encode, count, reduce, save, evaluate."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from semsim.context import Context
from semsim.counts.counter import Counter
from semsim.counts.matrix import Counts, Size
from semsim.counts.protocol import CountModel
from semsim.counts.settings import Counting
from semsim.embeddings.resources import FLOAT_BYTES, Needs
from semsim.embeddings.vector_job import VectorJob
from semsim.embeddings.vocabulary import count_vocabulary
from semsim.errors import OptionError, SemsimError
from semsim.job import Outcome
from semsim.options import choice, option
from semsim.registry import Registry
from semsim.reporting.sections import Table

GUESSED_CELLS_A_WORD = 500
"""About what English has at a window of 10."""


@attrs.frozen(kw_only=True)
class CountShape:
    method: CountModel = choice("ppmi-svd", "how counts become vectors")
    dim: int = option(300, "the width of the vectors", at_least=1, at_most=100_000)


@attrs.define(kw_only=True, slots=False)
class CountJob(VectorJob):
    """Makes word vectors from co-occurrence counts."""

    model: CountShape = choice({}, "what is made")
    training: Counting = choice({}, "how the corpus is counted")

    def width(self, registry: Registry) -> int:
        return self.model.dim

    def check(self, context: Context) -> None:
        if any(evaluator.needs_stemmer for evaluator in self.evaluate):
            raise OptionError("a test in `evaluate` scores a stemmer, and a count model has none")

    def estimate(self, context: Context) -> list[str]:
        self._check_tests_at_hand()
        words, basis = self._guess_vocabulary(self.training.min_count, self.training.max_vocabulary)
        cells = words * min(words, GUESSED_CELLS_A_WORD * self.training.window // 10)
        return [f"{basis}: about {self._needs(Size(words, words, cells))}, apart from the cached counts."]

    def run(self, context: Context) -> Outcome:
        if context.cluster:
            context.notify("A count model is counted and reduced on this machine. The cluster only tokenizes.")
        for evaluator in self.evaluate:
            evaluator.prepare()
        corpus, settings = self.prepare_corpus(context), self.training
        with context.stage("vocabulary") as progress:
            vocabulary = count_vocabulary(corpus, settings.min_count, settings.max_vocabulary)
            progress.summary = f"{len(vocabulary):,} words"
        with context.stage("count", int(vocabulary.counts.sum()), "words") as progress:
            contexts = self.model.method.contexts(corpus, self.model.dim, settings)
            counter = Counter(corpus, vocabulary, contexts, settings.thread_count)
            counts = counter.counts(lambda size: self._needs(size).check(context.folder), progress)
            progress.summary = f"{counts.size.cells:,} cells, from {contexts}"
        vectors = self._vectors(counts, context)
        with context.stage("save" if context.folder else "assemble"):
            model = self._model_of(vocabulary, vectors, context)
            self._save(model, vocabulary, context)
        outcome = self._scored(model, vocabulary, context)
        outcome.results["training"] = summary = {
            "corpus_tokens": corpus.token_count,
            "words": len(vocabulary),
            "dim": self.model.dim,
            "contexts": str(contexts),
            "cells": counts.size.cells,
            "counted_epochs": 1,
            "threads": settings.thread_count,
            "seconds": counts.seconds + context.seconds["reduce"],  # so that the cache favours no row of a grid
        }
        outcome.sections.insert(0, _summary_table(summary))
        return outcome

    def _needs(self, size: Size) -> Needs:
        dim = self.model.dim
        return Needs(self.model.method.memory(size, dim), FLOAT_BYTES * size.words * dim)

    def _vectors(self, counts: Counts, context: Context) -> NDArray[np.float32]:
        dim, name = self.model.dim, context.registry.name_of(self.model.method)
        with context.stage("reduce", 1) as progress, threadpool_limits(self.training.thread_count):
            vectors = self.model.method.vectors(counts, dim, self.training, progress)
        if not vectors.any():
            raise SemsimError(f"{name} finds nothing in the counts that tells words apart. Use more text.")
        if missing := dim - vectors.shape[1]:
            context.notify(f"The counts fill only {vectors.shape[1]} of the {dim} dimensions. The rest are zero.")
            vectors = np.pad(vectors, ((0, 0), (0, missing)))
        if empty := np.count_nonzero(~vectors.any(axis=1)):
            context.notify(f"Words with a vector of zeros, for want of a context that {name} uses: {empty:,}")
        return np.ascontiguousarray(vectors, np.float32)


def _summary_table(summary: dict[str, Any]) -> Table:
    figures = {
        "contexts": summary["contexts"],
        "words": f"{summary['words']:,}",
        "cells": f"{summary['cells']:,}",
        "dimensions": str(summary["dim"]),
        "seconds": f"{summary['seconds']:.1f}",
    }
    return Table("Counts", list(figures), [list(figures.values())])
