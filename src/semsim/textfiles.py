"""Reads text files, plain or compressed, with errors that name the file and the line."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import attrs
from xopen import xopen

from semsim.bzip2 import unpacked_ahead
from semsim.characters import utf8
from semsim.errors import SemsimError

BLOCK_BYTES = 1 << 18
"""A block is decoded while it is still in the cache, and other threads do not wait long for that."""
HEAD_BYTES = 1 << 12
MAX_LINE_CHARACTERS = 64_000_000
BYTE_ORDER_MARK = "\ufeff"
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
STANDARD_INPUT = Path("-")


@attrs.define
class TextFile:
    """A file whose text comes without a byte order mark, and with every kind of line ending as `\\n`."""

    path: Path
    encoding: str = "utf-8"
    remedy: str = "If it has another encoding, name it in the `encoding` option, such as cp1250 or utf-16."
    _raw: BinaryIO | None = attrs.field(default=None, init=False)

    def __str__(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else str(self.path)

    @cached_property
    def suffix(self) -> str:
        """The lower-case ending that tells the format: `.csv` for `News.CSV.gz`."""
        last = self.path.suffix.lower()
        return Path(self.path.stem).suffix.lower() if last in COMPRESSION_SUFFIXES else last

    @cached_property
    def is_stream(self) -> bool:
        """It can be read only once."""
        return self.path == STANDARD_INPUT or not self.path.is_file()

    @property
    def position(self) -> int:
        """How many stored bytes have been read, where that is known."""
        return self._raw.tell() if self._raw and not self._raw.closed and self._raw.seekable() else 0

    @contextmanager
    def open_bytes(self) -> Iterator[BinaryIO]:
        """The decompressed bytes. Read them inside `reading()`."""
        with ExitStack() as stack:
            with self.reading():
                is_stdin = self.path == STANDARD_INPUT
                self._raw = sys.stdin.buffer if is_stdin else stack.enter_context(self.path.open("rb"))
                stream = xopen(self._raw, "rb", threads=0)
            yield stream if stream is self._raw else stack.enter_context(stream)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report a failed read as this file's fault. Each decompressor has error classes of its own."""
        try:
            yield
        except SemsimError:
            raise
        except Exception as error:
            raise SemsimError(f"cannot read {self}: {getattr(error, 'strerror', None) or error}") from error

    @cached_property
    def head(self) -> str:
        """Enough of the start to tell the format by, whatever the bytes are. A stream's head is empty."""
        if self.is_stream:
            return ""
        with self.open_bytes() as stream, self.reading():
            text = stream.read(HEAD_BYTES).decode(self.encoding, "replace")
        return io.StringIO(text.removeprefix(BYTE_ORDER_MARK), newline=None).read()

    def byte_blocks(self) -> Iterator[bytes]:
        """The decompressed bytes, in pieces of up to BLOCK_BYTES."""
        with self.open_bytes() as stream, self.reading():
            assert self._raw
            if self.path.suffix == ".bz2" and not self.is_stream:
                with closing(unpacked_ahead(self._raw, BLOCK_BYTES)) as blocks:
                    yield from blocks
                return
            yield from iter(partial(stream.read, BLOCK_BYTES), b"")
            if stream is not self._raw and self._raw.read(1):  # lzma and bz2 take a damaged stream for the end
                raise OSError("the compressed data is damaged")

    def blocks(self) -> Iterator[str]:
        """The text in pieces, which may end anywhere."""
        return (text for text, _ in self._decoded())

    def utf8_blocks(self) -> Iterator[bytes]:
        """`blocks` in UTF-8. Most files hold just that, which saves encoding the text again."""
        is_verbatim = codecs.lookup(self.encoding).name == "utf-8"
        for text, stored in self._decoded():
            is_verbatim = is_verbatim and b"\r" not in stored
            yield stored if is_verbatim and not stored.startswith(codecs.BOM_UTF8) else utf8(text)

    def lines(self) -> Iterator[str]:
        """The lines, without their endings."""
        unfinished: list[str] = []
        number = 1
        for block in self.blocks():
            first, *others = block.split("\n")
            unfinished.append(first)
            if sum(map(len, unfinished)) > MAX_LINE_CHARACTERS:
                raise SemsimError(f"{self}, line {number}: a line may have {MAX_LINE_CHARACTERS:,} characters at most")
            if others:
                number += len(others)
                yield "".join(unfinished)
                unfinished = [others.pop()]
                yield from others
        if last := "".join(unfinished):
            yield last

    def read(self) -> str:
        return "".join(self.blocks())

    def _decoded(self) -> Iterator[tuple[str, bytes]]:
        """Each piece of text, and the bytes that it came from."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        line = 1
        for number, data in enumerate(chain(self.byte_blocks(), [b""])):
            stored = decoder.getstate()[0] + data
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeDecodeError as error:
                before = newlines.decode(error.object[: error.start].decode(error.encoding, "replace"), final=True)
                raise self._not_text(line + before.partition("\0")[0].count("\n")) from error
            except UnicodeError as error:
                raise self._not_text(line) from error
            if "\r" in text or newlines.getstate()[1]:  # it is slow to find nothing to do
                text = newlines.decode(text, final=not data)
            if b"\0" in stored and "\0" in text:
                raise self._not_text(line + text.partition("\0")[0].count("\n"))
            line += text.count("\n")
            yield (
                text if number else text.removeprefix(BYTE_ORDER_MARK),
                stored[: len(stored) - len(decoder.getstate()[0])],
            )

    def _not_text(self, line: int) -> SemsimError:
        return SemsimError(f"{self}, line {line}: this is not {self.encoding} text. {self.remedy}")


def check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except LookupError as error:
        raise SemsimError(f"unknown encoding {name!r}; examples are utf-8, cp1250 and iso-8859-2") from error
