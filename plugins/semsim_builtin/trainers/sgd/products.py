"""The arithmetic of one step, between a block's hidden vectors H and some rows R of a table.

`rows` holds the addresses of R. `weights` is a matrix W with SLOTS numbers for each of R, of which the first
BLOCK are in use, one for each hidden vector.
"""

from math import factorial

from semsim_builtin.trainers.sgd.simd import LANES, Code, Memory, Register, Value, simd

BLOCK = 6
"""Hidden vectors trained together. Twice as many registers, and three more, fit in the 16 of AVX2."""
SLOTS = 8
LARGEST_SCORE = 16


@simd
def score(code: Code, hidden: Memory, dim: Value, rows: Memory, count: Value, scores: Memory) -> None:
    """scores = R Hᵀ, two rows at a time. An odd count reads one more address and writes one more score."""
    with code.loop(count, 2) as at:
        pair = [rows.row(at), rows.row(at + 1)]
        sums = [[Register(code.zeros(LANES)) for _ in range(BLOCK)] for _ in pair]
        for part in code.parts(dim):
            values = [row[part] for row in pair]
            for i in range(BLOCK):
                state = (hidden + _stride(dim) * i)[part]
                for value, row_sums in zip(values, sums, strict=True):
                    row_sums[i].add(state * value)
        for offset, row_sums in enumerate(sums):
            (scores + (at + offset) * SLOTS).store(code.sums([total.value for total in row_sums], SLOTS))


@simd
def weigh_errors(
    code: Code, scores: Memory, yes: Memory, no: Memory, count: Value, rate: Value, totals: Memory
) -> None:
    """Replace each score s by rate × (yes × σ(-s) - no × σ(s)), where `yes` and `no` count its two labels.

    The loss, yes × -ln σ(s) + no × -ln σ(-s), and the number of labels are added to `totals`.
    """
    loss, labels = Register(totals.load(SLOTS)), Register((totals + SLOTS).load(SLOTS))
    with code.loop(count * SLOTS, SLOTS) as at:
        value, positives, negatives = ((array + at).load(SLOTS) for array in (scores, yes, no))
        both = positives + negatives
        size = value.if_negative(value * -1, value)
        odds = _exp_of_minus(size)
        larger = odds.constant(1) / (odds + 1)
        probability = value.if_negative(odds * larger, larger)
        (scores + at).store((positives - both * probability) * rate.splat(SLOTS))
        loss.add(both * _log_of_one_plus(odds) + size * value.if_negative(positives, negatives))
        labels.add(both)
    totals.store(loss.value)
    (totals + SLOTS).store(labels.value)


@simd
def exchange(
    code: Code, hidden: Memory, dim: Value, rows: Memory, count: Value, weights: Memory, upcoming: Memory
) -> None:
    """H += Wᵀ R and R += W H, both from the values before. Meanwhile the `upcoming` rows are fetched."""
    _multiply(code, hidden, dim, dim, rows, count, weights, pull=True, push=True, upcoming=upcoming)


@simd
def pull(code: Code, hidden: Memory, dim: Value, width: Value, rows: Memory, count: Value, weights: Memory) -> None:
    """H += Wᵀ R, over the `width` columns at which `hidden` points."""
    _multiply(code, hidden, dim, width, rows, count, weights, pull=True, push=False)


@simd
def push(code: Code, hidden: Memory, dim: Value, width: Value, rows: Memory, count: Value, weights: Memory) -> None:
    """R += W H, over the `width` columns at which `hidden` points."""
    _multiply(code, hidden, dim, width, rows, count, weights, pull=False, push=True)


@simd
def fetch(code: Code, rows: Memory, index: Value, width: Value) -> None:
    """Start to bring one row into the cache."""
    row = rows.row(index)
    with code.loop(width + 15, 16) as offset:
        (row + offset).prefetch()


def _multiply(
    code: Code,
    hidden: Memory,
    dim: Value,
    width: Value,
    rows: Memory,
    count: Value,
    weights: Memory,
    *,
    pull: bool,
    push: bool,
    upcoming: Memory | None = None,
) -> None:
    """One slice of all of H stays in registers while every row of R passes by."""
    vectors = [hidden + _stride(dim) * i for i in range(BLOCK)]
    for part in code.parts(width):
        before = [vector[part] for vector in vectors]
        after = [Register(state) for state in before]
        with code.loop(count) as at:
            row = rows.row(at)
            old = new = row[part]
            for i in range(BLOCK):
                weight = (weights + (at * SLOTS + i)).scalar().splat(LANES)
                if pull:
                    after[i].add(weight * old)
                new = new + weight * before[i]
            if push:
                row[part] = new
            if upcoming:
                (upcoming.row(at) + part.offset).prefetch()
        if pull:
            for vector, state in zip(vectors, after, strict=True):
                vector[part] = state.value


def _stride(dim: Value) -> Value:
    padded = dim + 15
    return padded - padded % 16


def _exp_of_minus(size: Value) -> Value:
    """exp(-x) = exp(-x / 16) ** 16, by Taylor's series. The absolute error is below 1e-6."""
    small = (size - LARGEST_SCORE).if_negative(size, LARGEST_SCORE) * (-1 / 16)
    result = _polynomial(small, [1 / factorial(power) for power in range(6)])
    for _ in range(4):
        result = result * result
    return result


def _log_of_one_plus(value: Value) -> Value:
    """ln(1 + x) = 2 artanh(x / (2 + x)), for x from 0 to 1."""
    ratio = value / (value + 2)
    return ratio * _polynomial(ratio * ratio, [2 / power for power in (1, 3, 5, 7)])


def _polynomial(x: Value, coefficients: list[float]) -> Value:
    result = x.constant(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        result = result * x + coefficient
    return result
