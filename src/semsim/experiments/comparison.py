"""Sets variants side by side: in a table, in charts and as CSV."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from semsim.experiments.rows import Row, Score, union
from semsim.reporting.sections import Bar, BarChart, HeatMap, LineChart, ScatterChart, Section, Table
from semsim.storage import atomic_write

MISSING = "–"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def comparison_sections(rows: Sequence[Row]) -> list[Section]:
    sections: list[Section] = []
    for group in union([row.group] for row in rows):
        members = [row for row in rows if row.group == group]
        sections += [comparison_table(group or "Comparison", members), *_charts(members, f"{group}: " if group else "")]
    failures = [
        [": ".join(filter(None, [row.group, row.name])), failure]
        for row in rows
        for failure in dict.fromkeys(row.failures)
    ]
    return [*sections, Table("Failed runs", ["variant", "cause"], failures, text_columns=2)] if failures else sections


def comparison_table(title: str, rows: Sequence[Row]) -> Table:
    columns = {label: _score_cells(rows, label) for label in union(row.scores for row in rows)}
    for test in union(row.coverage for row in rows):
        columns[f"{test} seen"] = [_cell(row.coverage.get(test), ".1%") for row in rows]
    if any(row.epochs for row in rows):
        columns["epochs"] = [_cell(row.epochs, "g") for row in rows]
    columns["seconds"] = [_cell(row.seconds, ",.1f") for row in rows]
    if any(len(row.runs) != 1 or row.failures for row in rows):
        columns["runs"] = [f"{len(row.runs)}{f', {len(row.failures)} failed' * bool(row.failures)}" for row in rows]
    caption = "Mean ± standard deviation over the runs." if any(len(row.runs) > 1 for row in rows) else ""
    cells = list(zip((row.name for row in rows), *columns.values(), strict=True))
    return Table(title, ["variant", *columns], cells, caption)


def write_csv(path: Path, records: Sequence[Mapping[str, Any]]) -> None:
    """With a byte order mark, without which Excel misreads UTF-8."""
    with atomic_write(path) as temporary, temporary.open("w", encoding="utf-8-sig", newline="") as file:
        lines = [list(records[0]), *(list(record.values()) for record in records)]
        csv.writer(file).writerows(map(_csv_cell, line) for line in lines)


def _charts(rows: Sequence[Row], prefix: str) -> Iterator[Section]:
    """Of the first score, which is the main one."""
    for label in union(row.scores for row in rows)[:1]:
        scored = [(row, row.scores[label]) for row in rows if label in row.scores]
        texts = _score_cells([row for row, _ in scored], label)
        bars = [
            Bar(row.name, score.mean, text, _whisker(score)) for (row, score), text in zip(scored, texts, strict=True)
        ]
        yield BarChart(f"{prefix}{label}", sorted(bars, key=lambda bar: -bar.value))
        if lines := {row.name: curve for row in rows if (curve := row.curve(label))}:
            yield LineChart(f"{prefix}learning curves", "counted epochs", label, lines)
        points = {row.name: (row.seconds, score.mean) for row, score in scored if row.seconds is not None}
        yield ScatterChart(f"{prefix}{label} against time", "seconds", label, points)
    accuracies = {row.name: row.sections for row in rows if row.runs}
    sections = sorted(union(accuracies.values()))
    for test in union([section[0]] for section in sections):
        own = [section for section in sections if section[0] == test]
        cells = {name: list(map(accuracy.get, own)) for name, accuracy in accuracies.items()}
        caption = "The strongest shade is the best in its column."
        yield HeatMap(f"{prefix}{test} by section", [name for *_, name in own], cells, caption)


def _whisker(score: Score) -> tuple[float, float] | None:
    return None if score.deviation is None else (score.mean - score.deviation, score.mean + score.deviation)


def _score_cells(rows: Sequence[Row], label: str) -> list[str]:
    scores = [row.scores.get(label) for row in rows]
    means = [score.mean for score in scores if score]
    is_count = max(map(abs, means)) > 1 and all(mean.is_integer() for mean in means)
    spec = ",.0f" if is_count else ",.3f"
    return [
        " ± ".join(format(figure, spec) for figure in score if figure is not None) if score else MISSING
        for score in scores
    ]


def _cell(value: float | None, spec: str) -> str:
    return MISSING if value is None else format(value, spec)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.8g}"
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS) else value
