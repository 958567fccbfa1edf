"""Where the marks of a chart go. The templates draw them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import attrs

from semsim.reporting.sections import BarChart, HeatMap

Point = tuple[float, float]

WIDTH, HEIGHT = 680, 380
LEFT, RIGHT, TOP, BOTTOM = 64, 660, 14, 334
TICKS = 6


@attrs.frozen
class Axis:
    """Runs between round numbers, from pixel `start` to pixel `end`."""

    ticks: Sequence[float]
    start: float
    end: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float) -> Self:
        low, high = min(values, default=0), max(values, default=0)
        if math.isclose(low, high, abs_tol=1e-12):
            margin = max(abs(low) / 10, 0.01)
            low, high = low - margin, high + margin
        least_step = (high - low) / TICKS
        power = 10 ** math.floor(math.log10(least_step))
        step = next(size * power for size in (1, 2, 5, 10, 20) if size * power >= least_step)
        return cls([at * step for at in range(math.floor(low / step), math.ceil(high / step) + 1)], start, end)

    def pixel(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def labels(self) -> list[tuple[float, str]]:
        return [(self.pixel(tick), f"{tick:,.10g}") for tick in self.ticks]


@attrs.frozen
class Plot:
    x: Axis
    y: Axis
    series: Mapping[str, Sequence[Point]]

    @classmethod
    def of_lines(cls, lines: Mapping[str, Iterable[Point]]) -> Self:
        series = {name: [point for point in line if all(map(math.isfinite, point))] for name, line in lines.items()}
        points = [point for line in series.values() for point in line]
        x = Axis.around([x for x, _ in points], LEFT, RIGHT)
        return cls(x, Axis.around([y for _, y in points], BOTTOM, TOP), series)

    @classmethod
    def of_points(cls, points: Mapping[str, Point]) -> Self:
        return cls.of_lines({name: [point] for name, point in points.items()})

    def path(self, name: str) -> str:
        return " ".join(f"{self.x.pixel(x)},{self.y.pixel(y)}" for x, y in self.series[name])


def bar_axis(chart: BarChart) -> Axis:
    """In per cent of the width. It includes zero, so that lengths can be compared."""
    ends = [0, *(end for bar in chart.bars for end in (bar.value, *(bar.spread or ())) if math.isfinite(end))]
    return Axis([min(ends), max(ends) if any(ends) else 1], 0, 100)


def shaded_rows(heat_map: HeatMap) -> dict[str, list[tuple[str, float]]]:
    """Each cell's text, and its shade from 0 to 1."""
    columns = [[value for value in column if value is not None] for column in zip(*heat_map.rows.values(), strict=True)]

    def cell(value: float | None, column: Sequence[float]) -> tuple[str, float]:
        if value is None:
            return "–", 0
        span = max(column) - min(column)
        return f"{value:.1%}", round((value - min(column)) / span, 2) if span else 0

    return {name: list(map(cell, values, columns)) for name, values in heat_map.rows.items()}
