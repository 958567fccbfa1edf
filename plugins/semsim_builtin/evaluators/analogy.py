"""The analogy test: a is to b as c is to what?"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import compress
from typing import Any, Literal, Self

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.errors import SemsimError
from semsim.model import Model
from semsim.options import option
from semsim.reporting.sections import Section, Table
from semsim_builtin.evaluators.figures import coverage, percent, span
from semsim_builtin.evaluators.lookup import UNSEEN, WordTest, describe_conditions, file_name
from semsim_builtin.evaluators.questions import Questions, read_questions
from semsim_builtin.evaluators.solving import METHODS, solve
from semsim_builtin.evaluators.statistics import paired_variance, share_interval

SYNTACTIC_PREFIX = "gram"
KINDS = ("semantic", "syntactic")
COLUMNS = ("accuracy", "95% interval", "questions seen")


@attrs.define(slots=False)
class Analogy(WordTest):
    """Accuracy on analogy questions, by section and in total."""

    method: Literal["3cosadd", "3cosmul"] = option("3cosadd", "how candidates are scored")
    semantic_sections: int | None = option(
        None, "how many of the first sections are semantic; by default, all but those named gram…", at_least=0
    )

    @cached_property
    def questions(self) -> Questions:
        return read_questions(self.open())

    def prepare(self) -> None:
        self._kinds()

    def evaluate(self, model: Model) -> dict[str, Any]:
        names, sizes, kinds = self.questions.section_names, self.questions.section_sizes, self._kinds()
        lexicon = self.look_up(model, self.questions.words)
        ids = lexicon.encode(self.questions.words).reshape(-1, 4)
        is_seen = (ids != UNSEEN).all(axis=1)
        seen = ids[is_seen]
        right = solve(seen, lexicon, model, METHODS[self.method])
        pairs = np.unique(seen[:, ::2] * len(lexicon.words) + seen[:, 1::2], return_inverse=True)[1].reshape(-1, 2)
        starts = np.searchsorted(np.flatnonzero(is_seen), np.cumsum(sizes)[:-1])
        tallies = list(map(_Tally.of, np.split(right, starts), np.split(pairs, starts)))
        scores = {
            "total": _score(tallies),
            **{kind: _score(compress(tallies, (own == kind for own in kinds))) for kind in KINDS},
            "section_mean": _score(tallies, by_section=True),
        }
        sections = []
        for name, kind, size, tally in zip(names, kinds, sizes, tallies, strict=True):
            accuracy, interval = _score([tally])
            counts = {"correct": tally.correct, "seen": tally.seen, "questions": size}
            sections.append({"name": name, "kind": kind, "accuracy": accuracy, "interval": interval, **counts})
        return {
            "file": self.path.name,
            **{key: accuracy for key, (accuracy, _) in scores.items()},
            "seen": len(seen),
            "questions": len(ids),
            "intervals": {key: interval for key, (_, interval) in scores.items()},
            "method": self.method,
            **self.conditions(lexicon),
            "header_lines": self.questions.header_lines,
            "sections": sections,
        }

    def headline(self, result: Mapping[str, Any]) -> dict[str, float]:
        labels = {"total": "analogy", "semantic": "semantic", "syntactic": "syntactic", "section_mean": "section mean"}
        return {label: result[key] for key, label in labels.items() if result[key] is not None}

    def sections(self, result: Mapping[str, Any]) -> list[Section]:
        def row(label: str, accuracy: float | None, interval: list[float] | None, parts: list[Any]) -> list[str]:
            seen = coverage(sum(part["seen"] for part in parts), sum(part["questions"] for part in parts))
            return [label, percent(accuracy), span(interval, percent), seen]

        parts, intervals = result["sections"], result["intervals"]
        groups = {kind: [part for part in parts if part["kind"] == kind] for kind in KINDS} | {"total": parts}
        summary = [row(key, result[key], intervals[key], group) for key, group in groups.items() if group]
        scored = f"mean of {sum(part['seen'] > 0 for part in parts)} of {len(parts)} sections"
        summary.append([scored, percent(result["section_mean"]), span(intervals["section_mean"], percent), ""])
        details = [row(part["name"], part["accuracy"], part["interval"], [part]) for part in parts]
        caption = f"Method: {result['method']}. {describe_conditions(result)}"
        return [
            Table(f"Analogies by section: {file_name(result)}", ["section", *COLUMNS], details, detail=True),
            Table(f"Analogies: {file_name(result)}", ["", *COLUMNS], summary, caption),
        ]

    def _kinds(self) -> list[str | None]:
        """Whether each section is semantic or syntactic, or None if nothing tells."""
        names = self.questions.section_names
        if self.semantic_sections is None:
            is_syntactic = [name.lower().startswith(SYNTACTIC_PREFIX) for name in names]
            return [KINDS[syntactic] if any(is_syntactic) else None for syntactic in is_syntactic]
        if self.semantic_sections > len(names):
            raise SemsimError(f"{self.path.name} has {len(names)} sections, so not {self.semantic_sections} semantic")
        return [KINDS[at >= self.semantic_sections] for at in range(len(names))]


@attrs.frozen
class _Tally:
    """The answers in one section."""

    correct: int
    seen: int
    word_pairs: int
    variance: float

    @classmethod
    def of(cls, right: NDArray[np.bool_], pairs: NDArray[np.intp]) -> Self:
        variance = paired_variance(right, pairs) if len(right) else 0.0
        return cls(int(right.sum()), len(right), len(np.unique(pairs)), variance)


def _score(tallies: Iterable[_Tally], *, by_section: bool = False) -> tuple[float | None, list[float] | None]:
    """The accuracy and its interval, with the same weight for every question or for every section."""
    if not (scored := [attrs.astuple(tally) for tally in tallies if tally.seen]):
        return None, None
    correct, seen, word_pairs, variances = np.array(scored).T
    accuracy = float(np.mean(correct / seen) if by_section else correct.sum() / seen.sum())
    variance = variances.mean() / len(seen) if by_section else variances @ (seen / seen.sum()) ** 2
    # How many independent questions the set is worth. With no variance to tell, as many as share no pair.
    worth = accuracy * (1 - accuracy) / variance if variance > 0 else word_pairs.sum() / 2
    return accuracy, share_interval(accuracy, float(min(worth, seen.sum())))
