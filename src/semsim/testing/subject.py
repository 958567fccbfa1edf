"""Builds, fits and reloads the component under test, as a run would."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from semsim.context import Context
from semsim.corpus.input import Corpus
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.job import EmbeddingJob
from semsim.errors import SemsimError
from semsim.frozen import Frozen
from semsim.learning import FITTED
from semsim.options import default_of, options_of, walk
from semsim.protocols import Learner
from semsim.recipes.building import build, build_options
from semsim.registry import PluginSource, Registry
from semsim.testing.samples import topic_lines

DEFAULT_RECIPE = {field.name: default_of(field) for field in options_of(EmbeddingJob)}
"""What a component's inherited options get."""


class ContractError(AssertionError):
    """A component breaks a rule that semsim relies on."""


class Subject:
    def __init__(self, base: Any, recipe: Any, plugins: Iterable[PluginSource]) -> None:
        self.base = base
        self.registry = Registry(plugins)
        self.component = build(base, recipe, self.registry, **DEFAULT_RECIPE)
        self.name = self.registry.name_of(self.component)
        self.learners = [part for part in walk(self.component) if isinstance(part, Learner)]
        self.require(type(self.component).__doc__, "have a docstring, which `semsim plugins` shows")

    def require(self, holds: object, rule: str) -> None:
        if not holds:
            raise ContractError(f"the {self.base.kind} {self.name} must {rule}")

    def fit(self, corpus: Any = None, **settings: Any) -> None:
        """Fit the learners, never from the cache. `corpus` is as in `semsim.run`."""
        if self.learners:
            text = Corpus.from_python(topic_lines() if corpus is None else corpus, self.registry)
            source = build_options(TokenizedInput, {"corpus": text, **settings}, self.registry)
            encoded = source.prepare_corpus(Context(self.registry))
            for learner in self.learners:
                learner.fit(encoded)

    def reloaded(self) -> Any:
        """A new component, made from what a model's file holds of this one."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "component.safetensors")
            try:
                FITTED.save(path, Frozen.of(self.component, self.registry).state)
            except (TypeError, SemsimError) as error:
                self.require(False, f"have a state of JSON data and numeric numpy arrays ({error})")
            return Frozen(self.base, FITTED.load(path), self.registry).component
