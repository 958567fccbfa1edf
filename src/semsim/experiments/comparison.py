"""Sets variants side by side: in a table and in charts."""

from collections.abc import Iterator, Sequence

from semsim.experiments.rows import Row, Score, union
from semsim.reporting.sections import Bar, BarChart, HeatMap, LineChart, ScatterChart, Section, Table

MISSING = "–"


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
    notes = []
    for test in union(row.coverage for row in rows):
        shares = [_cell(row.coverage.get(test), ".1%") for row in rows]
        if len(distinct := {share for row, share in zip(rows, shares, strict=True) if row.runs}) == 1:
            notes.append(f"Every variant saw {distinct.pop()} of the {test} test.")
        else:
            columns[f"{test} seen"] = shares
    if any(row.epochs for row in rows):
        columns["epochs"] = [_cell(row.epochs, "g") for row in rows]
    columns["seconds"] = [_cell(row.seconds, ",.1f") for row in rows]
    columns["peak MB"] = [_cell(row.megabytes, ",.0f") for row in rows]
    if any(len(row.runs) != 1 or row.failures for row in rows):
        columns["runs"] = [f"{len(row.runs)}{f', {len(row.failures)} failed' * bool(row.failures)}" for row in rows]
    if any(len(row.runs) > 1 for row in rows):
        notes.insert(0, "Mean ± standard deviation over the runs.")
    cells = list(zip((row.name for row in rows), *columns.values(), strict=True))
    return Table(title, ["variant", *columns], cells, " ".join(notes))


def _charts(rows: Sequence[Row], prefix: str) -> Iterator[Section]:
    """Of the first score, which is the main one."""
    for label in union(row.scores for row in rows)[:1]:
        scored = [(row, row.scores[label]) for row in rows if label in row.scores]
        texts = _score_cells([row for row, _ in scored], label)
        bars = [
            Bar(row.name, score.mean, text, _whisker(score)) for (row, score), text in zip(scored, texts, strict=True)
        ]
        yield BarChart(f"{prefix}Ranking by {label}", sorted(bars, key=lambda bar: -bar.value))
        if lines := {row.name: curve for row in rows if (curve := row.curve(label))}:
            yield LineChart(f"{prefix}Learning curves", "counted epochs", label, lines)
        points = {row.name: (row.seconds, score.mean) for row, score in scored if row.seconds is not None}
        yield ScatterChart(f"{prefix}Score against time", "seconds", label, points)
    accuracies = {row.name: row.sections for row in rows if row.runs}
    sections = sorted(union(accuracies.values()))
    for test in union([section[0]] for section in sections):
        own = [section for section in sections if section[0] == test]
        cells = {name: list(map(accuracy.get, own)) for name, accuracy in accuracies.items()}
        caption = "The strongest shade is the best in its column."
        yield HeatMap(f"{prefix}Sections of the {test} test", [name for *_, name in own], cells, caption)


def _whisker(score: Score) -> tuple[float, float] | None:
    return None if score.deviation is None else (score.mean - score.deviation, score.mean + score.deviation)


def _score_cells(rows: Sequence[Row], label: str) -> list[str]:
    scores = [row.scores.get(label) for row in rows]
    is_count = all(isinstance(run["headline"].get(label, 0), int) for row in rows for run in row.runs)
    decimals = 3 if not is_count else 1 if any(len(row.runs) > 1 for row in rows) else 0
    return [
        " ± ".join(f"{figure:,.{decimals}f}" for figure in score if figure is not None) if score else MISSING
        for score in scores
    ]


def _cell(value: float | None, spec: str) -> str:
    return MISSING if value is None else format(value, spec)
