"""Turns text into token ids, in three overlapping stages: read, number the runs, tokenize the new runs.

A *run* is what stands between spaces, such as `„Praha,`. A corpus has few distinct runs, so the tokenizer,
which is plain Python, sees only a small part of the text, and compiled code handles the rest.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semsim.characters import utf8
from semsim.compiling import kernel
from semsim.corpus.encoded import DOCUMENT_END, LINE_END
from semsim.corpus.interning import Interner, with_room
from semsim.errors import SemsimError
from semsim.protocols import Tokenizer
from semsim.storage import PackedStrings

Array = NDArray[Any]

MAX_TOKEN_BYTES = 10_000
MAX_RUN_BYTES = 4_000_000
MAX_REMEMBERED_RUNS = 4_000_000
BLOCK_BYTES = 1 << 21
BLOCKS_IN_FLIGHT = 4
NO_MARK = 0
ALWAYS_COPIED = 4
"""Copying this many tokens of each run, needed or not, costs less than a mispredicted loop."""
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()


class _Runs(NamedTuple):
    ids: NDArray[np.int32]
    first_new: int
    new_lines: str


class Encoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._runs = Interner()
        self._words = Interner()
        self._run_tokens = np.empty(0, np.int32)  # each run's word ids, ending in LINE_END
        self._run_starts = np.zeros(2, np.int64)
        self._line_feeds = 0
        self._pending_mark = NO_MARK
        self._has_tokens = False

    def words(self) -> PackedStrings:
        return self._words.strings()

    def encode(self, pieces: Iterable[bytes]) -> Iterator[NDArray[np.int32]]:
        """Blocks of ids. `pieces` of UTF-8 text are read on the caller's thread."""
        in_flight: deque[Future[NDArray[np.int32]]] = deque()
        with ThreadPoolExecutor(1) as numbering, ThreadPoolExecutor(1) as tokenizing:
            for block in _blocks(pieces, whole_lines=not self._tokenizer.wordwise):
                in_flight.append(tokenizing.submit(self._tokenize, numbering.submit(self._number, block)))
                if len(in_flight) > BLOCKS_IN_FLIGHT:
                    yield in_flight.popleft().result()
            for future in in_flight:
                yield future.result()
        if self._has_tokens:
            yield np.array([DOCUMENT_END], np.int32)

    def _number(self, block: bytes) -> _Runs:
        if self._runs.count > MAX_REMEMBERED_RUNS:
            self._runs = Interner()
        first_new = self._runs.count
        block = block.replace(NO_BREAK_SPACE, b" ")  # a line of nothing else is an empty line
        ids = self._runs.intern(block if self._tokenizer.wordwise else utf8(self._tokenizer.separate(block.decode())))
        return _Runs(ids, first_new, self._runs.lines_from(first_new))

    def _tokenize(self, numbered: "Future[_Runs]") -> NDArray[np.int32]:
        runs = numbered.result()
        self._learn(runs.first_new, runs.new_lines)
        line_end = NO_MARK if self._tokenizer.joins_lines else LINE_END
        tokens, self._line_feeds, self._pending_mark = _expand(
            runs.ids, self._run_starts, self._run_tokens, self._line_feeds, self._pending_mark, line_end
        )
        if not self._has_tokens and len(tokens):
            self._has_tokens = True
            return tokens[1:] if tokens[0] < 0 else tokens
        return tokens

    def _learn(self, first: int, lines: str) -> None:
        known_words = self._words.count
        separated = self._tokenizer.separate(lines) if self._tokenizer.wordwise else lines
        tokens = self._words.intern(separated.encode())
        if self._words.longest_from(known_words) > MAX_TOKEN_BYTES:
            raise _too_long(max(separated.split(), key=len))
        ends = np.flatnonzero(tokens == LINE_END)
        if len(ends) != lines.count("\n"):
            raise SemsimError(f"the tokenizer {type(self._tokenizer).__name__} must keep every line feed")
        start = self._run_starts[first]
        self._run_tokens = with_room(self._run_tokens, start + len(tokens) + ALWAYS_COPIED)
        self._run_tokens[start : start + len(tokens)] = tokens
        self._run_starts = with_room(self._run_starts, first + len(ends) + 1)
        self._run_starts[first + 1 : first + len(ends) + 1] = start + ends + 1


def _blocks(pieces: Iterable[bytes], *, whole_lines: bool) -> Iterator[bytes]:
    """Regroup text of any sizes into blocks that end between tokens."""
    held: list[bytes] = []
    size = 0
    for piece in pieces:
        for start in range(0, len(piece), BLOCK_BYTES):
            held.append(piece[start : start + BLOCK_BYTES])
            size += len(held[-1])
            if size >= BLOCK_BYTES:
                text = b"".join(held)
                cut = text.rfind(b"\n") + 1
                if not (whole_lines and cut):
                    cut = max(cut, text.rfind(b" ") + 1, text.rfind(b"\t") + 1)
                if len(text) - cut > MAX_RUN_BYTES:
                    raise _too_long(text[cut:].decode(errors="ignore"))
                held, size = [text[cut:]], 0
                yield text[:cut]
    yield b"".join(held)


def _too_long(token: str) -> SemsimError:
    return SemsimError(
        f"the corpus has a token longer than {MAX_TOKEN_BYTES:,} bytes, starting {token[:40]!r}. "
        "Remove it, or check that the file is text with spaces between words."
    )


@kernel
def _expand(
    runs: Array, starts: Array, run_tokens: Array, line_feeds: int, pending_mark: int, line_end: int
) -> tuple[Array, int, int]:
    """Replace runs by their tokens. A mark waits for the next token, so that empty lines take no room."""
    firsts, counts = np.empty(len(runs), np.int64), np.empty(len(runs), np.int32)
    size = 0
    for at, run in enumerate(runs):  # with no branch here, the waits for memory overlap
        row = np.uint64(max(run, 0))
        firsts[at], counts[at] = starts[row], starts[row + np.uint64(1)] - starts[row] - 1
        size += max(counts[at], 1)
    tokens = np.empty(size + 1 + ALWAYS_COPIED, np.int32)
    written = 0
    for at, run in enumerate(runs):
        if run < 0:
            line_feeds += 1
            pending_mark = min(pending_mark, line_end if line_feeds == 1 else DOCUMENT_END)
            continue
        line_feeds = 0
        if pending_mark != NO_MARK and counts[at]:
            tokens[written], pending_mark = pending_mark, NO_MARK
            written += 1
        for step in range(ALWAYS_COPIED):
            tokens[np.uint64(written + step)] = run_tokens[np.uint64(firsts[at] + step)]
        for step in range(ALWAYS_COPIED, counts[at]):
            tokens[written + step] = run_tokens[firsts[at] + step]
        written += counts[at]
    return tokens[:written], line_feeds, pending_mark
