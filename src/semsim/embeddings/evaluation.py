"""Scores a model with several evaluators."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from semsim.context import Context
from semsim.errors import OptionError, unknown_name
from semsim.job import Outcome
from semsim.loading import load
from semsim.model import Model
from semsim.options import options_of, walk
from semsim.protocols import Evaluator
from semsim.recipes.building import build
from semsim.registry import Registry, installed
from semsim.sources import Source

ALWAYS_LISTED = ("analogy", "similarity")


def score(model: Model | str | os.PathLike[str], *, registry: Registry | None = None, **tests: Any) -> dict[str, Any]:
    """What `semsim eval --json` prints: `score(model, analogy="questions.txt", limit=30_000)`.

    A keyword that names an evaluator takes a path, a dict of its options, or a list of these.
    Any other keyword is an option for each of those tests that has it.
    """
    return run_tests(model, tests, registry or installed()).results


def run_tests(model: Model | str | os.PathLike[str], tests: Mapping[str, Any], registry: Registry) -> Outcome:
    """`score`, with the tables too."""
    evaluators = _build_evaluators(tests, registry)
    for evaluator in evaluators:
        evaluator.prepare()
    loaded = model if isinstance(model, Model) else load(Path(model), registry=registry)
    outcome = evaluate(loaded, evaluators, Context(registry))
    outcome.results = {name: [] for name in ALWAYS_LISTED} | outcome.results
    return outcome


def evaluate(model: Model, evaluators: Sequence[Evaluator], context: Context) -> Outcome:
    """The results hold a list under each evaluator's name."""
    outcome = Outcome(model, {})
    names = [context.registry.name_of(evaluator) for evaluator in evaluators]
    for evaluator, name, suffix in zip(evaluators, names, _label_suffixes(evaluators, names), strict=True):
        result = evaluator.evaluate(model)
        outcome.results.setdefault(name, []).append(result)
        for label, value in evaluator.headline(result).items():
            label += suffix
            outcome.headline[f"{label} ({name})" if label in outcome.headline else label] = value
        outcome.sections += evaluator.sections(result)
    return outcome


def without_demo_tests(evaluators: Sequence[Evaluator]) -> list[Evaluator]:
    return [evaluator for evaluator in evaluators if not any(source.is_demo for source in sources_of(evaluator))]


def _build_evaluators(tests: Mapping[str, Any], registry: Registry) -> list[Evaluator]:
    names = registry.names("evaluator")
    shared = {key: value for key, value in tests.items() if key not in names and value is not None}
    evaluators: list[Evaluator] = []
    known: set[str] = set()
    for name in filter(names.__contains__, tests):
        given = tests[name] if isinstance(tests[name], list | tuple) else [tests[name]]
        for test in filter(lambda test: test is not None, given):
            fields = [field.name for field in options_of(registry.find("evaluator", name))]
            own = test if isinstance(test, Mapping) else dict(zip(fields, [test], strict=False))
            options = {key: shared[key] for key in fields if key in shared}
            evaluators.append(build(Evaluator, {name: {**options, **own}}, registry))
            known.update(fields)
    if unused := next((key for key in shared if key not in known), None):
        raise OptionError(f"for the tests given, {unknown_name('option', unused, [*known, *names])}")
    if not evaluators:
        raise OptionError(f"name a test set, for one of: {', '.join(names)}")
    return evaluators


def _label_suffixes(evaluators: Sequence[Evaluator], names: Sequence[str]) -> list[str]:
    """What tells tests of one kind apart in a headline. It never depends on scores, so runs can be compared."""
    files = [", ".join(Path(source.name).name for source in sources_of(evaluator)) for evaluator in evaluators]
    alike = Counter(zip(names, files, strict=True))
    return [
        "" if names.count(name) == 1 else f" ({file if alike[name, file] == 1 else names[: at + 1].count(name)})"
        for at, (name, file) in enumerate(zip(names, files, strict=True))
    ]


def sources_of(evaluator: Evaluator) -> list[Source]:
    return [part for part in walk(evaluator) if isinstance(part, Source)]
