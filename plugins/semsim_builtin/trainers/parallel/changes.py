"""Changes to a table's rows: how they are found, merged and applied. They travel as one byte a value."""

from collections.abc import Sequence
from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel
from semsim_builtin.trainers.parallel.trainer import Merge

Array = NDArray[Any]

LEVELS = 127
WITHOUT_SIGN = 0x7FFFFFFF


@attrs.frozen(eq=False)
class Changes:
    """Row `rows[i]` moves by `scales[i] * levels[i]`."""

    rows: NDArray[np.int32]
    scales: NDArray[np.float32]
    levels: NDArray[np.int8]

    @classmethod
    def between(cls, before: Array, after: Array, stripe: int = 0, stripes: int = 1) -> Self:
        """Of every `stripes`th row, from `stripe` on, those that differ."""
        rows = np.arange(stripe, len(before), stripes, dtype=np.int32)
        scales, levels = np.empty(len(rows), np.float32), np.empty((len(rows), before.shape[1]), np.int8)
        count = _find(before, after, rows, scales, levels)
        return cls(rows[:count], scales[:count], levels[:count])

    @classmethod
    def merged(cls, parts: Sequence[Self], rule: Merge) -> Self:
        """One change for each row from those of all the workers.

        `agreement` scales a row's sum by Σ|change|² / |Σ change|², if that is below 1. Unrelated changes are then
        added, as if made one after another. Equal changes are averaged: each worker has made the same correction.
        """
        rows, scales, levels = (np.concatenate(column) for column in zip(*map(_columns, parts), strict=True))
        order = np.argsort(rows, kind="stable")
        distinct, firsts = np.unique(rows[order], return_index=True)
        sums = cls(distinct, np.empty(len(distinct), np.float32), np.empty((len(distinct), levels.shape[1]), np.int8))
        agreement = _add_up(scales, levels, order, np.append(firsts, len(order)), sums.scales, sums.levels)
        sums.scales[:] /= np.maximum(agreement, 1) if rule == "agreement" else len(parts)
        return sums

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in _columns(self))

    def add_to(self, table: Array, copy: Array | None = None) -> None:
        """The rows that change are also written to `copy`."""
        _add(*_columns(self), table, table if copy is None else copy)


def _columns(changes: Changes) -> tuple[Array, Array, Array]:
    return changes.rows, changes.scales, changes.levels


@kernel
def _find(before: Array, after: Array, rows: Array, scales: Array, levels: Array) -> int:
    change = np.empty(before.shape[1], np.float32)
    bits = change.view(np.int32)
    count = 0
    for row in rows:
        old, new = before[row], after[row]
        for column in range(len(change)):
            change[column] = new[column] - old[column]
        scales[count] = _quantize(change, bits, levels[count])
        if scales[count] != 0:
            rows[count] = row
            count += 1
    return count


@kernel
def _add_up(scales: Array, levels: Array, order: Array, firsts: Array, sum_scales: Array, sum_levels: Array) -> Array:
    """Returns |Σ change|² / Σ|change|² for each row: 1 if they are unrelated, and their number if they are equal."""
    agreement = np.empty(len(sum_scales), np.float32)
    total = np.empty(levels.shape[1], np.float32)
    bits = total.view(np.int32)
    for group in range(len(agreement)):
        total[:] = 0
        apart, together = np.float32(1e-30), np.float32(0)
        for at in order[firsts[group] : firsts[group + 1]]:
            scale, part = scales[at], levels[at]
            for column in range(len(total)):
                change = scale * np.float32(part[column])
                total[column] += change
                apart += change * change
        for column in range(len(total)):
            together += total[column] * total[column]
        agreement[group] = together / apart
        sum_scales[group] = _quantize(total, bits, sum_levels[group])
    return agreement


@kernel
def _add(rows: Array, scales: Array, levels: Array, table: Array, copy: Array) -> None:
    for at in range(len(rows)):
        scale, change, row, copied = scales[at], levels[at], table[rows[at]], copy[rows[at]]
        for column in range(len(row)):
            row[column] += scale * np.float32(change[column])
        for column in range(len(row)):
            copied[column] = row[column]


@helper
def _quantize(values: Array, bits: Array, levels: Array) -> np.float32:
    """Returns the scale. The largest size is found among the floats' bits: that vectorizes, and keeps a NaN."""
    largest = np.int32(0)
    for column in range(len(bits)):
        largest = max(largest, np.int32(bits[column] & WITHOUT_SIGN))
    size = np.int32(largest).view(np.float32)
    factor = np.float32(LEVELS) / size
    for column in range(len(values)):
        levels[column] = np.int8(np.int32(np.rint(values[column] * factor))) if largest else 0
    return size / np.float32(LEVELS)
