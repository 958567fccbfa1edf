"""Says which key was probably meant, when a recipe has one that is not valid where it stands."""

from typing import get_type_hints

from semsim.errors import unknown_name
from semsim.options import options_of
from semsim.registry import Registry

DECIMAL_COMMA_HINT = " Write numbers with a decimal point and no commas."
PEER_NAMES = {
    "alpha": "rate",
    "epoch": "epochs",
    "hs": "loss",
    "iter": "epochs",
    "lr": "rate",
    "max_final_vocab": "max_vocabulary",
    "minCount": "min_count",
    "neg": "negative",
    "sg": "objective",
    "thread": "threads",
    "vector_size": "dim",
    "workers": "threads",
    "ws": "window",
}
"""From gensim's and fastText's names for a setting to semsim's."""


def unknown_key(key: object, section: type, recipe: type) -> str:
    """`section` is the class that lacks the key, and `recipe` the class of the whole recipe."""
    names = _names(section)
    meant = PEER_NAMES.get(str(key), key)
    if meant in names:
        return f"unknown key {key!r}. Did you mean {meant!r}?"
    for cls in (section, recipe):
        hints = get_type_hints(cls)
        for name in _names(cls):
            if isinstance(hints[name], type) and meant in _names(hints[name]):
                return f"unknown key {key!r}. Did you mean '{name}.{meant}'?"
    if meant in _names(recipe):
        return f"unknown key {key!r}. It belongs at the recipe's top level."
    return unknown_name("key", key, names) + (DECIMAL_COMMA_HINT if str(key).isdigit() else "")


def misplaced_option(key: object, kind: str, place: str, registry: Registry) -> str | None:
    """For an option that stands in place of its component, as in `tokenizer.lowercase`."""
    paths = [f"{place}.{name}.{key}" for name, cls in registry.loadable(kind).items() if key in _names(cls)]
    return f"{key!r} is an option, so it goes under its {kind}'s name: {' or '.join(paths)}" if paths else None


def _names(cls: type) -> list[str]:
    return [field.name for field in options_of(cls)]
