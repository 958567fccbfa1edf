"""The arithmetic of one step, between a block's hidden vectors H and some output rows R.

`rows` holds the addresses of R. A matrix over R and H has SLOTS numbers for each row, of which the first BLOCK are
in use. The vectors of H lie `stride` apart.
"""

from math import factorial

from semsim.simd import LANES, Code, Memory, Register, Value, simd

BLOCK = 6
"""Hidden vectors trained together. Twice as many registers, and three more, fit in the 16 of AVX2."""
SLOTS = 8
LARGEST_SCORE = 16


@simd
def score_pair(code: Code, hidden: Memory, stride: Value, dim: Value, rows: Memory, scores: Memory) -> None:
    """scores = R Hᵀ, for two rows."""
    pair = [rows.row(0), rows.row(1)]
    sums = [[Register(code.zeros(LANES)) for _ in range(BLOCK)] for _ in pair]
    for part in code.parts(dim):
        values = [row[part] for row in pair]
        for i in range(BLOCK):
            state = (hidden + stride * i)[part]
            for value, row_sums in zip(values, sums, strict=True):
                row_sums[i].add(state * value)
    for at, row_sums in enumerate(sums):
        (scores + at * SLOTS).store(code.sums([total.value for total in row_sums], SLOTS))


@simd
def weigh_errors(
    code: Code, scores: Memory, yes: Memory, no: Memory, count: Value, rate: Value, most_labels: Value, totals: Memory
) -> None:
    """Replace each score s by rate × (yes × σ(-s) - no × σ(s)), where `yes` and `no` count its two labels.

    A row with more than `most_labels` takes the step of that many, since their sum would overshoot.
    The loss, yes × -ln σ(s) + no × -ln σ(-s), and the number of labels are added to `totals`.
    """
    loss, labels = Register(totals.load(SLOTS)), Register((totals + SLOTS).load(SLOTS))
    with code.loop(count * SLOTS, SLOTS) as at:
        score, positives, negatives = ((array + at).load(SLOTS) for array in (scores, yes, no))
        both = row_labels = positives + negatives
        for flip in (1, 2, 4):
            row_labels = row_labels + row_labels.pick([lane ^ flip for lane in range(SLOTS)])
        step = rate.splat(SLOTS) * (most_labels.splat(SLOTS) / row_labels).at_most(1)
        size = score.if_negative(score * -1, score)
        odds = _exp_of_minus(size)
        likelier = odds.constant(1) / (odds + 1)
        (scores + at).store((positives - both * score.if_negative(odds * likelier, likelier)) * step)
        loss.add(both * _log_of_one_plus(odds) + size * score.if_negative(positives, negatives))
        labels.add(both)
    totals.store(loss.value)
    (totals + SLOTS).store(labels.value)


@simd
def exchange(code: Code, hidden: Memory, stride: Value, dim: Value, rows: Memory, count: Value, errors: Memory) -> None:
    """H += errorsᵀ R and R += errors H, both from the values before. Meanwhile the next `count` rows are fetched.

    One slice of all of H stays in registers while every row passes by.
    """
    vectors = [hidden + stride * i for i in range(BLOCK)]
    for part in code.parts(dim):
        before = [vector[part] for vector in vectors]
        after = [Register(state) for state in before]
        with code.rows(rows, count) as (at, row):
            (rows.row(at + count) + part.offset).prefetch()
            old = new = row[part]
            for i in range(BLOCK):
                error = (errors + (at * SLOTS + i)).scalar().splat(LANES)
                after[i].add(error * old)
                new = new + error * before[i]
            row[part] = new
        for vector, state in zip(vectors, after, strict=True):
            vector[part] = state.value


@simd
def clear_slots(code: Code, slots: Memory) -> None:
    slots.store(code.zeros(SLOTS))


@simd
def mark_slot(code: Code, slots: Memory, index: Value) -> None:
    """1 at `index`, and 0 elsewhere."""
    slots.store(code.unit(index, SLOTS))


@simd
def add_slots(code: Code, slots: Memory, amounts: Memory) -> None:
    slots.store(slots.load(SLOTS) + amounts.load(SLOTS))


@simd
def count_negative(code: Code, no: Memory, yes: Memory, predictions: Memory, weight: Value) -> None:
    """A negative counts against each of a vector's predictions, except those of the negative itself."""
    others = predictions.load(SLOTS) - yes.load(SLOTS)
    no.store(no.load(SLOTS) + others.if_negative(code.zeros(SLOTS), others) * weight.splat(SLOTS))


def _exp_of_minus(size: Value) -> Value:
    """exp(-x) = exp(-x / 16) ** 16, by Taylor's series. The absolute error is below 1e-6."""
    small = size.at_most(LARGEST_SCORE) * (-1 / 16)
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
