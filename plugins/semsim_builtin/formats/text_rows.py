"""Reads and writes vectors as lines of text, in blocks that threads convert."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import BinaryIO, TypeVar

import numpy as np

from semsim.queries.precision import Matrix, row_blocks
from semsim_builtin.formats.rows import BLOCK_BYTES, MAX_DIM, MAX_WORD_BYTES, RowCollector

T = TypeVar("T")
R = TypeVar("R")
Rows = tuple[list[bytes], Matrix]

NUMBER = re.compile(rb"[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
MAX_LINE_BYTES = MAX_WORD_BYTES + 40 * MAX_DIM
WORTH_COMPILING_BYTES = 1 << 24
"""Plain Python reads a smaller file before numba has started."""
MOST_THREADS = 8


def trailing_numbers(line: bytes) -> int:
    """How many numbers end the line. Its first field is a word, whatever it looks like."""
    fields = line.split()[:0:-1]
    return next((count for count, field in enumerate(fields) if not NUMBER.fullmatch(field)), len(fields))


def read_lines(stream: BinaryIO, start: bytes, rows: RowCollector) -> None:
    """Add to `rows` the lines in `start` and the rest of `stream`."""
    size = rows.file.path.stat().st_size
    if rows.wanted:
        size = min(size, rows.wanted * rows.dim * len("-0.123456 "))
    blocks = _whole_lines(stream, start)
    if size < WORTH_COMPILING_BYTES:
        parsed: Iterable[Rows | bytes] = blocks
    else:
        parsed = _in_threads(partial(_parse_plain, rows.dim), blocks)
    for block in parsed:
        rows.add(*(_parse_any(block, rows) if isinstance(block, bytes) else block))
        if rows.wanted == 0:
            break


def write_lines(stream: BinaryIO, vectors: Matrix, keys: Sequence[str] | None = None, separator: str = " ") -> None:
    """Every number is written with the fewest digits that read back as the same float32."""
    from semsim_builtin.formats.decimals import LONGEST_NUMBER, write_rows

    def lines(rows: slice) -> bytes:
        block = np.require(vectors[rows], requirements=["C", "A", "W"])
        text, ends = np.empty(block.size * LONGEST_NUMBER, np.uint8), np.empty(len(block), np.int64)
        write_rows(block, ord(separator), text, ends)
        if keys is None:
            return text[: ends[-1]].tobytes()
        parts: list[bytes | memoryview] = []
        numbers, start = text.data, 0
        for key, end in zip(keys[rows], ends.tolist(), strict=True):
            parts += (key + separator).encode(), numbers[start:end]
            start = end
        return b"".join(parts)

    at_once = BLOCK_BYTES // (vectors.shape[1] * LONGEST_NUMBER) + 1
    for text in _in_threads(lines, row_blocks(len(vectors), at_once)):
        stream.write(text)


def _whole_lines(stream: BinaryIO, start: bytes) -> Iterator[bytes]:
    while block := stream.read(BLOCK_BYTES) or (start and b"\n"):
        rest = stream.readline(MAX_LINE_BYTES)
        if len(rest) == MAX_LINE_BYTES:
            raise ValueError(f"a line is longer than {MAX_LINE_BYTES:,} bytes")
        yield b"".join([start, block, rest, b"" if (rest or block).endswith(b"\n") else b"\n"])
        start = b""


def _parse_plain(dim: int, block: bytes) -> Rows | bytes:
    """A block with anything unusual in it comes back as it is."""
    from semsim_builtin.formats.decimals import read_rows

    keys, vectors = np.empty(len(block), np.uint8), np.empty((len(block) // (2 * dim), dim), np.float32)
    rows, key_bytes = read_rows(np.frombuffer(block, np.uint8), keys, vectors)
    return block if rows < 0 else (keys[: key_bytes - 1].tobytes().split(b"\n"), vectors[:rows])


def _parse_any(block: bytes, rows: RowCollector) -> Rows:
    keys, values = [], []
    for row, line in enumerate([line for line in block.split(b"\n") if line.strip()][: rows.wanted], len(rows)):
        key, *fields = line.strip().rsplit(None, rows.dim)
        try:
            if len(fields) < rows.dim or _ends_in_a_value(key, fields):
                raise ValueError
            values.append(
                [float(field.replace(b",", b".")) for field in fields] if b"," in line else [*map(float, fields)]
            )
        except ValueError:
            raise rows.file.error(row, _fault(line, rows.dim)) from None
        keys.append(key)
    with np.errstate(over="ignore"):
        return keys, np.array(values, np.float32).reshape(-1, rows.dim)


def _ends_in_a_value(key: bytes, fields: list[bytes]) -> bool:
    """A word may hold spaces, as in `route 66`, but `route 0.66` is a row with a number too many."""
    *before, last = key.split()
    return bool(before and NUMBER.fullmatch(last)) and (not last.isdigit() or any(map(bytes.isdigit, fields)))


def _fault(line: bytes, dim: int) -> str:
    word, *fields = (field[:50].decode(errors="replace") for field in line.split())
    if (found := trailing_numbers(line)) < min(dim, len(fields)):
        return f"after {word!r} comes {fields[-found - 1]!r}, which is not a number"
    return f"{word!r} has {found:,} numbers, and should have {dim:,}"


def _in_threads(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `Executor.map`, but only a few items ahead, which bounds the memory."""
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    pending: deque[Future[R]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
