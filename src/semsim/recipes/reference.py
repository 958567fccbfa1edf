"""A component's documentation, from its class."""

import inspect
import json
from collections.abc import Iterator
from typing import Literal, get_origin, get_type_hints

from semsim.options import REQUIRED, Pluggable, RecipeValue, default_of, options_of
from semsim.recipes.building import type_name


def summary(cls: type) -> str:
    return " ".join((inspect.getdoc(cls) or "").partition("\n\n")[0].split())


def option_lines(cls: type, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each option as (`name: default`, its meaning), with a section's options spelt as dotted keys."""
    hints = get_type_hints(cls)
    for field in options_of(cls):
        name, hint, meaning = prefix + field.name, hints[field.name], field.metadata.get("help", "")
        if isinstance(hint, type) and options_of(hint) and not issubclass(hint, Pluggable | RecipeValue):
            yield from option_lines(hint, f"{name}.")
        elif field.metadata.get("inherited"):
            yield f"{name}: (the recipe's)", meaning
        elif (default := default_of(field)) is REQUIRED:
            yield f"{name}: (required)", meaning
        else:
            shown = default if isinstance(default, str) else json.dumps(default, ensure_ascii=False, default=str)
            yield (
                f"{name}: {shown}",
                f"{meaning}: {type_name(hint)}" if get_origin(hint) is Literal else meaning,
            )
