"""Word vectors as a witness: two small models of the corpus's lemmas, trained by the embeddings job."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semsim.cache import cached, code_digest, digest
from semsim.context import Context
from semsim.corpus.input import Corpus
from semsim.embeddings.job import EmbeddingJob
from semsim.mining.entity_types import NUMERIC_TYPES
from semsim.mining.tagged import TaggedText
from semsim.model import MODEL_FILE, Model
from semsim.recipes.building import build_options
from semsim.storage import pack_strings
from semsim_builtin.miners.ranked.words import Words

DIM = 100
MIN_COUNT = 4
# A narrow window finds words that can replace each other, where a wide one finds words of one topic.
SHARED = {"window": 2, "min_count": MIN_COUNT, "rate": 0.05}
WITH_NAMES = {"objective": "skipgram", "negative": 5}
WITH_TYPES = {"objective": "cbow", "negative": 10}
TOKENS_TO_TRAIN_ON, FEWEST_EPOCHS, MOST_EPOCHS = 50_000_000, 2, 8
NEIGHBOURS = 50
MOST_WORDS = 20_000
USUAL_WORDS = 4000
"""Among fewer words than this, a high rank says less."""


class Space:
    """Unit vectors for the `wanted` places in `Words.names`, and each one's nearest neighbours among them."""

    def __init__(self, words: Words, wanted: NDArray[np.intp], training: Mapping[str, Any]) -> None:
        wanted = wanted[words.counts[wanted] >= MIN_COUNT]
        self.words = wanted[np.argsort(-words.counts[wanted], kind="stable")][:MOST_WORDS]
        self.rows = np.full(len(words.names), -1)
        """Each word's row. The last row, of zeros, stands for a word with no vector."""
        self.rows[self.words] = np.arange(len(self.words))
        self.vectors = np.zeros((len(self.words) + 1, 2 * DIM), np.float32)
        if len(self.words) > 1:
            self.vectors[:-1] = _vectors(words, [words.names[word] for word in self.words], training)
        self.nearest = np.full((len(self.vectors), NEIGHBOURS), -2)
        self.crowding = np.ones(len(self.vectors), np.float32)
        """The mean cosine of the ten nearest."""
        self._find_neighbours()

    def cosines(self, first: NDArray[np.intp], second: NDArray[np.intp]) -> NDArray[np.float32]:
        return np.einsum("ij,ij->i", self.vectors[self.rows[first]], self.vectors[self.rows[second]])

    def ranks(self, first: NDArray[np.intp], second: NDArray[np.intp]) -> NDArray[np.float64]:
        """The place of `second` among the neighbours of `first`, from 1."""
        is_it = self.nearest[self.rows[first]] == self.rows[second][:, None]
        rank = np.where(is_it.any(1), is_it.argmax(1) + 1, 2 * NEIGHBOURS)
        return np.minimum(rank * max(1, USUAL_WORDS / len(self.vectors)), 2.0 * NEIGHBOURS)

    def _find_neighbours(self) -> None:
        count = len(self.words)
        size = min(NEIGHBOURS, count - 1)
        for start in range(0, count if size > 0 else 0, 500):
            rows = np.arange(start, min(start + 500, count))
            distances = -self.vectors[rows] @ self.vectors[:-1].T
            distances[rows - start, rows] = np.inf
            near = np.argpartition(distances, size - 1)[:, :size]
            near = np.take_along_axis(near, np.argsort(np.take_along_axis(distances, near, 1)), 1)
            self.nearest[rows, :size] = near
            self.crowding[rows] = -np.take_along_axis(distances, near[:, :10], 1).mean(1)


def _vectors(words: Words, names: Sequence[str], training: Mapping[str, Any]) -> NDArray[np.float32]:
    """One model sees each name, and the other only its type."""
    epochs = min(max(round(TOKENS_TO_TRAIN_ON / len(words.sample.ids)), FEWEST_EPOCHS), MOST_EPOCHS)
    halves = []
    for settings in (WITH_NAMES, WITH_TYPES):
        spellings = [
            token.entity if token.entity in NUMERIC_TYPES or (token.entity and settings is WITH_TYPES) else word
            for token, word in zip(words.tokens, words.spellings, strict=True)
        ]
        recipe = {**SHARED, **settings, "epochs": epochs, **training}
        model = _trained(words.sample, spellings, recipe, words.material.context)
        rows = np.array([model.key_to_index.get(name, -1) for name in names])
        half = (model.vectors[rows] - model.vectors.mean(0)) * (rows >= 0)[:, None]
        halves.append(half / np.maximum(np.linalg.norm(half, axis=1, keepdims=True), 1e-9))
    return np.hstack(halves) / np.float32(2**0.5)


def _trained(text: TaggedText, spellings: Sequence[str], training: Mapping[str, Any], context: Context) -> Model:
    def train(folder: Path) -> None:
        corpus = Corpus.from_python(text.lines(spellings), context.registry)
        job = build_options(EmbeddingJob, {"corpus": corpus, **recipe}, context.registry)
        job.run(Context(context.registry, seconds=context.seconds)).value.save(folder / MODEL_FILE, context.registry)

    recipe = {"tokenizer": "whitespace", "model": {"dim": DIM}, "training": training}
    content = [sha256(array.data).hexdigest() for array in (text.ids, pack_strings(spellings))]
    key = digest(content, recipe, code_digest(EmbeddingJob))
    return Model.open(cached("lemma-vectors", key, train) / MODEL_FILE, context.registry)
