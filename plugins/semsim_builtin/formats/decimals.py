"""Compiled conversions between float32 and decimal text, which is nearly all the time that a text file takes."""

import math

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel
from semsim.queries.precision import Matrix

Bytes = NDArray[np.uint8]

TAB, LINE_FEED, RETURN, SPACE, PLUS, MINUS, POINT, ZERO, LETTER_E = b"\t\n\r +-.0e"
LOWER_CASE = 0x20
POWERS = np.array([float(10**power) for power in range(80)])
WHOLE_POWERS = np.array([10**power for power in range(19)])
LOG10_OF_2 = math.log10(2)
FULL_MANTISSA = 10**17
MOST_DIGITS = 9
"""Enough to tell any two float32 values apart."""
LONGEST_NUMBER = len("-0.000123456789 ")


@helper
def _scaled(value: float, power: int) -> float:
    """Powers of ten up to 1e22 are exact and their reciprocals are not, so divide."""
    return value * POWERS[power] if power >= 0 else value / POWERS[-power]


@helper
def _is_blank(byte: int) -> bool:
    return byte in (SPACE, TAB, RETURN)


@helper
def _read_digits(text: Bytes, at: int, number: int) -> tuple[int, int, int]:
    """Append digits to `number`. Returns where they end, the number, and how many did not fit in it."""
    dropped = 0
    while True:
        digit = text[np.uint64(at)] - ZERO  # an unsigned index spares numba's check for a negative one
        if digit < 0 or digit > 9:
            return at, number, dropped
        if number < FULL_MANTISSA:
            number = number * 10 + digit
        else:
            dropped += 1
        at += 1


@helper
def _read_number(text: Bytes, at: int) -> tuple[int, float]:
    """Where the number ends, or -1 if there is none, and its value."""
    negative = int(text[at] == MINUS)
    start = at + negative
    at, mantissa, power = _read_digits(text, start, 0)
    if at == start:
        return -1, 0.0
    if text[at] == POINT:
        start = at + 1
        at, mantissa, dropped = _read_digits(text, start, mantissa)
        power -= at - start - dropped
    if text[at] | LOWER_CASE == LETTER_E:
        sign = text[at + 1]
        start = at + 1 + int(sign in (MINUS, PLUS))
        at, exponent, _ = _read_digits(text, start, 0)
        if at == start:
            return -1, 0.0
        power += -exponent if sign == MINUS else exponent
    if abs(power) >= len(POWERS):
        return -1, 0.0
    return at, math.copysign(_scaled(float(mantissa), power), 0.5 - negative)


@kernel
def read_rows(text: Bytes, keys: Bytes, vectors: Matrix) -> tuple[int, int]:
    """Read lines that are just a word and its numbers. `text` ends in a line feed, and so will each of the `keys`.

    Returns how many rows and key bytes it filled, or -1 rows if any line is something else.
    """
    at = rows = key_bytes = 0
    while at < len(text):
        start = at
        while text[at] > SPACE:
            keys[key_bytes] = text[at]
            key_bytes += 1
            at += 1
        if at == start or rows == len(vectors):
            return -1, 0
        keys[key_bytes] = LINE_FEED
        key_bytes += 1
        for column in range(vectors.shape[1]):
            if not _is_blank(text[at]):
                return -1, 0
            while _is_blank(text[at]):
                at += 1
            at, vectors[rows, column] = _read_number(text, at)
            if at < 0:
                return -1, 0
        while _is_blank(text[at]):
            at += 1
        if text[at] != LINE_FEED:
            return -1, 0
        at += 1
        rows += 1
    return rows, key_bytes


@helper
def _write_digits(text: Bytes, at: int, number: int, count: int) -> None:
    rest = np.uint64(number)
    for back in range(1, count + 1):
        text[np.uint64(at + count - back)] = np.uint64(ZERO) + rest % np.uint64(10)
        rest //= np.uint64(10)


@helper
def _shortest(size: np.float32) -> tuple[int, int, int]:
    """The fewest digits that read back as `size`, padded with zeros to nine; their count; the first one's power."""
    exact = np.float64(size)
    power = math.floor((math.frexp(exact)[1] - 1) * LOG10_OF_2)
    power += int(_scaled(exact, -power) >= 10)
    digits, count = 0, 0
    for tried in range(MOST_DIGITS, MOST_DIGITS - 3, -1):  # no early exit, which would be mispredicted
        rounded = np.rint(_scaled(exact, tried - 1 - power))
        reads_back = np.float32(_scaled(rounded, power + 1 - tried)) == size
        digits += reads_back * (int(rounded) * WHOLE_POWERS[MOST_DIGITS - tried] - digits)
        count += reads_back * (tried - count)
    if digits == WHOLE_POWERS[MOST_DIGITS]:  # rounded up to the next power
        return digits // 10, 1, power + 1
    while digits % WHOLE_POWERS[MOST_DIGITS + 1 - count] == 0:
        count -= 1
    return digits, count, power


@helper
def _write_number(text: Bytes, at: int, value: np.float32) -> int:
    text[at] = MINUS
    at += int(value < 0)
    digits, count, power = _shortest(abs(value)) if value else (0, 1, 0)
    if -4 <= power < 0:
        _write_digits(text, at, 0, len("0.000"))
        text[at + 1] = POINT
        _write_digits(text, at + 1 - power, digits, MOST_DIGITS)
        return at + 1 - power + count
    is_plain = 0 <= power < MOST_DIGITS
    point = at + 1 + (power if is_plain else 0)
    _write_digits(text, at + 1, digits, MOST_DIGITS)
    for place in range(at, point):  # make room for the point
        text[place] = text[place + 1]
    text[point] = POINT
    end = at + 1 + count if at + count > point else point
    if is_plain:
        return end
    text[end] = LETTER_E
    text[end + 1] = MINUS if power < 0 else PLUS
    _write_digits(text, end + 2, abs(power), 2)
    return end + len("e-00")


@kernel
def write_rows(vectors: Matrix, separator: int, text: Bytes, ends: NDArray[np.int64]) -> None:
    """Write a line for each row of finite `vectors`, and note where it ends."""
    at = 0
    for row in range(len(vectors)):
        for column in range(vectors.shape[1]):
            at = _write_number(text, at, vectors[row, column])
            text[at] = separator
            at += 1
        text[at - 1] = LINE_FEED
        ends[row] = at
