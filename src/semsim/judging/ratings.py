"""Judges' scores, gathered from any number of files."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from semsim.errors import SemsimError
from semsim.judging.statistics import Scores

MOST_JUDGES = 200
UNNAMED_SCALE = "scores"

ByJudge = dict[str, dict[str, float]]
"""For each judge, the score of each item."""


@attrs.define
class Scale:
    first: ByJudge = attrs.field(factory=dict)
    repeat: ByJudge = attrs.field(factory=dict)

    @property
    def items(self) -> list[str]:
        return list(dict.fromkeys(item for scores in self.first.values() for item in scores))

    def scores(self, items: Sequence[str], *, repeat: bool = False) -> Scores:
        """`items` by the judges of the first round."""
        given = [(self.repeat if repeat else self.first).get(judge, {}) for judge in self.first]
        by_judge = [[scores.get(item, np.nan) for item in items] for scores in given]
        return np.array(by_judge, float).reshape(len(given), len(items)).T


@attrs.define
class Ratings:
    scales: dict[str, Scale] = attrs.field(factory=dict)
    has_pairs: bool = True
    """Every item is a word pair, under its `pair_key`."""
    sources: dict[str, str] = attrs.field(factory=dict)
    """Where each pair of a judged list came from."""
    contexts: dict[str, dict[str, list[str]]] = attrs.field(factory=dict)
    """For each pair, the contexts that judges kept, by question."""
    precision: dict[str, list[dict[str, Any]]] = attrs.field(factory=dict)
    """For each judge of paraphrases, the figures of each domain."""
    notes: list[str] = attrs.field(factory=list)
    """What was left out."""
    _names: dict[str, str] = attrs.field(factory=dict)

    def add(self, scale: str, judge: str, repeat: bool, scores: Mapping[str, float], origin: str) -> None:
        if not scores:
            return
        if not all(isinstance(score, int | float) for score in scores.values()):
            raise SemsimError(f"{origin} is damaged: a score is not a number")
        judge = self._names.setdefault(judge.casefold(), judge)
        if len(self._names) > MOST_JUDGES:
            raise SemsimError(f"{origin}: there are over {MOST_JUDGES} judges. Is each judge a column, not a row?")
        rounds = self.scales.setdefault(scale, Scale())
        known = (rounds.repeat if repeat else rounds.first).setdefault(judge, {})
        if twice := next((item for item in scores if item in known), None):
            item = " ".join(twice.split()[:6])
            raise SemsimError(f"{origin}: {judge} scores {item!r} a second time. Each judge needs a name of their own.")
        known.update(scores)
