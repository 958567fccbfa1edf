"""Fits the components that learn from a corpus."""

from pathlib import Path
from typing import Any

from semsim.cache import cached
from semsim.context import Context
from semsim.corpus.encoded import EncodedCorpus
from semsim.options import walk
from semsim.protocols import Learner
from semsim.storage import StoredFormat

FITTED = StoredFormat("fitted component", 1)


def fit_learners(components: Any, corpus: EncodedCorpus, context: Context) -> None:
    """Fit every learner in `components` or their options. Equal ones are fitted once, across runs too."""
    for learner in walk(components):
        if isinstance(learner, Learner):
            _fit(learner, corpus, context)


def _fit(learner: Learner, corpus: EncodedCorpus, context: Context) -> None:
    def fill(folder: Path) -> None:
        with context.stage(f"fit {context.registry.name_of(learner)}") as progress:
            learner.fit(corpus)
            progress.summary = learner.summary()
            FITTED.save(folder / "state.safetensors", learner.get_state())

    folder = cached("fitted", context.cache_key(learner, corpus.key), fill)
    learner.set_state(FITTED.load(folder / "state.safetensors"))
