from collections.abc import Iterator

import attrs

from semsim.protocols import Reader
from semsim.textfiles import TextFile


@attrs.frozen
class PlainText(Reader):
    """A sentence or paragraph a line; an empty line ends a document."""

    def read(self, file: TextFile) -> Iterator[str]:
        return file.blocks()

    def read_utf8(self, file: TextFile) -> Iterator[bytes]:
        return file.utf8_blocks()
