"""Numbers the distinct space-separated strings of a text, in order of first appearance.

The time goes to mispredicted branches and to waiting for memory. So a short string is its own key, which one look at
the table settles, and strings go through each step in batches, so that their waits overlap.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.compiling import helper, kernel
from semsim.corpus.encoded import LINE_END, LINE_FEED
from semsim.storage import PackedStrings

Array = NDArray[Any]

SPACE = ord(" ")
BATCH = 256
KEY_BYTES = 12
PADDING = b" " * 16
"""Keys are read eight bytes at a time, even past a string's end."""
FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
HASHED = np.uint32(1)
"""The tail of a longer string's key, whose head is a hash. No string has such a byte."""
MIX = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
SLOT = np.dtype([("head", np.uint64), ("tail", np.uint32), ("number", np.int32)])
"""A key, and its string's id + 1. An empty slot has the number 0."""


class Interner:
    """A hash table over UTF-8 bytes. The strings lie end to end in `_lines`, each with a line feed."""

    def __init__(self) -> None:
        self.count = 0
        self._slots = np.zeros(1 << 16, SLOT)
        self._starts = np.zeros(len(self._slots) // 2, np.int64)
        self._lines = np.zeros(1 << 16, np.uint8)

    def intern(self, text: bytes) -> NDArray[np.int32]:
        """The id of each string in `text`, and LINE_END for each line feed."""
        data = np.frombuffer(text + PADDING, np.uint8)
        self._lines = with_room(self._lines, self._starts[self.count] + len(data))
        ids = np.empty(len(data), np.int32)
        read = written = 0
        while True:
            read, written, self.count = _intern(
                data, read, ids, written, self._slots, self._starts, self._lines, self.count
            )
            if read > len(text):
                return ids[:written]
            self._slots = _moved(self._slots, np.zeros(2 * len(self._slots), SLOT))
            self._starts = with_room(self._starts, len(self._starts) + 1)[: len(self._slots) // 2]

    def strings(self) -> PackedStrings:
        return self._lines[: self._starts[self.count]]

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
    gaps, keys, places = np.empty(BATCH + 1, np.int64), np.empty(BATCH, SLOT), np.empty(BATCH, np.uint64)
    while read <= len(data) - len(PADDING) and count + BATCH < len(starts):
        found = _find_gaps(data, read, gaps)
        for at in range(found):
            _make_key(keys[at], data, gaps[at] + 1, gaps[at + 1])
            places[at] = _place(keys[at], len(slots))
        for at in range(found):
            key, slot = keys[at], slots[places[at]]
            key.number = slot.number * (_same_key(key, slot) & (key.tail != HASHED))
        for at in range(found):
            start, stop, number = gaps[at] + 1, gaps[at + 1], keys[at].number
            if not number and start < stop:
                slot = slots[_search(keys[at], places[at], data[start:stop], slots, starts, lines)]
                if not slot.number:
                    count += 1
                    starts[count] = _append(lines, starts[count - 1], data[start:stop])
                    slot.head, slot.tail, slot.number = keys[at].head, keys[at].tail, count
                number = slot.number
            ids[np.uint64(written)] = number - 1
            written += start < stop
            ids[np.uint64(written)] = LINE_END
            written += data[np.uint64(stop)] == LINE_FEED
        read = gaps[found] + 1
    return read, written, count


@helper
def _find_gaps(data: Array, read: int, gaps: Array) -> int:
    """Fill `gaps` so that a string, which may be empty, lies between each two. Returns how many strings."""
    gaps[0], found = read - 1, 0
    for at in range(read, len(data) - len(PADDING) + 1):
        gaps[np.uint64(found + 1)] = at
        found += data[np.uint64(at)] <= SPACE
        if found == BATCH:
            break
    return found


@helper
def _make_key(key: Any, data: Array, start: int, stop: int) -> None:
    key.head, key.tail = _packed(data, start, stop), _packed(data, start + 8, stop)
    if stop - start > KEY_BYTES:
        key.tail = HASHED
        for at in range(start + 8, stop, 8):
            key.head = _mixed(key.head) ^ _packed(data, at, stop)


@helper
def _packed(data: Array, start: int, stop: int) -> np.uint64:
    """Up to eight bytes as one number. It compiles to a single load."""
    packed = np.uint64(0)
    for at in range(8):
        packed |= np.uint64(data[np.uint64(start + at)]) << np.uint64(8 * at)
    return packed & FIRST_BYTES[np.uint64(max(min(stop - start, 8), 0))]


@helper
def _mixed(bits: np.uint64) -> np.uint64:
    bits *= MIX
    return bits ^ bits >> HALF


@helper
def _place(key: Any, size: int) -> np.uint64:
    """Keys keep their order in a larger table, so moving them there walks through memory."""
    return ((_mixed(key.head) + key.tail) * MIX >> HALF) * np.uint64(size) >> HALF


@helper
def _same_key(one: Any, other: Any) -> bool:
    return (one.head == other.head) & (one.tail == other.tail)


@helper
def _search(key: Any, place: np.uint64, string: Array, slots: Array, starts: Array, lines: Array) -> np.uint64:
    """The place of the string's slot, or of the empty one that it should take."""
    while True:
        slot = slots[place]
        if not slot.number or (
            _same_key(key, slot) and (key.tail != HASHED or _spells(lines, starts[slot.number - 1], string))
        ):
            return place
        place = _following(place, len(slots))


@helper
def _following(place: np.uint64, size: int) -> np.uint64:
    return (place + np.uint64(1)) & np.uint64(size - 1)


@helper
def _spells(lines: Array, line: int, string: Array) -> bool:
    for at in range(len(string)):
        if lines[np.uint64(line + at)] != string[at]:
            return False
    return lines[line + len(string)] == LINE_FEED


@helper
def _append(lines: Array, end: int, string: Array) -> int:
    for at in range(len(string)):
        lines[np.uint64(end + at)] = string[at]
    lines[end + len(string)] = LINE_FEED
    return end + len(string) + 1


@kernel
def _moved(slots: Array, larger: Array) -> Array:
    for slot in slots:
        if slot.number:
            place = _place(slot, len(larger))
            while larger[place].number:
                place = _following(place, len(larger))
            larger[place] = slot
    return larger
