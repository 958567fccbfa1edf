"""Passes vectors to and from gensim in memory. Each side gets its own copy."""

from typing import Any

import numpy as np

from semsim.errors import SemsimError
from semsim.queries.lookup import Lookup, StoredComposer


def keyed_vectors(model: Lookup) -> Any:
    try:
        from gensim.models import KeyedVectors
    except ImportError as error:
        raise SemsimError("this needs gensim: pip install gensim") from error
    keyed = KeyedVectors(model.vector_size)
    keyed.vectors = model.vectors.copy()
    keyed.index_to_key = list(model.index_to_key)
    keyed.key_to_index = dict(model.key_to_index)
    if model.counts is not None:
        keyed.expandos["count"] = model.counts.copy()
    return keyed


def model_arguments(source: Any) -> dict[str, Any]:
    """`source` is a `KeyedVectors`, or a model that has one as `wv`."""
    keyed = getattr(source, "wv", source)
    # gensim pads with None where a file had a word twice.
    rows = [row for row, key in enumerate(keyed.index_to_key) if key is not None]
    keys, vectors = [str(keyed.index_to_key[row]) for row in rows], keyed.vectors[rows]
    if not keys:
        raise SemsimError("these gensim vectors hold no words")
    if not (finite := np.isfinite(vectors).all(axis=1)).all():
        raise SemsimError(f"the vector of {keys[finite.argmin()]!r} holds NaN or infinity")
    counts = keyed.expandos["count"][rows].astype(np.int64) if "count" in keyed.expandos else None
    composer = None
    if getattr(keyed, "bucket", 0) and keyed.max_n:
        state = {"buckets": keyed.vectors_ngrams.copy(), "shortest": keyed.min_n, "longest": keyed.max_n}
        composer = StoredComposer({"name": "fasttext", "state": state}, None)
    return {"keys": keys, "vectors": vectors, "counts": counts, "composer": composer}
