"""Numbers the distinct space-separated strings of a text, in order of first appearance."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel
from semsim.corpus.encoded import LINE_END

Array = NDArray[Any]

SPACE = ord(" ")
LINE_FEED = ord("\n")
FNV_BASIS = np.uint64(0xCBF29CE484222325)
FNV_PRIME = np.uint64(0x100000001B3)
ID_BITS = np.uint64(32)
ID_MASK = np.uint64(0xFFFFFFFF)
FULL_MIX = np.uint64(0x9E3779B97F4A7C15)


class Interner:
    """A hash table over UTF-8 bytes. The strings lie end to end in `_lines`, each with a line feed."""

    def __init__(self) -> None:
        self.count = 0
        self._slots = np.zeros(1 << 16, np.uint64)  # half a hash, then id + 1; 0 is empty
        self._starts = np.zeros(len(self._slots) // 2 + 1, np.int64)
        self._lines = np.zeros(1 << 16, np.uint8)

    def intern(self, text: bytes) -> NDArray[np.int32]:
        """The id of each string in `text`, and LINE_END for each line feed."""
        data = np.frombuffer(text + b" ", np.uint8)
        self._lines = with_room(self._lines, self._starts[self.count] + len(data))
        ids = np.empty(len(data), np.int32)
        read = written = 0
        while True:
            read, written, self.count = _intern(
                data, read, ids, written, self._slots, self._starts, self._lines, self.count
            )
            if read == len(data):
                return ids[:written]
            self._slots = _rehashed(self._slots)
            self._starts = np.resize(self._starts, len(self._slots) // 2 + 1)

    def lines_from(self, first: int) -> str:
        """The strings with ids from `first` on, a line each."""
        return str(self._lines[self._starts[first] : self._starts[self.count]].data, "utf-8")

    def longest_from(self, first: int) -> int:
        """The length in bytes of the longest string with an id from `first` on."""
        return int(np.diff(self._starts[first : self.count + 1]).max(initial=1)) - 1


def with_room(array: Array, size: int) -> Array:
    """`array`, or a longer copy if it has fewer than `size` items."""
    if len(array) >= size:
        return array
    longer = np.empty(2 * size, array.dtype)
    longer[: len(array)] = array
    return longer


@kernel
def _intern(
    data: Array, read: int, ids: Array, written: int, slots: Array, starts: Array, lines: Array, count: int
) -> tuple[int, int, int]:
    """Go on from `data[read]` until the text ends or the table is half full."""
    last_slot = np.uint64(len(slots) - 1)
    while read < len(data) and count + 1 < len(starts):
        if data[read] <= SPACE:
            if data[read] == LINE_FEED:
                ids[written] = LINE_END
                written += 1
            read += 1
            continue
        start, code = read, FNV_BASIS
        while data[np.uint64(read)] > SPACE:
            code = (code ^ np.uint64(data[np.uint64(read)])) * FNV_PRIME
            read += 1
        code = (code * FULL_MIX) >> ID_BITS
        slot = code & last_slot
        while slots[slot] and not (
            slots[slot] >> ID_BITS == code
            and _spells(lines, starts[np.int64(slots[slot] & ID_MASK) - 1], data, start, read - start)
        ):
            slot = (slot + np.uint64(1)) & last_slot
        if not slots[slot]:
            end = starts[count] + read - start
            for at in range(start, read):
                lines[end - read + at] = data[at]
            lines[end] = LINE_FEED
            count += 1
            starts[count] = end + 1
            slots[slot] = code << ID_BITS | np.uint64(count)
        ids[written] = np.int64(slots[slot] & ID_MASK) - 1
        written += 1
    return read, written, count


@helper
def _spells(lines: Array, line: int, data: Array, start: int, length: int) -> bool:
    for at in range(length):
        if lines[np.uint64(line + at)] != data[np.uint64(start + at)]:
            return False
    return lines[line + length] == LINE_FEED


@kernel
def _rehashed(slots: Array) -> Array:
    larger = np.zeros(4 * len(slots), np.uint64)
    last_slot = np.uint64(len(larger) - 1)
    for entry in slots:
        if entry:
            slot = (entry >> ID_BITS) & last_slot
            while larger[slot]:
                slot = (slot + np.uint64(1)) & last_slot
            larger[slot] = entry
    return larger
