"""Reads text files, plain or compressed, with errors that name the file and the line."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import attrs
from xopen import xopen

from semsim.errors import SemsimError

BLOCK_BYTES = 1 << 21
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

    @property
    def suffix(self) -> str:
        """The lower-case ending that tells the format: `.csv` for `News.CSV.gz`."""
        name = Path(self.path.name.lower())
        return Path(name.stem).suffix if name.suffix in COMPRESSION_SUFFIXES else name.suffix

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
                stream = stack.enter_context(xopen(self._raw, "rb", threads=0))
            yield stream

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report a failed read as this file's fault. Each decompressor has error classes of its own."""
        try:
            yield
        except SemsimError:
            raise
        except Exception as error:
            raise SemsimError(f"cannot read {self}: {getattr(error, 'strerror', None) or error}") from error

    def blocks(self) -> Iterator[str]:
        """The text in pieces of a few megabytes, which may end anywhere."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        line = 1
        with self.open_bytes() as stream:
            data, at_start = b"?", True
            while data:
                with self.reading():
                    data = stream.read(BLOCK_BYTES)
                try:
                    text = newlines.decode(decoder.decode(data, final=not data), final=not data)
                except UnicodeDecodeError as error:
                    line += error.object[: error.start].decode(self.encoding, "replace").count("\n")
                    raise self._not_text(line) from error
                except UnicodeError as error:
                    raise self._not_text(line) from error
                if "\0" in text:
                    raise self._not_text(line + text.count("\n", 0, text.index("\0")))
                line += text.count("\n")
                yield text.removeprefix("\N{BYTE ORDER MARK}") if at_start else text
                at_start = False

    def lines(self) -> Iterator[str]:
        """The lines, without their endings."""
        unfinished: list[str] = []
        for block in self.blocks():
            first, *others = block.split("\n")
            unfinished.append(first)
            if others:
                yield "".join(unfinished)
                unfinished = [others.pop()]
                yield from others
        if last := "".join(unfinished):
            yield last

    def read(self) -> str:
        return "".join(self.blocks())

    def _not_text(self, line: int) -> SemsimError:
        return SemsimError(f"{self}, line {line}: this is not {self.encoding} text. {self.remedy}")


def check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except LookupError as error:
        raise SemsimError(f"unknown encoding {name!r}; examples are utf-8, cp1250 and iso-8859-2") from error
