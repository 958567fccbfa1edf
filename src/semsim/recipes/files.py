"""Finds recipes by path or name, and follows `extends`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from semsim.errors import OptionError, unknown_name
from semsim.paths import user_path
from semsim.recipes.merging import merge
from semsim.recipes.syntax import MAX_BYTES, MAX_DEPTH, parse_yaml
from semsim.textfiles import TextFile

RecipeSource = str | Path | Mapping[str, Any]
"""A recipe's path, the name of a bundled one, or its data."""

_PACKAGED = Path(__file__).parent / "bundled"
BUNDLED = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "recipes"  # editable install


def bundled_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED.glob("*.yaml"))}


def read_recipe(source: RecipeSource) -> dict[str, Any]:
    """The recipe's data, merged over everything that it extends."""
    if isinstance(source, Mapping):
        return _extend(dict(source), Path(), ())
    return _read(find_recipe(str(source), Path(), ()), ())


def recipe_name(source: RecipeSource) -> str:
    return "recipe" if isinstance(source, Mapping) else Path(source).stem


def find_recipe(name: str, folder: Path, children: tuple[Path, ...]) -> Path:
    bundled = bundled_recipes()
    given = folder / user_path(name)
    candidates = [
        given,
        Path(f"{given}.yaml"),
        bundled.get(name.removeprefix("recipes/").removesuffix(".yaml")),
    ]
    found = [path.resolve() for path in candidates if path and path.is_file()]
    for path in found:
        if path not in children:  # a user's word2vec.yaml may extend the bundled word2vec
            return path
    if found:
        raise OptionError(f"{found[0]} extends itself")
    raise OptionError(f"no such file, and {unknown_name('bundled recipe', name, bundled)}")


def _read(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise OptionError(f"{path} is larger than a recipe may be ({MAX_BYTES // 1024} KiB)")
    if len(children) >= MAX_DEPTH:
        raise OptionError(f"{path}: recipes extend each other more than {MAX_DEPTH} deep")
    recipe = parse_yaml(TextFile(path, remedy="Save it as UTF-8.").read(), str(path))
    if not isinstance(recipe, dict):
        raise OptionError(f"{path} is not a recipe: expected keys with values, such as `extends: word2vec`")
    return _extend(recipe, path.parent, (*children, path))


def _extend(recipe: dict[str, Any], folder: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    parent = recipe.pop("extends", None)
    if parent is None:
        return recipe
    if not isinstance(parent, str | Path):
        raise OptionError(f"extends: expected one recipe's name or path, got {parent!r}")
    return merge(_read(find_recipe(str(parent), folder, children), children), recipe)
