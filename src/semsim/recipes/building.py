"""Builds options and components from a recipe's plain data, strictly, and describes them again."""

import math
import operator
import os
import re
from collections.abc import Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import attrs

from semsim.errors import OptionError, SemsimError, unknown_name
from semsim.options import REQUIRED, Pluggable, RecipeValue, default_of, options_of
from semsim.paths import user_path
from semsim.recipes.hints import DECIMAL_COMMA_HINT, misplaced_option, unknown_key
from semsim.registry import Registry

T = TypeVar("T")

TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    Path: "a path",
    NoneType: "null",
    list: "a list",
}


def build(cls: type[T] | Any, value: Any, registry: Registry, **inherited: Any) -> T:
    """Make a `cls` from its recipe form. `inherited` stands in for a recipe's top-level keys."""
    return _Builder(registry, inherited).build(cls, value, "")


def describe(value: Any, registry: Registry) -> Any:
    """The recipe form of `value`, with every default filled in."""
    if isinstance(value, Pluggable):
        name, options = registry.name_of(value), describe_options(value, registry)
        return {name: options} if options else name
    if isinstance(value, RecipeValue):
        return value.to_recipe()
    if attrs.has(type(value)):
        return describe_options(value, registry)
    if isinstance(value, list | tuple):
        return [describe(item, registry) for item in value]
    if isinstance(value, Mapping):
        return {key: describe(item, registry) for key, item in value.items()}
    return str(value) if isinstance(value, Path) else value


def describe_options(value: Any, registry: Registry) -> dict[str, Any]:
    return {field.name: describe(getattr(value, field.name), registry) for field in options_of(type(value))}


def build_options(cls: type[T], options: Mapping[str, Any], registry: Registry) -> T:
    """Make the class `cls` from a whole recipe, whose top-level keys its components may inherit."""
    defaults = {field.name: default_of(field) for field in options_of(cls)}
    return _Builder(registry, {**defaults, **options}, cls).section(cls, options, "")


class _PlacedError(OptionError):
    """Already says where in the recipe it is."""


class _WrongTypeError(_PlacedError):
    pass


@attrs.frozen
class _Builder:
    registry: Registry
    top_level: Mapping[str, Any]
    recipe: type | None = None

    def build(self, cls: Any, value: Any, place: str) -> Any:
        try:
            return self._build(cls, value, place)
        except _PlacedError:
            raise
        except (SemsimError, ValueError) as error:
            raise _PlacedError(_at(place, str(error))) from error

    def section(self, cls: type[T], value: Any, place: str) -> T:
        value = {} if value is None else value
        if not isinstance(value, Mapping):
            raise _wrong_type(cls, value, place)
        fields = {field.name: field for field in options_of(cls)}
        for key in value:
            if key not in fields:
                raise _PlacedError(_at(place, unknown_key(key, cls, self.recipe or cls)))
        hints = get_type_hints(cls)
        arguments = {}
        for name, field in fields.items():
            fallback = self.top_level.get(name, REQUIRED) if field.metadata.get("inherited") else None
            given = value.get(name, default_of(field) if fallback is None else fallback)
            if given is REQUIRED:
                raise _PlacedError(f"{_join(place, name)} is required")
            arguments[field.alias or name] = built = self.build(hints[name], given, _join(place, name))
            _check_bounds(built, field.metadata, _join(place, name))
        return cls(**arguments)

    def _build(self, cls: Any, value: Any, place: str) -> Any:
        origin, arguments = get_origin(cls), get_args(cls)
        if cls is Any:
            return value
        if origin in (Union, UnionType):
            return self._union(cls, value, place)
        if origin is Literal:
            if value in arguments:
                return value
            if isinstance(value, str):
                raise _WrongTypeError(_at(place, unknown_name("value", value, map(str, arguments))))
        elif origin is list:
            items = value if isinstance(value, list | tuple) else [] if value is None else [value]
            return [self.build(arguments[0], item, _join(place, at)) for at, item in enumerate(items)]
        elif origin is dict:
            if isinstance(value, Mapping):
                return {str(key): self.build(arguments[1], value[key], _join(place, key)) for key in value}
        elif issubclass(cls, RecipeValue):
            return value if isinstance(value, cls) else cls.from_recipe(value, self.registry)
        elif issubclass(cls, Pluggable):
            return self._component(cls.kind, value, place)
        elif attrs.has(cls):
            return self.section(cls, value, place)
        else:
            return _scalar(cls, value, place)
        raise _wrong_type(cls, value, place)

    def _union(self, cls: Any, value: Any, place: str) -> Any:
        if value is None and NoneType in get_args(cls):
            return None
        for member in get_args(cls):
            try:
                return self.build(member, value, place)
            except _WrongTypeError:
                if sum(other is not NoneType for other in get_args(cls)) == 1:
                    raise
        raise _wrong_type(cls, value, place)

    def _component(self, kind: str, value: Any, place: str) -> Any:
        if isinstance(value, str):
            value = {value: None}
        for key in value if isinstance(value, Mapping) else ():
            if key not in self.registry.names(kind) and (hint := misplaced_option(key, kind, place, self.registry)):
                raise _PlacedError(_at(place, hint))
        if not isinstance(value, Mapping) or len(value) != 1:
            expected = f"expected one {kind}, as `name` or `{{name: {{option: value}}}}`, got {value!r}"
            raise _WrongTypeError(_at(place, expected))
        ((name, options),) = value.items()
        cls = self.registry.find(kind, name)
        if options is not None and not isinstance(options, Mapping) and options_of(cls):
            options = {options_of(cls)[0].name: options}  # `{ngram: 3}` sets the first option
        return self.section(cls, options, _join(place, name))


def _scalar(cls: type, value: Any, place: str) -> Any:
    value = value.item() if hasattr(value, "dtype") else value
    is_number = type(value) is int or (type(value) is float and math.isfinite(value))
    if cls is float and is_number:
        return float(value)
    if cls is int and is_number and value == int(value):
        return int(value)
    if cls is Path and isinstance(value, str | os.PathLike):
        return user_path(value).absolute()
    if cls not in (int, float) and isinstance(value, cls):
        return value
    raise _wrong_type(cls, value, place)


def _check_bounds(value: Any, bounds: Mapping[str, Any], place: str) -> None:
    for number in value if isinstance(value, list) else [value]:
        if not isinstance(number, int | float):
            continue
        for name, holds in (("at_least", operator.ge), ("above", operator.gt), ("at_most", operator.le)):
            if (bound := bounds.get(name)) is not None and not holds(number, bound):
                raise _PlacedError(_at(place, f"must be {name.replace('_', ' ')} {bound:,}, got {number}"))


def _wrong_type(cls: Any, value: Any, place: str) -> _WrongTypeError:
    hint = DECIMAL_COMMA_HINT if re.fullmatch(r"-?\d+(,\d+)+", str(value)) else ""
    return _WrongTypeError(_at(place, f"expected {type_name(cls)}, got {value!r:.80}.{hint}"))


def type_name(cls: Any) -> str:
    """What a recipe may give for a field of type `cls`, in words."""
    origin = get_origin(cls)
    if origin is Literal:
        return " or ".join(map(str, get_args(cls)))
    if origin in (Union, UnionType):
        return " or ".join(map(type_name, get_args(cls)))
    return TYPE_NAMES.get(origin or cls, "keys with values")


def _join(place: str, key: object) -> str:
    return f"{place}.{key}" if place else str(key)


def _at(place: str, message: str) -> str:
    return f"{place}: {message}" if place else message
