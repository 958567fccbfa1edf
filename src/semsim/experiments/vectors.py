"""Combines models' vectors by concatenation or sum."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, Self, get_args

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.errors import OptionError, SemsimError, unknown_name
from semsim.loading import load
from semsim.model import Model
from semsim.protocols import Composer
from semsim.queries.lookup import unit
from semsim.registry import Registry, installed
from semsim.storage import State

Method = Literal["concat", "sum"]

WORDS_AT_ONCE = 4096


def combine(
    models: Iterable[Model | str | Path],
    method: Method = "concat",
    weights: Sequence[float] | None = None,
    *,
    registry: Registry | None = None,
) -> Model:
    """One model of the words that all `models` have. Each part is scaled to the length of its weight, by default 1."""
    registry = registry or installed()
    parts = [model if isinstance(model, Model) else load(model, registry=registry) for model in models]
    weights = checked_weights(weights, len(parts))
    widths = [part.vector_size for part in parts]
    columns = first_columns(method, widths)
    dim = columns[-1] + widths[-1]
    words = [word for word in parts[0].index_to_key if all(word in part.key_to_index for part in parts[1:])]
    if not words:
        raise SemsimError("the models have no word in common")
    vectors = np.zeros((len(words), dim), np.float32)
    shares, counts = [], None
    for part, weight, column in zip(parts, weights, columns, strict=True):
        rows = np.array([part.key_to_index[word] for word in words])
        for start in range(0, len(rows), WORDS_AT_ONCE):
            block = slice(start, start + WORDS_AT_ONCE)
            _add_scaled(vectors[block], part.vectors[rows[block]], weight, column)
        if part.composer and weight:
            shares.append(Share(registry.name_of(part.composer), part.composer, weight, column))
        if counts is None and part.counts is not None:
            counts = part.counts[rows]
    speller = next((part for part in parts if part.tokenizer), parts[0])
    return Model(
        words,
        vectors,
        counts=counts,
        tokenizer=speller.tokenizer,
        stages=speller.stages,
        stemmer=next((part.stemmer for part in parts if part.stemmer), None),
        composer=CombinedComposer(shares, dim) if shares else None,
    )


def checked_weights(weights: Sequence[float] | None, parts: int) -> list[float]:
    if parts < 2:
        raise OptionError(f"a combination needs at least two parts, not {parts}")
    weights = [1.0] * parts if weights is None else list(map(float, weights))
    if len(weights) != parts:
        raise OptionError(f"weights: expected one for each of the {parts} parts, got {len(weights)}")
    if not any(weights) or not all(0 <= weight < math.inf for weight in weights):
        raise OptionError(f"weights: expected numbers that are not negative and not all zero, got {weights}")
    return weights


def first_columns(method: Method, widths: Sequence[int]) -> list[int]:
    if method not in get_args(Method):
        raise OptionError(unknown_name("method", method, get_args(Method)))
    if method == "concat":
        return [sum(widths[:at]) for at in range(len(widths))]
    if len(set(widths)) > 1:
        raise OptionError(f"vectors of {' and '.join(map(str, widths))} dimensions cannot be summed; use concat")
    return [0] * len(widths)


def _add_scaled(target: NDArray[np.float32], part: NDArray[np.float32], weight: float, column: int) -> None:
    target[..., column : column + part.shape[-1]] += weight * unit(part)


@attrs.frozen
class Share:
    name: str
    composer: Composer
    weight: float
    column: int


class CombinedComposer(Composer):
    """Combines the vectors that a combination's parts build for a word. A part with none adds zeros."""

    def __init__(self, shares: Sequence[Share], dim: int) -> None:
        self.shares = shares
        self.dim = dim

    def pieces(self, word: str) -> list[str]:
        return [piece for share in self.shares for piece in share.composer.pieces(word)]

    def vector(self, word: str) -> NDArray[np.float32] | None:
        known = [(share, part) for share in self.shares if (part := share.composer.vector(word)) is not None]
        vector = np.zeros(self.dim, np.float32)
        for share, part in known:
            _add_scaled(vector, part, share.weight, share.column)
        return vector if known else None

    def get_state(self) -> State:
        shares = [
            {**attrs.asdict(share, recurse=False), "composer": share.composer.get_state()} for share in self.shares
        ]
        return {"shares": shares, "dim": self.dim}

    @classmethod
    def from_state(cls, state: State, registry: Registry) -> Self:
        def share(stored: State) -> Share:
            composer = registry.find("composer", stored["name"]).from_state(stored["composer"], registry)
            return Share(stored["name"], composer, stored["weight"], stored["column"])

        return cls(list(map(share, state["shares"])), state["dim"])
