"""A recipe before it is built. Grids and combinations hand their settings down to the recipes that they name."""

import os
from collections.abc import Collection, Mapping
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import attrs

from semsim.corpus.input import Corpus, TextInput
from semsim.errors import OptionError
from semsim.recipes.files import RecipeSource, find_recipe, read_recipe
from semsim.recipes.merging import override
from semsim.recipes.syntax import MAX_DEPTH
from semsim.registry import Registry

if TYPE_CHECKING:
    from semsim.job import Job

DEFAULT_JOB = "embeddings"
GRID = "grid"

Settings = Mapping[str, Any]
"""Keys may be dotted, as with `--set`."""


@attrs.frozen
class Draft:
    registry: Registry
    layers: tuple[Settings, ...]
    """Later ones win. They stay apart because a key such as `model.inputs.1` needs the recipe below it."""
    files: tuple[Path, ...] = ()
    """The recipes that led here."""
    corpora: dict[str, Corpus] = attrs.field(factory=dict)
    """One object for each corpus, so that all the jobs share one reading of it."""

    @classmethod
    def of(cls, source: RecipeSource, changes: Settings, registry: Registry) -> Self:
        if isinstance(source, Mapping):
            return cls(registry, (read_recipe(source), changes))
        if not isinstance(source, str | os.PathLike):
            raise OptionError(
                f"expected a recipe's name, path or dict, got a {type(source).__name__}. "
                'The text comes second: semsim.run("word2vec", corpus=texts)'
            )
        return cls(registry, ()).over(os.fspath(source)).changed(changes)

    @property
    def data(self) -> dict[str, Any]:
        return reduce(override, self.layers, {})

    def changed(self, settings: Settings) -> Self:
        return attrs.evolve(self, layers=(*self.layers, settings))

    def over(self, recipe: Any) -> Self:
        """These settings, laid over the recipe of that name or path, if there is one."""
        if recipe is None:
            return self
        if not isinstance(recipe, str | Path):
            raise OptionError(f"recipe: expected a name or a path, got {recipe!r}")
        if len(self.files) >= MAX_DEPTH:
            raise OptionError(f"recipes name each other more than {MAX_DEPTH} deep")
        folder = self.files[-1].parent if self.files else Path()
        nearest = find_recipe(str(recipe), folder, ())
        try:
            path = find_recipe(str(recipe), folder, self.files)
        except OptionError as error:
            raise OptionError(
                f"{nearest.stem} cannot be a variant or a part of itself. "
                "To compare models, start from a grid: semsim run compare-main --set 'grid.variants=[word2vec, ngram]'"
            ) from error
        return attrs.evolve(self, layers=(read_recipe(path), *self.layers), files=(*self.files, path))

    def split(self, keys: Collection[str]) -> tuple[dict[str, Any], Self]:
        """The values of these top-level keys, and a draft of the rest."""
        rest = tuple(
            {key: value for key, value in layer.items() if str(key).partition(".")[0] not in keys}
            for layer in self.layers
        )
        return {key: value for key, value in self.data.items() if key in keys}, attrs.evolve(self, layers=rest)

    def job(self) -> "Job":
        """Build the job, which checks every option."""
        data = self.data
        name, rest = (GRID, self) if GRID in data else (data.get("job", DEFAULT_JOB), self.split(["job"])[1])
        job: Job = self.registry.find("job", str(name)).from_draft(rest)
        if isinstance(job, TextInput):
            job.corpus = self.corpora.setdefault(str(job.corpus), job.corpus)
        return job


def factored(recipes: list[dict[str, Any]]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What filled recipes have in common, and the settings that turn that into each of them."""
    flat = [flattened(recipe) for recipe in recipes]
    common = {
        key: value for key, value in flat[0].items() if all(key in other and other[key] == value for other in flat)
    }
    return override({}, common), [{key: one[key] for key in one if key not in common} for one in flat]


def flattened(recipe: Settings) -> dict[str, Any]:
    """With the keys of its sections dotted, as in `training.seed`."""
    flat: dict[str, Any] = {}
    for key, value in recipe.items():
        is_section = isinstance(value, Mapping) and value and not any("." in str(inner) for inner in value)
        flat |= {f"{key}.{inner}": value[inner] for inner in value} if is_section else {key: value}
    return flat
