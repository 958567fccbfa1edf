"""The part-of-speech probe: can a linear classifier read a word's part of speech from its vector?"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.model import Model
from semsim.reporting.sections import Section, Table
from semsim.textfiles import TextFile
from semsim.treebanks import UNSPECIFIED, read_sentences
from semsim_builtin.evaluators.figures import coverage, percent, span
from semsim_builtin.evaluators.lookup import WordTest, describe_conditions, file_name
from semsim_builtin.evaluators.statistics import share_interval

FOLDS = 5
RIDGE = 1e-3
"""As a share of the features' mean variance, so that it means the same for vectors of any spread."""
LEAST_VARIANCE = 1e-9


@attrs.define(slots=False)
class PartsOfSpeech(WordTest):
    """Accuracy of a linear classifier of words' parts of speech, from CoNLL-U, on words that it was not fitted on."""

    @cached_property
    def tag_counts(self) -> dict[str, Counter[str]]:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for path in self.path.files():
            for sentence in read_sentences(TextFile(path, self.encoding)):
                for word in sentence.words:
                    if word.upos != UNSPECIFIED and any(map(str.isalpha, form := normalize(word.form))):
                        counts[form.lower() if self.fold_case else form][word.upos] += 1
        if not counts:
            raise SemsimError(f"{self.path.name} holds no words with a UPOS tag")
        return counts

    def prepare(self) -> None:
        _ = self.tag_counts

    def evaluate(self, model: Model) -> dict[str, Any]:
        lexicon = self.look_up(model, self.tag_counts)
        # Spellings that share a vector are one word, or they could land on both sides of a split.
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        fold_of: dict[int, int] = {}
        for word, at in sorted(lexicon.ids.items()):
            counts[at] += self.tag_counts[word]
            fold_of.setdefault(at, zlib.crc32(word.encode()) % FOLDS)  # the same fold in every model
        names, tags = np.unique([max(sorted(own), key=own.__getitem__) for own in counts.values()], return_inverse=True)
        folds = np.array(list(fold_of.values()))
        result: dict[str, Any] = {
            "file": self.path.name,
            "accuracy": None,
            "interval": None,
            "baseline": None,
            "tags": [],
        }
        if len(set(fold_of.values())) > 1:
            with threadpool_limits(1):  # the products are small
                guesses, commonest = cross_validate(lexicon.vectors[list(counts)].astype(np.float64), tags, folds)
            right = guesses == tags
            result |= {
                "accuracy": float(right.mean()),
                "interval": share_interval(float(right.mean()), len(right)),
                "baseline": float(np.mean(commonest == tags)),
                "tags": [
                    {"name": str(name), "accuracy": float(right[tags == at].mean()), "seen": int(np.sum(tags == at))}
                    for at, name in enumerate(names)
                ],
            }
        return {**result, "seen": len(lexicon.ids), "words": len(self.tag_counts), **self.conditions(lexicon)}

    def headline(self, result: Mapping[str, Any]) -> dict[str, float]:
        return {} if result["accuracy"] is None else {"part of speech": result["accuracy"]}

    def sections(self, result: Mapping[str, Any]) -> list[Section]:
        tags = [[tag["name"], percent(tag["accuracy"]), f"{tag['seen']:,}"] for tag in result["tags"]]
        summary = {
            "accuracy": percent(result["accuracy"]),
            "95% interval": span(result["interval"], percent),
            "majority baseline": percent(result["baseline"]),
            "words seen": coverage(result["seen"], result["words"]),
        }
        name, caption = file_name(result), describe_conditions(result)
        return [
            Table(f"Parts of speech by tag: {name}", ["tag", "accuracy", "words"], tags, detail=True),
            Table(f"Parts of speech: {name}", list(summary), [list(summary.values())], caption, text_columns=0),
        ]


def cross_validate(
    vectors: NDArray[np.float64], tags: NDArray[np.intp], folds: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each word's tag as guessed from the other folds: by linear discriminant analysis, and by their commonest tag."""
    guesses, commonest = np.empty_like(tags), np.empty_like(tags)
    for fold in np.unique(folds):
        held_out = folds == fold
        fitted = vectors[~held_out]
        known, tag_of, counts = np.unique(tags[~held_out], return_inverse=True, return_counts=True)
        means = np.array([fitted[tag_of == at].mean(axis=0) for at in range(len(known))])
        fitted -= means[tag_of]
        covariance = fitted.T @ fitted / len(fitted)
        covariance += (RIDGE * covariance.diagonal().mean() + LEAST_VARIANCE) * np.eye(len(covariance))
        weights = np.linalg.solve(covariance, means.T)
        biases = np.log(counts) - np.vecdot(means, weights.T) / 2
        guesses[held_out] = known[(vectors[held_out] @ weights + biases).argmax(axis=1)]
        commonest[held_out] = known[counts.argmax()]
    return guesses, commonest
