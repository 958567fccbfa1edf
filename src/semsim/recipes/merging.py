"""Lays one recipe's data over another's. Nothing is changed in place."""

from collections.abc import Iterable, Mapping
from typing import Any

from semsim.errors import OptionError
from semsim.recipes.syntax import parse_yaml


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Sections merge key by key; lists, plain values and a different component replace what was there."""
    return {**base, **{key: _merged(base.get(key), value) for key, value in changes.items()}}


def override(recipe: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Apply changes whose keys may be dotted paths, such as `model.inputs.1.ngram.size`."""
    result = dict(recipe)
    for path, value in overrides.items():
        first, *rest = str(path).split(".")
        result[first] = _set(result.get(first), rest, value, path)
    return result


def parse_settings(settings: Iterable[str]) -> dict[str, Any]:
    """Read the KEY=VALUE arguments of `--set`."""
    overrides = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise OptionError(f"--set {setting}: expected KEY=VALUE, such as training.epochs=5")
        overrides[key.strip()] = parse_yaml(value, f"--set {key}")
    return overrides


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, Mapping) and isinstance(new, Mapping)):
        return new
    if _is_component(old) and _is_component(new) and old.keys() != new.keys():
        return new
    return merge(old, new)


def _is_component(value: Mapping[str, Any]) -> bool:
    return len(value) == 1 and all(isinstance(options, Mapping) for options in value.values())


def _set(old: Any, keys: list[str], value: Any, path: str) -> Any:
    if not keys:
        return _merged(old, value)
    key, *rest = keys
    if isinstance(old, list):
        if not key.isdecimal() or int(key) >= len(old):
            raise OptionError(f"{path}: expected a position below {len(old)} in a list, got {key!r}")
        return [_set(item, rest, value, path) if at == int(key) else item for at, item in enumerate(old)]
    section = old if isinstance(old, Mapping) else {}
    return {**section, key: _set(section.get(key), rest, value, path)}
