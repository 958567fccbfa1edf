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


@attrs.frozen
class ScatterChart:
    title: str
    x_label: str
    y_label: str
    points: Mapping[str, tuple[float, float]]


@attrs.frozen
class Bar:
    label: str
    value: float
    text: str
    """The value as it is shown."""
    spread: tuple[float, float] | None = None
    """The ends of a whisker."""


@attrs.frozen
class BarChart:
    title: str
    bars: Sequence[Bar]
    caption: str = ""


@attrs.frozen
class HeatMap:
    """A table of shares from 0 to 1, each shaded by its place between the lowest and highest of its column."""

    title: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[float | None]]
    caption: str = ""


@attrs.frozen
class Member:
    text: str
    note: str = ""
    evidence: Sequence[str] = ()
    """Sentences that unfold under the text."""


@attrs.frozen
class Group:
    heading: str
    members: Sequence[Member]
    note: str = ""


@attrs.frozen
class GroupList:
    """A list to search. The page draws only the groups in view, so there may be many thousands."""

    title: str
    groups: Sequence[Group]
    caption: str = ""


Section = Table | LineChart | ScatterChart | BarChart | HeatMap | GroupList
"""The terminal shows tables alone."""
