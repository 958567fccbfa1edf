"""The base class of vector formats, and the files that they read and write."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, ClassVar

import attrs

from semsim.errors import SemsimError
from semsim.model import Model
from semsim.options import Pluggable
from semsim.registry import Registry
from semsim.textfiles import TextFile

HEAD_BYTES = 1 << 16


@attrs.frozen(slots=False)
class VectorFile:
    """A file to read vectors from, which may be compressed."""

    path: Path
    registry: Registry
    limit: int | None = None
    """Read only this many words."""
    encoding: str = "utf-8"
    unicode_errors: str = "strict"

    def __str__(self) -> str:
        return str(self.path)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The decompressed bytes."""
        file = TextFile(self.path)
        with file.open_bytes() as stream, file.reading():
            yield stream
            if not stream.read(1) and 0 < file.position < self.path.stat().st_size:
                raise OSError("the compressed data is damaged")  # lzma and bz2 take a damaged stream for the end

    @cached_property
    def head(self) -> bytes:
        """The first 64 KB of the decompressed bytes."""
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def size(self) -> int | None:
        """In bytes; None if the file is compressed."""
        with self.path.open("rb") as stored:
            return self.path.stat().st_size if stored.read(HEAD_BYTES) == self.head else None

    def decode(self, key: bytes, row: int) -> str:
        try:
            return key.decode(self.encoding, self.unicode_errors)
        except UnicodeError as error:
            raise self.error(
                row,
                f"the word {key[:50]!r} is not {self.encoding} text. Name its `encoding`, or set `unicode_errors` to"
                " `replace`; both are options of `semsim export` and `semsim.load`.",
            ) from error

    def error(self, row: int, problem: str) -> SemsimError:
        """`row` counts words from 0."""
        return SemsimError(f"{self}, row {row + 1:,}: {problem}")


class VectorFormat(Pluggable):
    """A kind of vector file. It may implement reading, writing or both; its options are those of writing."""

    kind = "format"
    suffixes: ClassVar[tuple[str, ...]] = ()
    """An export to a name with one of these endings gets this format unless it names another."""

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        """Whether a file whose decompressed bytes start with `head` is for `read`."""
        return False

    @classmethod
    def read(cls, file: VectorFile) -> Model:
        raise SemsimError("this format can be written, but not read")

    def write(self, model: Model, path: Path, registry: Registry) -> None:
        raise SemsimError("this format can be read, but not written")

    def outputs(self, path: Path) -> list[Path]:
        """Every file that `write` would replace."""
        return [path]
