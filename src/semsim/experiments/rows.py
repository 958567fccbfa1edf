"""One variant's figures, over its repeated runs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

import attrs

Results = Mapping[str, Any]
"""The content of a run's results.json."""

TEST_SIZES = ("questions", "pairs")


class Score(NamedTuple):
    mean: float
    deviation: float | None
    """The sample standard deviation, if there are several runs."""


@attrs.frozen
class Row:
    name: str
    runs: Sequence[Results]
    failures: Sequence[str] = ()
    group: str = ""
    folders: Sequence[str] = ()

    @property
    def scores(self) -> dict[str, Score]:
        values = _gathered(run["headline"].items() for run in self.runs)
        return {label: Score(fmean(all_), stdev(all_) if len(all_) > 1 else None) for label, all_ in values.items()}

    @property
    def coverage(self) -> dict[str, float]:
        """The share of each test's questions or pairs that had vectors."""
        return _means(
            [(name, test["seen"] / size) for name, test in _tests(run) if "seen" in test and (size := _size(test))]
            for run in self.runs
        )

    @property
    def sections(self) -> dict[tuple[str, int, str], float]:
        """Accuracy by (test, place, section's name)."""
        return _means(
            [
                ((name, at, section["name"]), section["accuracy"])
                for name, test in _tests(run)
                for at, section in enumerate(test.get("sections", ()))
                if section.get("accuracy") is not None
            ]
            for run in self.runs
        )

    @property
    def seconds(self) -> float | None:
        """Of training alone, or of the whole run for a job that trains nothing."""
        return _mean(
            run["training"].get("seconds") if "training" in run else run["seconds"]["total"] for run in self.runs
        )

    @property
    def megabytes(self) -> float | None:
        """The most that the process held during the run."""
        return _mean(run.get("megabytes") for run in self.runs)

    @property
    def epochs(self) -> float | None:
        return _mean(run.get("training", {}).get("counted_epochs") for run in self.runs)

    def curve(self, label: str) -> list[tuple[float, float]]:
        curves = (run.get("training", {}).get("curve", ()) for run in self.runs)
        points = ([(at["epochs"], at["scores"][label]) for at in curve if label in at["scores"]] for curve in curves)
        return sorted(_means(points).items())


def records(rows: Sequence[Row]) -> list[dict[str, Any]]:
    """The rows as plain data, all with the same keys."""
    labels, tests = union(row.scores for row in rows), union(row.coverage for row in rows)

    def record(row: Row) -> Iterator[tuple[str, Any]]:
        yield from {"group": row.group, "variant": row.name, "runs": len(row.runs)}.items()
        scores, coverage = row.scores, row.coverage
        for label in labels:
            yield from zip((label, f"{label} sd"), scores.get(label, (None, None)), strict=True)
        yield from ((f"{test} seen", coverage.get(test)) for test in tests)
        yield from {"epochs": row.epochs, "seconds": row.seconds, "megabytes": row.megabytes}.items()
        yield "failures", " ".join(dict.fromkeys(row.failures))
        yield "folders", " ".join(row.folders)

    return [dict(record(row)) for row in rows]


def union(keys: Iterable[Iterable[Any]]) -> list[Any]:
    return list(dict.fromkeys(key for some in keys for key in some))


def _tests(run: Results) -> Iterator[tuple[str, Results]]:
    """Evaluators' results are lists under their names."""
    for name, tests in run.items():
        for number, test in enumerate(tests if isinstance(tests, list) else (), 1):
            if isinstance(test, Mapping):
                yield name if number == 1 else f"{name} {number}", test


def _size(test: Results) -> int:
    return next((test[key] for key in TEST_SIZES if key in test), 0)


def _gathered(runs: Iterable[Iterable[tuple[Any, float]]]) -> dict[Any, list[float]]:
    values: dict[Any, list[float]] = {}
    for run in runs:
        for key, value in run:
            values.setdefault(key, []).append(value)
    return values


def _means(runs: Iterable[Iterable[tuple[Any, float]]]) -> dict[Any, float]:
    return {key: fmean(values) for key, values in _gathered(runs).items()}


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
