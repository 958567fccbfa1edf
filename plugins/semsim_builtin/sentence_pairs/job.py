"""The sentence-pair job: read, measure, cross-validate, fit, save and score."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from threadpoolctl import threadpool_limits

from semsim.context import Context
from semsim.corpus.input import Corpus
from semsim.errors import OptionError
from semsim.job import Job, Outcome
from semsim.mining.language_check import LanguageCheck
from semsim.options import choice, option
from semsim.protocols import Learner, Stemmer
from semsim.registry import Registry
from semsim.reporting.sections import Table
from semsim.sentence_pairs.batch import Lexicon, sample_words
from semsim.sentence_pairs.classifier import CLASSIFIER_FILE, PairClassifier
from semsim.sentence_pairs.features import Feature
from semsim.sentence_pairs.files import PairFormat
from semsim.sentence_pairs.measuring import Measured, Measurer
from semsim.sentence_pairs.pairs import Pair, given_pairs
from semsim.sentence_pairs.scores import CLASSIFIER, Baselines, labels_of, result_of, result_tables
from semsim.sources import Source
from semsim.storage import State
from semsim_builtin.sentence_pairs.validation import (
    FOLDS,
    Trial,
    decoys_of,
    folds_of,
    held_out_baselines,
    key_of,
    subsets,
)

TRY_IT = 'Try: semsim sentences compare {run} "Orbex bought Talmon." "Talmon was acquired by Orbex."'
DEMO_ADVICE = "This was a demo on generated pairs. To train on real ones:\n  semsim run {recipe} --corpus pairs.tsv"


@attrs.define(kw_only=True, slots=False)
class SentencePairJob(Job):
    """Trains a classifier that tells whether two sentences say the same, or whether one entails the other."""

    corpus: Corpus = choice("demo-pairs", "labelled pairs: a table, JSON lines or RTE's XML, or a list of them")
    columns: list[str | int] = option([], "the two sentences and the label, where a file leaves doubt", at_least=1)
    encoding: str = option("utf-8", "the files' encoding")
    language: str = option("en", "for function words and rule stemmers")
    stemmer: Stemmer | None = choice("snowball", "makes the forms of a word match")
    features: list[Feature] = choice(["overlap", "order", "details"], "what is measured on each pair")
    symmetric: bool = option(True, "the order of the sentences does not matter; false suits entailment")
    penalty: list[float] = option([1, 10, 100, 1000], "L2 penalties, of which cross-validation takes one", above=0)
    ablation: bool = option(True, "also score each feature alone, and all but each")
    evaluate: list[Source] = choice([], "files of labelled pairs to score it on")

    def __attrs_post_init__(self) -> None:
        self.language = self.language.lower()
        self._format = PairFormat(self.columns, self.encoding)
        if not self.corpus.is_demo:
            self.evaluate = [source for source in self.evaluate if not source.is_demo]

    def check(self, context: Context) -> None:
        if not self.features or not self.penalty:
            raise OptionError(f"{'penalty' if self.features else 'features'}: give at least one")
        if isinstance(self.stemmer, Learner):
            raise OptionError("stemmer: this job has no corpus for a stemmer to learn from. Use snowball, or null.")
        for feature in self.features:
            feature.check()

    def run(self, context: Context) -> Outcome:
        with context.stage("read") as progress:
            pairs = self._training_pairs()
            tests = {source.name: self._read(source.files()) for source in self.evaluate}
            folds = folds_of(pairs)
            progress.summary = f"{len(pairs):,} pairs"
        _report_overlap(pairs, tests, context)
        with context.stage("measure") as progress, threadpool_limits(1):  # the products are small
            measurer, gathered = self._measurer(pairs, context)
            training = Measured.joined(measurer.in_parts([*pairs, *decoys_of(pairs)]))
            progress.summary = f"{len(training.columns)} measures"
        with context.stage("fit") as progress, threadpool_limits(1):
            whole = Trial.of(training, np.ones(len(training.columns), bool), folds, self.penalty)
            parts = subsets(training.columns) if self.ablation else ()
            trials = {CLASSIFIER: whole} | {name: Trial.of(training, used, folds, self.penalty) for name, used in parts}
            progress.summary = f"penalty {whole.penalty:g}"
        overlaps, labels = training.overlaps[: len(pairs)], labels_of(pairs)
        baselines = Baselines.fit(overlaps, labels)
        classifier = PairClassifier(measurer, gathered, training.columns, whole.model, baselines, context.registry)
        if context.folder:
            classifier.save(context.folder / CLASSIFIER_FILE)
        held_out = held_out_baselines(overlaps, labels, folds)
        held_out |= {name: trial.held_out for name, trial in trials.items()}
        with context.stage("evaluate"):
            classifier.results = {
                "penalty": whole.penalty,
                "cross_validation": result_of(str(self.corpus), pairs, held_out),
                "tests": [_tested(name, test, classifier, trials) for name, test in tests.items()],
            }
        return _outcome(classifier, classifier.results, [TRY_IT, DEMO_ADVICE] if self.corpus.is_demo else [TRY_IT])

    def reopen(self, folder: Path, registry: Registry) -> PairClassifier:
        return PairClassifier.open(folder, registry)

    def _training_pairs(self) -> list[Pair]:
        items = self.corpus.items
        pairs = self._read(self.corpus.paths()) if items is None else list(given_pairs(items, labelled=True))
        check = LanguageCheck(self.language)
        check.note(sample_words(pairs), len(pairs))
        check.settle()
        return pairs

    def _read(self, paths: Sequence[Path]) -> list[Pair]:
        return [pair for path in paths for pair in self._format.read(path, labelled=True)]

    def _measurer(self, pairs: Sequence[Pair], context: Context) -> tuple[Measurer, dict[str, State]]:
        lexicon = Lexicon(self.language, self.stemmer).counted(pairs)
        names = list(map(context.registry.name_of, self.features))
        features, gathered = {}, {}
        for at, (name, feature) in enumerate(zip(names, self.features, strict=True)):
            label = name if names.count(name) == 1 else f"{name} {names[: at + 1].count(name)}"
            features[label], gathered[label] = feature, feature.gather(lexicon, context)
            feature.set_state(gathered[label])
        return Measurer(lexicon, features, self.symmetric), gathered


def _report_overlap(pairs: Sequence[Pair], tests: dict[str, list[Pair]], context: Context) -> None:
    known = set(map(key_of, pairs)) if tests else set()
    for name, test in tests.items():
        if seen := sum(key_of(pair) in known for pair in test):
            context.notify(f"{seen:,} of the {len(test):,} pairs of {Path(name).name} are training pairs too.")


def _tested(name: str, pairs: list[Pair], classifier: PairClassifier, trials: dict[str, Trial]) -> dict[str, Any]:
    measured = Measured.joined(classifier.measurer.in_parts(pairs))
    margins = classifier.margins(measured) | {name: trial.log_odds(measured) for name, trial in trials.items()}
    return result_of(name, pairs, margins)


def _outcome(classifier: PairClassifier, results: dict[str, Any], advice: list[str]) -> Outcome:
    validated = results["cross_validation"]
    outcome = Outcome(classifier, results, advice=advice)
    outcome.sections += result_tables(validated, f"{FOLDS}-fold cross-validation")
    outcome.headline["cross-validated accuracy"] = validated["systems"][CLASSIFIER]["accuracy"]
    names = [Path(test["file"]).name for test in results["tests"]]
    for name, test in zip(names, results["tests"], strict=True):
        scores, label = test["systems"][CLASSIFIER], name if names.count(name) == 1 else test["file"]
        outcome.headline |= {f"accuracy ({label})": scores["accuracy"], f"F1 ({label})": scores["f1"] or 0.0}
        outcome.sections += result_tables(test)
    weights = zip(classifier.columns, classifier.model.weights[:-1], strict=True)
    rows = [[*column, f"{weight:+.3f}"] for column, weight in weights]
    caption = "Log odds for each standard deviation. Measures that go together share their weight."
    outcome.sections.append(Table("Weights", ["feature", "measure", "weight"], rows, caption, 2, detail=True))
    return outcome
