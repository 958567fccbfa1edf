"""Unpacks bzip2, the slow format of Wikipedia's dumps, on a core of its own.

`bz2.open` cannot do that: it waits for the interpreter's lock after every 8 KB. It also takes a damaged stream for
the end of the file, and a dump may consist of thousands of streams.
"""

from bz2 import BZ2Decompressor
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO


def unpacked_ahead(packed: BinaryIO, block_bytes: int) -> Generator[bytes, None, None]:
    """The content in blocks, each unpacked while the caller works on the one before."""
    blocks = _unpacked(packed, block_bytes)
    with ThreadPoolExecutor(1) as thread:
        following = thread.submit(next, blocks, b"")
        while block := following.result():
            following = thread.submit(next, blocks, b"")
            yield block


def _unpacked(packed: BinaryIO, block_bytes: int) -> Iterator[bytes]:
    while data := packed.read(block_bytes):
        while data:
            stream = BZ2Decompressor()
            while not stream.eof:
                if stream.needs_input and not (data := data or packed.read(block_bytes)):
                    raise EOFError("Compressed file ended before the end-of-stream marker was reached")
                block, data = stream.decompress(data, block_bytes), b""
                if block:
                    yield block
            data = stream.unused_data
