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
WHOLE_POWERS = np.array([10**power for power in range(19)], np.uint64)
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
def _write_digits(text: Bytes, at: int, number: np.uint64, count: int) -> int:
    for place in range(at + count - 1, at - 1, -1):
        text[np.uint64(place)] = np.uint64(ZERO) + number % np.uint64(10)
        number //= np.uint64(10)
    return at + count


@helper
def _shortest(size: np.float32) -> tuple[np.uint64, int, int]:
    """The fewest digits that read back as `size`: as a whole number, their count, and the first one's power of ten."""
    power = math.floor(math.log10(np.float64(size)))
    for count in range(MOST_DIGITS - 2, MOST_DIGITS + 1):
        digits = np.rint(_scaled(np.float64(size), count - 1 - power))
        if np.float32(_scaled(digits, power + 1 - count)) == size:
            break
    number = np.uint64(digits)
    if number >= WHOLE_POWERS[count]:  # rounded up to the next power
        return np.uint64(1), 1, power + 1
    while count > 1 and number % np.uint64(10) == 0:
        number //= np.uint64(10)
        count -= 1
    return number, count, power


@helper
def _write_number(text: Bytes, at: int, value: np.float32) -> int:
    text[at] = MINUS
    at += int(value < 0)
    number, count, power = _shortest(abs(value)) if value else (np.uint64(0), 1, 0)
    is_plain = -4 <= power < count
    decimals = count - 1 - (power if is_plain else 0)
    # Write all the digits one place late, then move those before the point back to make room for it.
    before = max(count - decimals, 1)
    end = _write_digits(text, at + 1, number, before + decimals)
    for place in range(at, at + before):
        text[place] = text[place + 1]
    text[at + before] = POINT
    end -= int(decimals == 0)
    if is_plain:
        return end
    text[end] = LETTER_E
    text[end + 1] = MINUS if power < 0 else PLUS
    return _write_digits(text, end + 2, np.uint64(abs(power)), 2)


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
