"""Scores as the cells of a table. A score is None when nothing was seen."""

from collections.abc import Callable, Sequence

NOTHING = "–"


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{100 * share:.1f}%"


def decimal(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.3f}"


def span(interval: Sequence[float] | None, spell: Callable[[float], str]) -> str:
    return NOTHING if interval is None else " to ".join(map(spell, interval))


def coverage(seen: int, total: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{seen:,} of {total:,}" + (f" ({100 * seen // total}%)" if total else "")
