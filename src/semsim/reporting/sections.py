"""The parts of a report, as data. The terminal and report.html each draw them in their own way."""

from collections.abc import Mapping, Sequence

import attrs


@attrs.frozen
class Table:
    """Cells are plain text, already formatted. They are never read as markup."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    text_columns: int = 1
    """How many leading columns hold text; the others hold figures and align to the right."""
    detail: bool = False
    """Too long for the end of a run in the terminal."""


@attrs.frozen
class LineChart:
    title: str
    x_label: str
    y_label: str
    lines: Mapping[str, Sequence[tuple[float, float]]]


Section = Table | LineChart
