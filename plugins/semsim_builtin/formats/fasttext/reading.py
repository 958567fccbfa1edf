"""Reads a .bin file. The buckets of an uncompressed one stay on disk, memory-mapped."""

import struct
from typing import Any, BinaryIO

import numpy as np

from semsim.errors import SemsimError
from semsim.model import Model
from semsim.queries.precision import Matrix, row_blocks
from semsim.vector_files import VectorFile
from semsim_builtin.formats.fasttext import layout
from semsim_builtin.formats.fasttext.buckets import HashedNgrams
from semsim_builtin.formats.rows import BLOCK_BYTES, MAX_WORD_BYTES, RowCollector, check_declared, first_not_finite

MAX_NGRAM = 100


def read_model(file: VectorFile) -> Model:
    with file.open() as stream:
        source = _Source(file, stream)
        header = _read_header(source)
        entries = [source.entry(row) for row in range(header.entries)][: header.words][: file.limit]
        matrix = _read_input_matrix(source, header)
    words = [word for word, _ in entries]
    has_ngrams = header.buckets and header.longest and (header.version, header.model) != (11, layout.SUPERVISED)
    composer = HashedNgrams(matrix[header.words :], header.shortest, header.longest) if has_ngrams else None
    if composer and (broken := first_not_finite(composer.buckets)) is not None:
        raise file.error(header.words + broken, "this n-gram's vector holds NaN or infinity")
    rows = RowCollector(file, header.dim)
    for block in row_blocks(len(words), layout.WORDS_AT_ONCE):
        sums, counts = composer.sums(words[block]) if composer else (0, 0)
        rows.add(words[block], (matrix[block] + sums) / (counts + 1))
    return rows.model(np.array([count for _, count in entries], np.int64), composer)


class _Source:
    """A stream that can be read up to a NUL."""

    def __init__(self, file: VectorFile, stream: BinaryIO) -> None:
        self.file = file
        self._stream = stream
        self._buffer = b""
        self._at = 0

    def unpack(self, record: struct.Struct) -> tuple[Any, ...]:
        self._fill()
        if self._at + record.size > len(self._buffer):
            raise SemsimError(f"{self.file} is cut before its vectors start")
        self._at += record.size
        return record.unpack_from(self._buffer, self._at - record.size)

    def entry(self, row: int) -> tuple[bytes, int]:
        self._fill()
        start, self._at = self._at, self._buffer.find(b"\0", self._at, self._at + MAX_WORD_BYTES)
        if self._at < 0:
            raise self.file.error(row, f"the file is cut, or the word is longer than {MAX_WORD_BYTES:,} bytes")
        return self._buffer[start : self._at], self.unpack(layout.AFTER_WORD)[0]

    def matrix(self, rows: int, dim: int) -> Matrix:
        size, content = rows * dim * 4, bytearray(self._buffer[self._at :])
        if self.file.size is not None:
            stored = np.asarray(np.memmap(self.file.path, np.uint8, "c"))[self._stream.tell() - len(content) :]
        else:
            while len(content) < size and (block := self._stream.read(BLOCK_BYTES)):
                content += block
            stored = np.frombuffer(content, np.uint8)
        if len(stored) < size:
            raise self.file.error(len(stored) // (dim * 4), f"the file is cut; its header declares {rows:,} rows")
        return stored[:size].view("<f4").reshape(rows, dim)

    def _fill(self) -> None:
        if len(self._buffer) - self._at < MAX_WORD_BYTES and (block := self._stream.read(BLOCK_BYTES)):
            self._buffer, self._at = self._buffer[self._at :] + block, 0


def _read_header(source: _Source) -> layout.Header:
    file = source.file
    if not file.head.startswith(layout.MAGIC):
        raise SemsimError(f"{file} is not in fastText's present layout: it predates version 11. Use its .vec file.")
    header = layout.Header(*source.unpack(layout.HEADER))
    if header.version not in layout.VERSIONS:
        raise SemsimError(f"{file} is of fastText's version {header.version}; semsim reads versions 11 and 12")
    if header.entries != header.words + header.labels or min(header.labels, header.buckets) < 0 or header.words < 1:
        raise SemsimError(f"{file} has a header that does not add up. If floret wrote it, use its .vec file.")
    if header.pruned >= 0:
        raise _quantized(file)
    if not (0 <= header.shortest <= MAX_NGRAM and 0 <= header.longest <= MAX_NGRAM):
        raise SemsimError(f"{file}: its header declares n-grams outside the limit of {MAX_NGRAM} characters")
    check_declared(file, header.words, header.dim, least_row_bytes=layout.AFTER_WORD.size)
    return header


def _read_input_matrix(source: _Source, header: layout.Header) -> Matrix:
    is_quantized, rows, dim = source.unpack(layout.MATRIX)
    if is_quantized:
        raise _quantized(source.file)
    if (rows, dim) != (header.words + header.buckets, header.dim):
        raise SemsimError(f"{source.file} is damaged: its matrix is {rows:,} by {dim:,}, which its header denies")
    if source.file.size is None:
        check_declared(source.file, rows, dim, least_row_bytes=4 * dim)
    return source.matrix(rows, dim)


def _quantized(file: VectorFile) -> SemsimError:
    return SemsimError(f"{file} is a quantized fastText model (.ftz), which semsim does not read. Use the .bin.")
