"""word2vec's two formats, and GloVe's, which is word2vec's text without the header."""

import codecs
import re
from pathlib import Path
from typing import BinaryIO

import attrs
import numpy as np

from semsim.errors import SemsimError
from semsim.model import Model
from semsim.queries.precision import row_blocks
from semsim.registry import Registry
from semsim.vector_files import VectorFile, VectorFormat, created
from semsim_builtin.formats.rows import BLOCK_BYTES, MAX_WORD_BYTES, RowCollector, check_declared, check_writable
from semsim_builtin.formats.text_rows import MAX_LINE_BYTES, read_lines, trailing_numbers, write_lines

HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*(?:\n|\Z)")
WILD = 1e18
"""No real vector comes near this, and a quarter of random bit patterns exceed it."""
NOT_IN_TEXT = re.compile("[\0-\x08\x0e-\x1f\N{REPLACEMENT CHARACTER}]")


@attrs.frozen
class Word2VecText(VectorFormat):
    """A line `rows dim`, then a word and its numbers a line. Also fastText's .vec, and what spaCy reads."""

    suffixes = (".txt", ".vec")

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        if not (header := HEADER.match(head)):
            return False
        body = head[header.end() :]
        # The second test is for a faulty first row, which should be reported as text.
        is_clean = not NOT_IN_TEXT.search(codecs.getincrementaldecoder("utf-8")("replace").decode(body))
        return trailing_numbers(_first_line(body)) >= min(int(header[2]), 3) or is_clean

    @classmethod
    def read(cls, file: VectorFile) -> Model:
        with file.open() as stream:
            declared, rows = _read_header(file, stream, value_bytes=len(" 0"))
            read_lines(stream, b"", rows)
        rows.check_count(declared)
        return rows.model()

    def write(self, model: Model, path: Path, registry: Registry) -> None:
        check_writable(model)
        with created(path) as stream:
            stream.write(_header(model))
            write_lines(stream, model.vectors, model.index_to_key)


@attrs.frozen
class Word2VecBinary(VectorFormat):
    """A line `rows dim`, then each word, a space and its float32 values."""

    suffixes = (".bin",)

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return bool(HEADER.match(head)) and not Word2VecText.recognises(head)

    @classmethod
    def read(cls, file: VectorFile) -> Model:
        with file.open() as stream:
            declared, rows = _read_header(file, stream, value_bytes=4)
            rest = b""
            while rows.wanted != 0 and (block := stream.read(BLOCK_BYTES)):
                rest = _read_binary_rows(rest + block, rows)
        rows.check_count(declared)
        if rest.strip() and rows.wanted != 0:
            raise file.error(declared, f"the header declares only {declared:,} rows")
        return rows.model()

    def write(self, model: Model, path: Path, registry: Registry) -> None:
        check_writable(model)
        with created(path) as stream:
            stream.write(_header(model))
            for rows in row_blocks(len(model)):
                pairs = zip(model.index_to_key[rows], model.vectors[rows].astype("<f4", copy=False), strict=True)
                stream.write(b"".join([b"%b %b\n" % (key.encode(), vector.tobytes()) for key, vector in pairs]))


@attrs.frozen
class Glove(VectorFormat):
    """A word and its numbers a line, with no header."""

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        line = _first_line(head)
        if head.endswith(line):  # it may go on, and so end in part of a number
            line = line.rstrip(b"+-.eE")
        numbers = trailing_numbers(line)
        return not HEADER.match(head) and numbers > 0 and 2 * numbers >= len(line.split()) and b"\0" not in line

    @classmethod
    def read(cls, file: VectorFile) -> Model:
        with file.open() as stream:
            first = stream.readline(MAX_LINE_BYTES).removeprefix(codecs.BOM_UTF8)
            while first.isspace():
                first = stream.readline(MAX_LINE_BYTES)
            rows = RowCollector(file, trailing_numbers(first))
            if not rows.dim:
                raise file.error(0, "expected a word and its numbers")
            read_lines(stream, first, rows)
        return rows.model()

    def write(self, model: Model, path: Path, registry: Registry) -> None:
        check_writable(model)
        with created(path) as stream:
            write_lines(stream, model.vectors, model.index_to_key)


def _first_line(text: bytes) -> bytes:
    return text.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")[0]


def _header(model: Model) -> bytes:
    return b"%d %d\n" % (len(model), model.vector_size)


def _read_header(file: VectorFile, stream: BinaryIO, value_bytes: int) -> tuple[int, RowCollector]:
    if not (header := HEADER.match(file.head)):
        raise SemsimError(f"{file} does not start with word2vec's header, a line `rows dim`")
    stream.read(header.end())
    declared, dim = int(header[1]), int(header[2])
    check_declared(file, declared, dim, least_row_bytes=dim * value_bytes + 2)
    return declared, RowCollector(file, dim)


def _read_binary_rows(data: bytes, rows: RowCollector) -> bytes:
    """Add the whole rows in `data`, and return what is left."""
    keys, values, view = [], [], memoryview(data)
    at, row_bytes = 0, 4 * rows.dim
    while 0 <= (space := data.find(b" ", at, at + MAX_WORD_BYTES)) < len(data) - row_bytes:
        key = data[at:space].lstrip(b"\n")  # word2vec.c ends a row with a line feed, and gensim does not
        at = space + 1 + row_bytes
        keys.append(key)
        values.append(view[space + 1 : at])
    vectors = np.frombuffer(b"".join(values), "<f4").reshape(-1, rows.dim)
    if (is_wild := np.abs(vectors[: rows.wanted]) > WILD).any():
        problem = f"a number is beyond {WILD:.0e}. A word with a space in it or a wrong header shifts the bytes so."
        raise rows.file.error(len(rows) + int(is_wild.any(axis=1).argmax()), problem)
    rows.add(keys, vectors)
    if space < 0 and len(data) - at >= MAX_WORD_BYTES:
        raise rows.file.error(len(rows), f"the word is longer than {MAX_WORD_BYTES:,} bytes")
    return data[at:]
