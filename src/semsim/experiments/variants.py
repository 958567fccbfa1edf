"""Expands a recipe's `grid` into the jobs that it stands for."""

import json
import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import attrs

from semsim.errors import OptionError, SemsimError
from semsim.experiments.subruns import inner_draft, inner_job
from semsim.job import Job
from semsim.options import option
from semsim.recipes.building import build_options
from semsim.recipes.drafts import GRID, Draft, flattened
from semsim.recipes.files import recipe_name

MOST_RUNS = 2000
SEED_KEYS = ("training.seed", "seed")
TOO_MANY = f"a grid may hold at most {MOST_RUNS:,} runs"


@attrs.frozen(kw_only=True)
class Grid:
    variants: list[Any] = option([], "recipes' names, or settings with `recipe`, `name`, `group` or `repeats`")
    vary: dict[str, Any] = option({}, "a list of values for each setting; every variant runs with every mix of them")
    repeats: int | None = option(None, "runs of each variant, with successive seeds", at_least=1, at_most=MOST_RUNS)
    keep_models: bool = option(False, "keep all of each run's files, and not only its recipe, results and report")


@attrs.frozen(kw_only=True)
class _GridKey:
    grid: Grid


@attrs.frozen(kw_only=True)
class _Heading:
    """The keys of a variant that are not settings."""

    recipe: Any = None
    name: str | int | float | None = None
    group: str | None = None
    repeats: int | None = option(None, "", at_least=1, at_most=MOST_RUNS)


@attrs.frozen
class Variant:
    name: str
    group: str
    recipe: Any
    jobs: list[Job]
    """One for each seed."""


def grid_of(draft: Draft) -> Grid:
    return build_options(_GridKey, draft.split([GRID])[0], draft.registry).grid


def expand(draft: Draft, repeats: int = 1, group: str = "") -> Iterator[Variant]:
    """A variant whose recipe holds a grid of its own becomes a group."""
    grid, (_, shared) = grid_of(draft), draft.split([GRID])
    for settings, varied in _mixes(grid):
        given = {**settings, **varied}
        keys = {key: given.pop(key) for key in attrs.fields_dict(_Heading) if key in given}
        name = _name(settings, varied)
        try:
            heading = build_options(_Heading, keys, draft.registry)
            own = inner_draft(shared, heading.recipe).changed(given)
            count = heading.repeats or grid.repeats or repeats
            if GRID in own.data:
                yield from expand(own, count, " / ".join(filter(None, [group, name])))
            else:
                yield Variant(name, heading.group or group, heading.recipe, _seeded(own, count))
        except SemsimError as error:
            raise OptionError(f"variant {name!r}: {error}") from error


def _mixes(grid: Grid) -> Iterator[tuple[Mapping[str, Any], dict[str, Any]]]:
    """Each listed variant with each mix of the varied values."""
    axes = dict(_axes(grid.vary, ""))
    if not (grid.variants or axes or grid.repeats):
        raise OptionError("grid: give `variants`, `vary` or `repeats`")
    if math.prod(map(len, axes.values())) * max(len(grid.variants), 1) > MOST_RUNS:
        raise OptionError(TOO_MANY)
    for variant, *values in product(grid.variants or [{}], *axes.values()):
        yield variant if isinstance(variant, Mapping) else {"recipe": variant}, dict(zip(axes, values, strict=True))


def _axes(vary: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for key, values in vary.items():
        if isinstance(values, Mapping):
            yield from _axes(values, f"{prefix}{key}.")
        elif isinstance(values, list | tuple | range) and values:
            yield f"{prefix}{key}", list(values)
        else:
            raise OptionError(f"grid.vary.{prefix}{key}: expected a list of values, such as [5, 10], got {values!r}")


def _name(settings: Mapping[str, Any], varied: Mapping[str, Any]) -> str:
    named = settings.get("name") is not None
    shown = flattened(varied if named else {**settings, **varied})
    words = [str(settings["name"])] if named else []
    if recipe := shown.pop("recipe", None):
        words.append(recipe_name(str(recipe)))
    for key, value in shown.items():
        if key not in attrs.fields_dict(_Heading):
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
            words.append(f"{key}={text}")
    return ", ".join(words) or "base"


def _seeded(draft: Draft, repeats: int) -> list[Job]:
    first = inner_job(draft)
    if repeats == 1:
        return [first]
    settings = flattened(first.to_recipe(draft.registry))
    key = next((key for key in SEED_KEYS if key in settings), None)
    if key is None:
        raise OptionError(f"`repeats` needs one seed to change, as {' or '.join(SEED_KEYS)}, and this job has none")
    return [first, *(inner_job(draft.changed({key: settings[key] + more})) for more in range(1, repeats))]
