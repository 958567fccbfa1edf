"""How well judges agree with each other and with themselves, as JSON data and as tables."""

import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from semsim.errors import SemsimError
from semsim.judging.pair_lists import key_pair
from semsim.judging.ratings import UNNAMED_SCALE, Ratings, Scale
from semsim.judging.statistics import Comparison, compare, compare_all, fleiss_kappa, mean_of_defined
from semsim.reporting.sections import Table
from semsim.workbooks import Cell, write_table

PAIRWISE = {"pearson": "Pearson", "cohen": "Cohen", "pooled": "pooled"}
MEASURES = {**PAIRWISE, "fleiss": "Fleiss"}
JUDGES_ACROSS = 10


def measure(ratings: Ratings, *, rounded: bool = False) -> dict[str, Any]:
    """The four measures of the first scale stand at the top level. One that is not defined is None.

    With `rounded`, the kappas count a score of 7.5 as 8, not as a category of its own.
    """
    scales = {name: _measure_scale(scale, rounded) for name, scale in ratings.scales.items()}
    if not ratings.precision and not any(scale["pairs"] or scale["self"] for scale in scales.values()):
        judges = dict.fromkeys(judge for scale in scales.values() for judge in scale["judges"])
        raise SemsimError(
            f"agreement needs two judges of the same items, or a repeat round. Found: {', '.join(judges)}"
        )
    headline = next(iter(scales.values()))
    precision = {
        judge: [{key: row[key] for key in ("domain", "n", "judged", "pv", "ps")} for row in rows]
        for judge, rows in ratings.precision.items()
    }
    return {**{name: headline[name] for name in MEASURES}, "scales": scales, "precision": precision}


def tables(result: Mapping[str, Any]) -> Iterator[Table]:
    scales = result["scales"]
    if any(scale["pairs"] for scale in scales.values()):
        rows = [
            [name, str(len(scale["judges"])), f"{scale['items']:,}", *(decimal(scale[key]) for key in MEASURES)]
            for name, scale in scales.items()
        ]
        caption = "Pearson's r, Cohen's kappa and the pooled kappa are means over pairs of judges."
        if single := max(scale["single"] for scale in scales.values()):
            caption += f" Left out, with only one judge's score: {single:,}."
        yield Table("Agreement", ["scale", "judges", "items", *MEASURES.values()], rows, caption)
    for name, scale in scales.items():
        if scale["pairs"]:
            yield from _judge_by_judge(name, scale)
        if scale["self"]:
            rows = [
                [row["judge"], f"{row['items']:,}", *(decimal(row[key]) for key in PAIRWISE)] for row in scale["self"]
            ]
            rows.append(["mean", "", *(decimal(scale["self_mean"][key]) for key in PAIRWISE)])
            yield Table(f"Self-agreement: {name}", ["judge", "items", *PAIRWISE.values()], rows)
    for judge, domains in result["precision"].items():
        rows = [
            [row["domain"], f"{row['n']:,}", f"{row['judged']:,}", _percent(row["pv"]), _percent(row["ps"])]
            for row in domains
            if row["judged"]
        ]
        caption = f"{len(domains) - len(rows)} more domains have no finished link." * (len(rows) < len(domains))
        yield Table(f"Precision: {judge}", ["domain", "N", "judged", "PV", "PS"], rows, caption)


def write_sheet(path: Path, ratings: Ratings) -> None:
    """A row for each item, and a column for each judge, scale and round. `gather` reads it back."""
    columns = {
        judge + f" {name}" * (name != UNNAMED_SCALE) + ending: scores
        for name, scale in ratings.scales.items()
        for ending, by_judge in (("", scale.first), (" repeat", scale.repeat))
        for judge, scores in by_judge.items()
    }
    rows: list[list[Cell]] = [[*(("word1", "word2") if ratings.has_pairs else ("item",)), *columns]]
    for item in dict.fromkeys(item for scores in columns.values() for item in scores):
        label = key_pair(item) if ratings.has_pairs else (item.replace("\t", " | "),)
        rows.append([*label, *(scores.get(item) for scores in columns.values())])
    write_table(path, rows)


def decimal(value: float | None) -> str:
    return "–" if value is None or math.isnan(value) else f"{value:.2f}"


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def _measure_scale(scale: Scale, rounded: bool) -> dict[str, Any]:
    judges, items = list(scale.first), scale.items
    first, repeat = scale.scores(items), scale.scores(items, repeat=True)
    pairs = compare_all(first, rounded)
    own = {judge: compare(first[:, at], repeat[:, at], rounded) for at, judge in enumerate(judges)}
    own = {judge: comparison for judge, comparison in own.items() if comparison.items}
    given = (~np.isnan(first)).sum(axis=1)
    return {
        **_means(pairs.values()),
        "fleiss": _defined(fleiss_kappa(first, rounded)),
        "judges": judges,
        "items": int((given >= 2).sum()),
        "single": int((given == 1).sum()),
        "is_binary": bool(np.isin(first[~np.isnan(first)], (0, 1)).all()),
        "pairs": [{"judges": [judges[a], judges[b]], **_plain(comparison)} for (a, b), comparison in pairs.items()],
        "self": [{"judge": judge, **_plain(comparison)} for judge, comparison in own.items()],
        "self_mean": _means(own.values()),
    }


def _means(comparisons: Iterable[Comparison]) -> dict[str, float | None]:
    listed = list(comparisons)
    return {name: _defined(mean_of_defined(getattr(each, name) for each in listed)) for name in PAIRWISE}


def _plain(comparison: Comparison) -> dict[str, float | None]:
    return {name: _defined(value) for name, value in comparison._asdict().items()}


def _defined(value: float) -> float | None:
    return None if math.isnan(value) else value


def _judge_by_judge(name: str, scale: Mapping[str, Any]) -> Iterator[Table]:
    """Right and wrong are compared by kappa, and grades by correlation."""
    key, label = ("pooled", "pooled kappa") if scale["is_binary"] else ("pearson", "Pearson's r")
    judges = scale["judges"]
    cells = {frozenset(pair["judges"]): pair[key] for pair in scale["pairs"]}
    cells |= {frozenset([row["judge"]]): row[key] for row in scale["self"]}
    undefined = sum(any(pair[each] is None for each in PAIRWISE) for pair in scale["pairs"])
    caption = "The diagonal compares a judge's two rounds. " * bool(scale["self"])
    caption += f"The means leave out what is not defined for {undefined} pairs of judges." * bool(undefined)
    for start in range(0, len(judges), JUDGES_ACROSS):
        shown = judges[start : start + JUDGES_ACROSS]
        is_last = start + JUDGES_ACROSS >= len(judges)
        rows = []
        for number, judge in enumerate(judges, 1):
            with_others = [cells.get(frozenset([judge, other])) for other in judges if other != judge]
            mean = [decimal(mean_of_defined(value for value in with_others if value is not None))] * is_last
            rows.append([str(number), judge, *(decimal(cells.get(frozenset([judge, b]))) for b in shown), *mean])
        columns = ["", "judge", *(str(start + at + 1) for at in range(len(shown))), *["mean"] * is_last]
        yield Table(
            f"Judge by judge: {name}, {label}" + ", continued" * (start > 0), columns, rows, caption * is_last, 2
        )
