"""Scores on labelled pairs, as MSRP and RTE report them, and the baselines to beat."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np

from semsim.reporting.sections import Table
from semsim.sentence_pairs.batch import Batch
from semsim.sentence_pairs.pairs import Pair
from semsim.sentence_pairs.units import Flags, Floats

CLASSIFIER = "classifier"
HEADINGS = {
    "accuracy": "accuracy",
    "error": "±",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "cws": "CWS",
}
LEGEND = "In percent. ± is the standard error of the accuracy, and CWS is RTE's confidence-weighted score."


@attrs.frozen
class Baselines:
    majority: bool
    least_overlap: float
    """The threshold on `word_overlap` that does best on the training pairs."""

    @classmethod
    def fit(cls, overlaps: Floats, labels: Flags) -> Self:
        values, places = np.unique(overlaps, return_inverse=True)
        gained = np.append(0, np.cumsum(np.bincount(places, np.where(labels, -1, 1))))  # by saying no below each cut
        cuts = np.concatenate([[-1], (values[:-1] + values[1:]) / 2, [2]])
        return cls(bool(labels.mean() >= 0.5), float(cuts[gained.argmax()]))

    def margins(self, overlaps: Floats) -> dict[str, Floats]:
        return {
            "majority": np.full(len(overlaps), 1.0 if self.majority else -1.0),
            "word overlap": overlaps - self.least_overlap,
        }


def word_overlap(batch: Batch, *, symmetric: bool) -> Floats:
    """The share of both sentences' words that the other has too, or that of the second sentence's alone."""
    found, counts = batch.words.total(batch.words.found), batch.words.total()
    sides = slice(0 if symmetric else 1, 2)
    return found[:, sides].sum(axis=1) / np.maximum(counts[:, sides].sum(axis=1), 1)


def scores_of(margins: Floats, labels: Flags) -> dict[str, float | None]:
    """A margin of 0 or more says yes, and its size is the confidence."""
    said, count = margins >= 0, len(labels)
    right, hits = said == labels, int(np.sum(said & labels))
    accuracy = float(right.mean())
    # Equally confident answers each count as their mean, or the order of the file would matter.
    _, tie, sizes = np.unique(-np.abs(margins), return_inverse=True, return_counts=True)
    ranked = np.repeat(np.bincount(tie, right) / sizes, sizes)
    return {
        "accuracy": accuracy,
        "error": math.sqrt(accuracy * (1 - accuracy) / count),
        "precision": _share(hits, said.sum()),
        "recall": _share(hits, labels.sum()),
        "f1": _share(2 * hits, said.sum() + labels.sum()),
        "cws": float(np.mean(np.cumsum(ranked) / np.arange(1, count + 1))),
    }


def result_of(file: str, pairs: Sequence[Pair], margins: Mapping[str, Floats]) -> dict[str, Any]:
    """The scores of each system in `margins`, and the classifier's on each task."""
    labels, tasks = labels_of(pairs), np.array([pair.task for pair in pairs], object)
    parts = {task: tasks == task for task in sorted(set(tasks) - {""})}
    return {
        "file": file,
        "pairs": len(pairs),
        "positive": int(labels.sum()),
        "systems": {name: scores_of(values, labels) for name, values in margins.items()},
        "tasks": {task: scores_of(margins[CLASSIFIER][part], labels[part]) for task, part in parts.items()},
    }


def labels_of(pairs: Sequence[Pair]) -> Flags:
    return np.array([pair.label for pair in pairs], bool)


def result_tables(result: Mapping[str, Any], title: str = "Sentence pairs") -> list[Table]:
    def rows(scores: Mapping[str, Mapping[str, float | None]]) -> list[list[str]]:
        return [[name, *(_percent(own[key]) for key in HEADINGS)] for name, own in scores.items()]

    name, caption = Path(result["file"]).name, f"{result['pairs']:,} pairs, {result['positive']:,} positive. {LEGEND}"
    whole = Table(f"{title}: {name}", ["", *HEADINGS.values()], rows(result["systems"]), caption)
    tasks = Table(f"{title} by task: {name}", ["task", *HEADINGS.values()], rows(result["tasks"]), detail=True)
    return [whole, tasks] if result["tasks"] else [whole]


def _share(part: int, whole: np.integer[Any]) -> float | None:
    return part / int(whole) if whole else None


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}"
