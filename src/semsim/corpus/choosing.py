"""Finds the reader of a corpus file by its start and its ending."""

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from semsim.errors import SemsimError
from semsim.protocols import Reader
from semsim.textfiles import HEAD_BYTES, TextFile

PLAIN_TEXT = "text"
NOT_PLAIN_TEXT = {
    ".7z .rar .tar .tbz2 .tgz .txz .zip": "an archive. Unpack it, and give the folder",
    ".doc .docx .epub .odt .pdf .rtf": "a formatted document. Save it as plain text",
    ".arrow .db .ods .parquet .sqlite .xls .xlsx": "a binary table. Save it as CSV or JSON Lines",
    ".htm .html .xhtml .xml": "markup. Extract its text, or set `reader: text` to keep the tags",
    ".bin .gif .jpeg .jpg .npy .pkl .png .safetensors": "not text. Give a glob that leaves it out, such as '*.txt'",
}
SUFFIX_BY_START = {"<?xml": ".xml", "<!doctype html": ".html", "%pdf-": ".pdf", "{\\rtf": ".rtf"}


def reader_name(file: TextFile, readers: Mapping[str, type[Reader]], prefer: type[Reader] | Any = Reader) -> str:
    """Of the `readers` that fit, a subclass of `prefer` goes first, and then one that recognises the start."""
    ranked = [
        (not issubclass(reader, prefer), not recognised, file.suffix not in reader.suffixes, name)
        for name, reader in readers.items()
        if (recognised := reader.recognises(file)) or file.suffix in reader.suffixes
    ]
    if ranked:
        return min(ranked)[-1]
    start = file.head.lstrip().lower()
    shown = {file.suffix, *(suffix for mark, suffix in SUFFIX_BY_START.items() if start.startswith(mark))}
    for suffixes, verdict in NOT_PLAIN_TEXT.items():
        if shown.intersection(suffixes.split()):
            raise SemsimError(f"{file} is {verdict}.")
    return PLAIN_TEXT


@attrs.frozen
class PresumedPlain(Reader):
    """Reads a stream that was given no reader. Its start shows only now, too late for another reader to take over."""

    readers: Mapping[str, type[Reader]]

    def read(self, file: TextFile) -> Iterator[str]:
        blocks = file.blocks()
        start = next(blocks)
        file.head = start[:HEAD_BYTES]
        if (name := reader_name(file, self.readers)) != PLAIN_TEXT:
            raise SemsimError(
                f"{file} looks like {name}. Pass --set reader={name}, or reader=text to read it as it is."
            )
        yield start
        yield from blocks
