"""Combines models' vectors by concatenation or sum, and cuts the result to its main axes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self, get_args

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
Floats = NDArray[np.float32]

WORDS_AT_ONCE = 4096


def combine(
    models: Iterable[Model | str | Path],
    method: Method = "concat",
    weights: Sequence[float] | None = None,
    *,
    centre: bool = False,
    drop_axes: Sequence[int] | None = None,
    dim: int | None = None,
    registry: Registry | None = None,
) -> Model:
    """One model of the words that all `models` have. Each part is scaled to the length of its weight, by default 1.

    `centre` first takes each part's mean direction away, and `drop_axes` so many of each part's main axes.
    `dim` keeps at most that many of the result's main axes.
    """
    registry = registry or installed()
    parts = [model if isinstance(model, Model) else load(model, registry=registry) for model in models]
    weights = checked_weights(weights, len(parts))
    if dim is not None and dim < 1:
        raise OptionError(f"dim must be at least 1, not {dim}")
    widths = [part.vector_size for part in parts]
    columns = first_columns(method, widths)
    drop_axes = checked_drops(drop_axes, widths)
    width = columns[-1] + widths[-1]
    words = [word for word in parts[0].index_to_key if all(word in part.key_to_index for part in parts[1:])]
    if not words:
        raise SemsimError("the models have no word in common")
    rows = [np.array([part.key_to_index[word] for word in words]) for part in parts]
    places = [
        Place(weight, column).fitted(part.vectors, own_rows, centre, dropped)
        for part, own_rows, weight, column, dropped in zip(parts, rows, weights, columns, drop_axes, strict=True)
    ]

    def joined(block: slice) -> Floats:
        vectors = np.zeros((len(rows[0][block]), width), np.float32)
        for part, own_rows, place in zip(parts, rows, places, strict=True):
            place.add(vectors, part.vectors[own_rows[block]])
        return vectors

    axes = _main_axes(map(joined, _blocks(len(words))), dim) if dim and dim < width else None
    vectors = np.empty((len(words), min(dim or width, width)), np.float32)
    for block in _blocks(len(words)):
        vectors[block] = _projected(joined(block), axes)
    shares = [
        Share(registry.name_of(part.composer), part.composer, place)
        for part, place in zip(parts, places, strict=True)
        if part.composer and place.weight
    ]
    counted = (part.counts[own] for part, own in zip(parts, rows, strict=True) if part.counts is not None)
    speller = next((part for part in parts if part.tokenizer), parts[0])
    return Model(
        words,
        vectors,
        counts=next(counted, None),
        tokenizer=speller.tokenizer,
        stages=speller.stages,
        stemmer=next((part.stemmer for part in parts if part.stemmer), None),
        composer=CombinedComposer(shares, width, axes) if shares else None,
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


def checked_drops(drop_axes: Sequence[int] | None, widths: Sequence[int]) -> list[int]:
    counts = [0] * len(widths) if drop_axes is None else list(drop_axes)
    if len(counts) != len(widths) or not all(0 <= count < width for count, width in zip(counts, widths, strict=True)):
        raise OptionError(f"drop_axes: expected a number for each part, below its width ({list(widths)}), got {counts}")
    return counts


def first_columns(method: Method, widths: Sequence[int]) -> list[int]:
    if method not in get_args(Method):
        raise OptionError(unknown_name("method", method, get_args(Method)))
    if method == "concat":
        return [sum(widths[:at]) for at in range(len(widths))]
    if len(set(widths)) > 1:
        raise OptionError(f"vectors of {' and '.join(map(str, widths))} dimensions cannot be summed; use concat")
    return [0] * len(widths)


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + WORDS_AT_ONCE) for start in range(0, count, WORDS_AT_ONCE))


def _main_axes(blocks: Iterable[Floats], count: int) -> Floats:
    """The first right singular vectors, as columns."""
    _, axes = np.linalg.eigh(sum((block.T @ block).astype(np.float64) for block in blocks))
    return np.ascontiguousarray(axes[:, ::-1][:, :count], np.float32)


def _projected(vectors: Floats, axes: Floats | None) -> Floats:
    return vectors if axes is None else vectors @ axes


@attrs.frozen(eq=False)
class Place:
    """How a part enters the combined vector."""

    weight: float
    column: int
    mean: Floats | None = None
    dropped: Floats | None = None

    def fitted(self, vectors: Floats, rows: NDArray[np.intp], centre: bool, drop_axes: int) -> "Place":
        def directions(place: Place) -> Iterator[Floats]:
            return (place._direction(vectors[rows[block]]) for block in _blocks(len(rows)))

        mean = np.sum([block.sum(axis=0) for block in directions(self)], axis=0) / len(rows) if centre else None
        centred = attrs.evolve(self, mean=mean)
        return attrs.evolve(centred, dropped=_main_axes(directions(centred), drop_axes)) if drop_axes else centred

    def add(self, target: Floats, part: Floats) -> None:
        target[..., self.column : self.column + part.shape[-1]] += self.weight * self._direction(part)

    def _direction(self, part: Floats) -> Floats:
        direction = unit(part)
        if self.mean is not None:
            direction = unit(direction - self.mean * direction.any(axis=-1, keepdims=True))
        if self.dropped is not None:
            direction = unit(direction - direction @ self.dropped @ self.dropped.T)
        return direction


@attrs.frozen
class Share:
    name: str
    composer: Composer
    place: Place


class CombinedComposer(Composer):
    """Combines the vectors that a combination's parts build for a word. A part with none adds zeros."""

    def __init__(self, shares: Sequence[Share], dim: int, axes: Floats | None = None) -> None:
        self.shares = shares
        self.dim = dim
        self.axes = axes

    def pieces(self, word: str) -> list[str]:
        """Those that several parts have are listed once."""
        pieces: list[str] = []
        for share in self.shares:
            pieces += [piece for piece in share.composer.pieces(word) if piece not in pieces]
        return pieces

    def vector(self, word: str) -> Floats | None:
        known = [(share, part) for share in self.shares if (part := share.composer.vector(word)) is not None]
        vector = np.zeros(self.dim, np.float32)
        for share, part in known:
            share.place.add(vector, part)
        return _projected(vector, self.axes) if known else None

    def get_state(self) -> State:
        shares = [
            {"name": share.name, "composer": share.composer.get_state(), **attrs.asdict(share.place)}
            for share in self.shares
        ]
        return {"shares": shares, "dim": self.dim, "axes": self.axes}

    @classmethod
    def from_state(cls, state: State, registry: Registry) -> Self:
        def share(name: str, composer: State, **place: Any) -> Share:
            return Share(name, registry.find("composer", name).from_state(composer, registry), Place(**place))

        return cls([share(**stored) for stored in state["shares"]], state["dim"], state.get("axes"))
