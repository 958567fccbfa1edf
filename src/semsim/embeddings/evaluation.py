"""Scores a model with several evaluators."""

from collections.abc import Sequence
from typing import Any

from semsim.context import Context
from semsim.job import Outcome
from semsim.model import Model
from semsim.options import walk
from semsim.protocols import Evaluator
from semsim.recipes.building import build
from semsim.registry import Registry
from semsim.sources import Source


def build_evaluators(tests: Sequence[Any], registry: Registry) -> list[Evaluator]:
    """Evaluators from their recipe form, with their test sets read."""
    evaluators: list[Evaluator] = [build(Evaluator, test, registry) for test in tests]
    for evaluator in evaluators:
        evaluator.prepare()
    return evaluators


def evaluate(model: Model, evaluators: Sequence[Evaluator], context: Context) -> Outcome:
    """The results hold a list under each evaluator's name."""
    outcome = Outcome(model, {})
    for evaluator in evaluators:
        result = evaluator.evaluate(model)
        outcome.results.setdefault(context.registry.name_of(evaluator), []).append(result)
        for label, score in evaluator.headline(result).items():
            outcome.headline[f"{label} ({len(outcome.headline) + 1})" if label in outcome.headline else label] = score
        outcome.sections += evaluator.sections(result)
    return outcome


def without_demo_tests(evaluators: Sequence[Evaluator]) -> list[Evaluator]:
    return [
        evaluator
        for evaluator in evaluators
        if not any(isinstance(part, Source) and part.is_demo for part in walk(evaluator))
    ]
