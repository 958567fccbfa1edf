from pathlib import Path

import attrs
import numpy as np

from semsim.model import Model
from semsim.options import option
from semsim.queries.precision import row_blocks
from semsim.registry import Registry
from semsim.vector_files import VectorFile, VectorFormat, created
from semsim_builtin.formats.fasttext import layout
from semsim_builtin.formats.fasttext.reading import read_model
from semsim_builtin.formats.rows import check_writable


@attrs.frozen
class FastText(VectorFormat):
    """fastText's .bin, in which unseen words get vectors from their n-grams."""

    buckets: int | None = option(None, "rows for n-grams, at most; fewer collide more", at_least=1, at_most=10**9)

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return head.startswith(layout.MAGIC) or layout.predates_version_11(head)

    @classmethod
    def read(cls, file: VectorFile) -> Model:
        return read_model(file)

    def write(self, model: Model, path: Path, registry: Registry) -> None:
        from semsim_builtin.formats.fasttext.hashing import hashed_ngrams

        check_writable(model)
        ngrams = hashed_ngrams(model, self.buckets)
        words, dim = [key.encode() for key in model.index_to_key], model.vector_size
        counts = range(len(words), 0, -1) if model.counts is None else np.maximum(model.counts, 1).tolist()
        header = layout.Header(
            dim=dim,
            buckets=len(ngrams.buckets),
            shortest=ngrams.shortest,
            longest=ngrams.longest,
            entries=len(words),
            words=len(words),
            tokens=sum(counts),
        )
        with created(path) as stream:
            stream.write(layout.HEADER.pack(*header))
            entries = zip(words, counts, strict=True)
            stream.write(b"".join([word + layout.AFTER_WORD.pack(count, 0) for word, count in entries]))
            stream.write(layout.MATRIX.pack(False, len(words) + header.buckets, dim))
            for rows in row_blocks(len(words), layout.WORDS_AT_ONCE):
                # A known word is the mean of its own row and its n-grams, so its own row can make that come right.
                sums, pieces = ngrams.sums(words[rows])
                stream.write((model.vectors[rows] * (pieces + 1) - sums).tobytes())
            for rows in row_blocks(header.buckets):
                stream.write(ngrams.buckets[rows].tobytes())
            stream.write(layout.MATRIX.pack(False, len(words), dim))
            for rows in row_blocks(len(words)):
                stream.write(bytes(model.vectors[rows].nbytes))  # the output weights, which a model does not keep
