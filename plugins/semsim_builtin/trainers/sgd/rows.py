"""Moves numbers between one vector and rows that are given by their addresses.

A vector comes with a copy, `before`, so that what training then does to it can be handed back to the rows.
"""

from semsim.alignment import LINE_FLOATS
from semsim.simd import LANES, Code, Memory, Register, Value, simd

TILE, WEIGHTED_TILE = 12, 4
"""Registers' worth of a row that one pass over the rows covers. AVX2 has 16, and weights take their share."""


def stride_of(width: int) -> int:
    """Whole cache lines."""
    return -(-width // LINE_FLOATS) * LINE_FLOATS


@simd
def gather(code: Code, vector: Memory, before: Memory, width: Value, rows: Memory, count: Value, scale: Value) -> None:
    """vector += scale × Σ rows"""
    factor = scale.splat(LANES)
    for tile in code.tiles(width, TILE):
        sums = [Register(vector[part]) for part in tile]
        with code.loop(count) as at:
            row = rows.row(at)
            for part, total in zip(tile, sums, strict=True):
                total.add(factor * row[part])
        for part, total in zip(tile, sums, strict=True):
            vector[part] = before[part] = total.value


@simd
def scatter(code: Code, vector: Memory, before: Memory, width: Value, rows: Memory, count: Value, scale: Value) -> None:
    """rows += scale × (vector - before)"""
    for tile in code.tiles(width, TILE):
        changes = [(vector[part] - before[part]) * scale.splat(LANES) for part in tile]
        with code.loop(count) as at:
            row = rows.row(at)
            for part, change in zip(tile, changes, strict=True):
                row[part] = row[part] + change


@simd
def gather_weighted(
    code: Code, vector: Memory, before: Memory, width: Value, rows: Memory, weights: Memory, count: Value, scale: Value
) -> None:
    """vector = scale × Σ rows ⊙ weights"""
    for tile in code.tiles(width, TILE):
        sums = [Register(code.zeros(LANES)) for _ in tile]
        with code.loop(count) as at:
            row, weight = rows.row(at), weights.row(at)
            for part, total in zip(tile, sums, strict=True):
                total.add(row[part] * weight[part])
        for part, total in zip(tile, sums, strict=True):
            vector[part] = before[part] = total.value * scale.splat(LANES)


@simd
def scatter_weighted(
    code: Code, vector: Memory, before: Memory, width: Value, rows: Memory, weights: Memory, count: Value, scale: Value
) -> None:
    """With g = vector - before: rows += g ⊙ weights, and weights += scale × g ⊙ rows, both from the values before."""
    for tile in code.tiles(width, WEIGHTED_TILE):
        changes = [vector[part] - before[part] for part in tile]
        scaled = [change * scale.splat(LANES) for change in changes]
        with code.loop(count) as at:
            row, weight = rows.row(at), weights.row(at)
            for part, change, small_change in zip(tile, changes, scaled, strict=True):
                old_row, old_weight = row[part], weight[part]
                row[part], weight[part] = old_row + change * old_weight, old_weight + small_change * old_row


@simd
def clear(code: Code, vector: Memory, stride: Value) -> None:
    with code.loop(stride, LINE_FLOATS) as offset:
        (vector + offset).store(code.zeros(LINE_FLOATS))


@simd
def fetch_row(code: Code, rows: Memory, index: Value, width: Value) -> None:
    rows.row(index).prefetch_all(width)
