"""How a component declares its options: as the fields of an attrs class."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Self

import attrs

if TYPE_CHECKING:
    from semsim.registry import Registry

REQUIRED: Any = attrs.NOTHING


class Pluggable(ABC):
    """The base of every kind of component. A field of such a type takes a name, or a name with options."""

    kind: ClassVar[str]


class RecipeValue(ABC):
    """A field type that reads and writes its own recipe form."""

    @classmethod
    @abstractmethod
    def from_recipe(cls, value: Any, registry: "Registry") -> Self: ...

    @abstractmethod
    def to_recipe(self) -> Any: ...


def option(
    default: Any,
    help: str,
    *,
    at_least: float | None = None,
    above: float | None = None,
    at_most: float | None = None,
) -> Any:
    """A plain option. The bounds apply to numbers, in a list too."""
    bounds = {"at_least": at_least, "above": above, "at_most": at_most}
    if isinstance(default, list | dict):
        default = attrs.Factory(default.copy)
    return attrs.field(default=default, kw_only=True, metadata={"help": help, **bounds})


def choice(default: Any, help: str) -> Any:
    """An option that holds components or a section, with its default spelt as in a recipe."""
    return attrs.field(kw_only=True, metadata={"help": help, "default": default})


def inherited(help: str) -> Any:
    """An option whose default is the recipe's top-level key of the same name, such as `language`."""
    return attrs.field(kw_only=True, metadata={"help": help, "inherited": True})


def options_of(cls: type) -> list["attrs.Attribute[Any]"]:
    """The fields that a recipe may set. Those with `init=False` are the component's own state."""
    return [field for field in attrs.fields(cls) if field.init] if attrs.has(cls) else []


def default_of(field: "attrs.Attribute[Any]") -> Any:
    """The default as a recipe would spell it, or REQUIRED."""
    default: Any = field.metadata.get("default", field.default)
    return default.factory() if hasattr(default, "factory") else default


def walk(value: Any) -> Iterator[Any]:
    """Everything held in the options of `value`, innermost first, and then `value` itself."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from walk(item)
    elif not isinstance(value, RecipeValue):
        for field in options_of(type(value)):
            yield from walk(getattr(value, field.name))
    yield value
