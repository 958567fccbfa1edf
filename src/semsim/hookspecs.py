"""The hooks that plugins implement. All but `semsim_event` announce components, and run once."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any

import attrs
import pluggy

from semsim.events import Event

API_VERSION = 1
"""A plugin that sets `SEMSIM_API` to another number is reported and left out."""

hookspec = pluggy.HookspecMarker("semsim")
hookimpl = pluggy.HookimplMarker("semsim")


@attrs.frozen
class Component:
    """A name for an attrs class whose fields are its options.

    Give the class as "module:Class" to import it only when a recipe uses it.
    """

    name: str
    factory: str | type

    def load(self) -> type[Any]:
        return resolve_name(self.factory) if isinstance(self.factory, str) else self.factory


class Hooks:
    @hookspec
    def semsim_jobs(self) -> Iterable[Component]:
        """What a recipe can do: subclasses of `semsim.job.Job`."""
        return ()

    @hookspec
    def semsim_datasets(self) -> Iterable[Component]:
        """Families of named data sets: `semsim.sources.Catalogue`."""
        return ()

    @hookspec
    def semsim_readers(self) -> Iterable[Component]:
        """Corpus file formats: `semsim.protocols.Reader`."""
        return ()

    @hookspec
    def semsim_tokenizers(self) -> Iterable[Component]:
        """`semsim.protocols.Tokenizer`."""
        return ()

    @hookspec
    def semsim_stages(self) -> Iterable[Component]:
        """Rewrites of the tokenized corpus: `semsim.protocols.Stage`."""
        return ()

    @hookspec
    def semsim_stemmers(self) -> Iterable[Component]:
        """`semsim.protocols.Stemmer`."""
        return ()

    @hookspec
    def semsim_decomposers(self) -> Iterable[Component]:
        """Ways to cut a word into pieces: `semsim.protocols.Decomposer`."""
        return ()

    @hookspec
    def semsim_architectures(self) -> Iterable[Component]:
        """`semsim.protocols.Architecture`."""
        return ()

    @hookspec
    def semsim_contexts(self) -> Iterable[Component]:
        """What a word learns from: `semsim.embeddings.contexts.Contexts`."""
        return ()

    @hookspec
    def semsim_trainers(self) -> Iterable[Component]:
        """`semsim.protocols.Trainer`."""
        return ()

    @hookspec
    def semsim_count_models(self) -> Iterable[Component]:
        """Ways from co-occurrence counts to vectors: `semsim.counts.protocol.CountModel`."""
        return ()

    @hookspec
    def semsim_composers(self) -> Iterable[Component]:
        """Ways for a saved model to build vectors of unseen words: `semsim.protocols.Composer`."""
        return ()

    @hookspec
    def semsim_evaluators(self) -> Iterable[Component]:
        """`semsim.protocols.Evaluator`."""
        return ()

    @hookspec
    def semsim_formats(self) -> Iterable[Component]:
        """Vector files of other tools: `semsim.vector_files.VectorFormat`."""
        return ()

    @hookspec
    def semsim_taggers(self) -> Iterable[Component]:
        """Finders of entities and lemmas in raw text: `semsim.mining.protocols.Tagger`."""
        return ()

    @hookspec
    def semsim_miners(self) -> Iterable[Component]:
        """Relation miners: `semsim.mining.protocols.Miner`."""
        return ()

    @hookspec
    def semsim_refiners(self) -> Iterable[Component]:
        """Later steps on any miner's links: `semsim.mining.protocols.Refiner`."""
        return ()

    @hookspec
    def semsim_features(self) -> Iterable[Component]:
        """Measures of two sentences, for their classifier: `semsim.sentence_pairs.features.Feature`."""
        return ()

    @hookspec
    def semsim_event(self, event: Event) -> None:
        """Observe a run's progress. Called from the thread that started the run."""


KINDS = tuple(
    hook.removeprefix("semsim_").removesuffix("s")
    for hook in vars(Hooks)
    if hook.startswith("semsim_") and hook != "semsim_event"
)
