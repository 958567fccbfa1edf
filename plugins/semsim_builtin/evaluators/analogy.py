"""The analogy test: a is to b as c is to what?"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal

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
from semsim_builtin.evaluators.statistics import paired_share_interval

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
        answers = _Answers(
            solve(seen, lexicon, model, METHODS[self.method]),
            np.repeat(np.arange(len(names)), sizes)[is_seen],
            np.unique(seen[:, ::2] * len(lexicon.words) + seen[:, 1::2], return_inverse=True)[1].reshape(-1, 2),
        )
        scores = {kind: answers.of([at for at in range(len(names)) if kinds[at] == kind]).score() for kind in KINDS}
        scores = {"total": answers.score(), **scores, "section_mean": answers.score(by_section=True)}
        sections = []
        for at, name in enumerate(names):
            own = answers.of([at])
            accuracy, interval = own.score()
            counts = {"correct": int(own.right.sum()), "seen": len(own.right), "questions": sizes[at]}
            sections.append({"name": name, "kind": kinds[at], "accuracy": accuracy, "interval": interval, **counts})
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
        caption = f"{result['method'].replace('cosa', 'CosA').replace('cosm', 'CosM')}. {describe_conditions(result)}"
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


@attrs.frozen(eq=False)
class _Answers:
    """For each question seen: whether it was right, its section, and the ids of its two word pairs."""

    right: NDArray[np.bool_]
    sections: NDArray[np.intp]
    pairs: NDArray[np.intp]

    def of(self, sections: list[int]) -> "_Answers":
        chosen = np.isin(self.sections, sections)
        return _Answers(self.right[chosen], self.sections[chosen], self.pairs[chosen])

    def score(self, *, by_section: bool = False) -> tuple[float | None, list[float] | None]:
        """The accuracy and its interval, with the same weight for every question or for every section."""
        if not len(self.right):
            return None, None
        _, section_of, sizes = np.unique(self.sections, return_inverse=True, return_counts=True)
        accuracies = np.bincount(section_of, self.right) / sizes
        accuracy = float(accuracies.mean() if by_section else self.right.mean())
        weights = 1 / (len(sizes) * sizes[section_of]) if by_section else 1 / len(self.right)
        return accuracy, paired_share_interval(accuracy, weights * (self.right - accuracies[section_of]), self.pairs)
