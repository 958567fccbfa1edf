"""Word vectors to query, under the names of gensim's `KeyedVectors`."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from semsim.characters import normalize
from semsim.errors import UnknownWordError
from semsim.frozen import Frozen
from semsim.protocols import Composer, Stage, Tokenizer
from semsim.registry import Registry, installed
from semsim.storage import StoredFormat, pack_strings, unpack_strings

MODEL = StoredFormat("model", 1)
MODEL_FILE = "model.safetensors"


class Model:
    def __init__(
        self,
        keys: Sequence[str],
        vectors: NDArray[np.float32],
        *,
        counts: NDArray[np.int64] | None = None,
        tokenizer: Frozen[Tokenizer] | None = None,
        stages: Sequence[Frozen[Stage]] = (),
        composer: Composer | None = None,
    ) -> None:
        self.index_to_key = list(keys)
        self.vectors = vectors
        self.counts = counts
        self.tokenizer = tokenizer
        self.stages = stages
        self.composer = composer

    @cached_property
    def key_to_index(self) -> dict[str, int]:
        return {key: index for index, key in enumerate(self.index_to_key)}

    @property
    def vector_size(self) -> int:
        return int(self.vectors.shape[1])

    def __len__(self) -> int:
        return len(self.vectors)

    def tokenize(self, text: str) -> list[str]:
        """Cut `text` as the model's corpus was cut."""
        tokens = self.tokenizer.component.tokenize(text) if self.tokenizer else normalize(text).split()
        for stage in self.stages:
            tokens = stage.component.rewrite_tokens(tokens)
        return tokens

    def spelling(self, word: str) -> str:
        """`word` as the vocabulary would spell it. Several tokens are joined as a phrase."""
        return word if word in self.key_to_index else "_".join(self.tokenize(word))

    def __contains__(self, word: str) -> bool:
        return self._find(word) is not None

    def __getitem__(self, word: str) -> NDArray[np.float32]:
        vector = self._find(word)
        if vector is None:
            raise UnknownWordError(f"{word!r} has no vector")
        return vector

    def _find(self, word: str) -> NDArray[np.float32] | None:
        key = self.spelling(word)
        if key in self.key_to_index:
            return self.vectors[self.key_to_index[key]]
        return self.composer.vector(key) if self.composer and key else None

    def save(self, path: str | Path, registry: Registry | None = None) -> None:
        composer = self.composer and {
            "name": (registry or installed()).name_of(self.composer),
            "state": self.composer.get_state(),
        }
        state = {
            "keys": pack_strings(self.index_to_key),
            "vectors": self.vectors,
            "counts": self.counts,
            "tokenizer": self.tokenizer and self.tokenizer.state,
            "stages": [stage.state for stage in self.stages],
            "composer": composer,
        }
        MODEL.save(Path(path), state)

    @classmethod
    def open(cls, path: Path, registry: Registry | None = None) -> Self:
        state = MODEL.load(path)
        registry = registry or installed()
        composer = state["composer"]
        return cls(
            unpack_strings(state["keys"]),
            state["vectors"],
            counts=state["counts"],
            tokenizer=state["tokenizer"] and Frozen(Tokenizer, state["tokenizer"], registry),
            stages=[Frozen(Stage, stage, registry) for stage in state["stages"]],
            composer=composer and registry.find("composer", composer["name"]).from_state(composer["state"], registry),
        )
