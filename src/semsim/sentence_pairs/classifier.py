"""A trained classifier of sentence pairs: to ask, to score, to save and to open."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import attrs
import numpy as np

from semsim.context import Context
from semsim.errors import OptionError, SemsimError
from semsim.mining.languages import detect
from semsim.paths import user_path
from semsim.protocols import Stemmer
from semsim.recipes.building import build, describe
from semsim.registry import Registry, installed
from semsim.sentence_pairs.batch import Lexicon, sample_words
from semsim.sentence_pairs.features import Feature
from semsim.sentence_pairs.files import PairFormat
from semsim.sentence_pairs.logistic import Logistic, probability_of
from semsim.sentence_pairs.measuring import Column, Measured, Measurer
from semsim.sentence_pairs.pairs import Pair, given_pairs
from semsim.sentence_pairs.scores import CLASSIFIER, Baselines, result_of
from semsim.sentence_pairs.units import Floats
from semsim.sources import Source
from semsim.storage import State, StoredFormat

if TYPE_CHECKING:
    from semsim.sentence_pairs.finding import Match

STORED = StoredFormat("sentence-pair classifier", 1)
CLASSIFIER_FILE = "classifier.safetensors"

Pairs = str | os.PathLike[str] | Iterable[Sequence[Any]]
"""A file of pairs, or tuples of two sentences and perhaps a label."""


@attrs.define(eq=False, repr=False)
class PairClassifier:
    """Says how likely two sentences are paraphrases or, if it is not symmetric, the first entails the second."""

    measurer: Measurer
    gathered: dict[str, State]
    """Each feature's state."""
    columns: list[Column]
    model: Logistic
    baselines: Baselines
    registry: Registry
    results: dict[str, Any] | None = None
    """Its scores, as in results.json, if it comes straight from `semsim.run`."""

    def __repr__(self) -> str:
        return f"<PairClassifier for {self.measurer.lexicon.language}: {', '.join(self.measurer.features)}>"

    def probability(self, first: str, second: str) -> float:
        return float(self.probabilities([(first, second)])[0])

    def probabilities(self, pairs: Pairs, **options: Any) -> Floats:
        """One for each pair, in order. The `options` of a file are `columns` and `encoding`."""
        return np.fromiter((probability for _, probability in self.classify(pairs, **options)), np.float64)

    def classify(self, pairs: Pairs, **options: Any) -> Iterator[tuple[Pair, float]]:
        """Each pair with its probability, as the pairs are read."""
        for part in self._measured(self._read(pairs, options, labelled=False)):
            yield from zip(part.pairs, probability_of(self._log_odds(part)).tolist(), strict=True)

    def explain(self, first: str, second: str) -> dict[str, float]:
        """What each feature adds to the log odds of an average training pair."""
        (measured,) = self.measurer.in_parts(given_pairs([(first, second)], labelled=False))
        terms = self.model.terms(self._rows(measured))[0]
        groups = np.array([group for group, _ in self.columns])
        return {group: float(terms[groups == group].sum()) for group in self.measurer.features}

    def evaluate(self, pairs: Pairs, **options: Any) -> dict[str, Any]:
        """Its scores and the baselines' on labelled pairs, as `semsim sentences eval --json` prints them."""
        if not (parts := list(self._measured(self._read(pairs, options, labelled=True)))):
            raise SemsimError("there are no pairs to score")
        measured = Measured.joined(parts)
        name = os.fspath(pairs) if isinstance(pairs, str | os.PathLike) else ""
        return result_of(name, measured.pairs, self.margins(measured))

    def margins(self, measured: Measured) -> dict[str, Floats]:
        return {**self.baselines.margins(measured.overlaps), CLASSIFIER: self._log_odds(measured)}

    def find(self, articles: Any, **options: Any) -> list["Match"]:
        """The paraphrases among the sentences of different articles, likeliest first.

        `articles` is a corpus as for `semsim.run`, or a dict of texts by name. `options` are those of `Search`.
        """
        from semsim.sentence_pairs.finding import Search

        return Search.of(articles, options, self.registry).run(self, Context(self.registry))

    def save(self, path: str | Path) -> None:
        """Write one file with all that it needs, its word vectors and mined links too."""
        lexicon = self.measurer.lexicon
        state = {
            "lexicon": attrs.asdict(lexicon, recurse=False) | {"stemmer": describe(lexicon.stemmer, self.registry)},
            "features": describe(self.measurer.features, self.registry),
            "symmetric": self.measurer.symmetric,
            "gathered": self.gathered,
            "columns": self.columns,
            "model": attrs.asdict(self.model),
            "baselines": attrs.asdict(self.baselines),
        }
        STORED.save(user_path(path), state)

    @classmethod
    def open(cls, path: str | Path, registry: Registry | None = None) -> Self:
        """Open a run folder or a saved classifier."""
        path, registry = user_path(path), registry or installed()
        if path.is_dir() and not (path / CLASSIFIER_FILE).is_file():
            raise SemsimError(f"{path} holds no finished classifier. Train one with: semsim run sentence-pairs")
        if not path.exists():
            raise SemsimError(f"{path} does not exist")
        state = STORED.load(path / CLASSIFIER_FILE if path.is_dir() else path)
        try:
            stemmer: Stemmer | None = build(Stemmer | None, state["lexicon"]["stemmer"], registry)
            features: dict[str, Feature] = build(dict[str, Feature], state["features"], registry)
            for name, feature in features.items():
                feature.set_state(state["gathered"][name])
            measurer = Measurer(Lexicon(**state["lexicon"] | {"stemmer": stemmer}), features, state["symmetric"])
            columns = [(group, name) for group, name in state["columns"]]
            model, baselines = Logistic(**state["model"]), Baselines(**state["baselines"])
        except OptionError as error:
            raise SemsimError(f"this classifier needs a plugin that is not installed: {error}") from error
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise SemsimError(f"{path} is damaged ({error})") from error
        return cls(measurer, state["gathered"], columns, model, baselines, registry)

    def _read(self, pairs: Pairs, options: dict[str, Any], *, labelled: bool) -> Iterator[Pair]:
        if not isinstance(pairs, str | os.PathLike):
            return given_pairs(pairs, labelled=labelled)
        form, paths = PairFormat(**options), Source.from_recipe(pairs, self.registry).files()
        return chain.from_iterable(form.read(path, labelled=labelled) for path in paths)

    def _measured(self, pairs: Iterable[Pair]) -> Iterator[Measured]:
        own = self.measurer.lexicon.language
        for at, part in enumerate(self.measurer.in_parts(pairs)):
            if not at and (found := detect(sample_words(part.pairs))) not in (None, own):
                Context(self.registry).notify(f"The text is in {found}, and the classifier was trained on {own}.")
            yield part

    def _log_odds(self, measured: Measured) -> Floats:
        return self.model.log_odds(self._rows(measured))

    def _rows(self, measured: Measured) -> Floats:
        if changed := set(measured.columns) ^ set(self.columns):
            raise SemsimError(f"the feature {min(changed)[0]!r} has changed since this classifier was trained")
        return measured.rows[:, list(map(measured.columns.index, self.columns))]
