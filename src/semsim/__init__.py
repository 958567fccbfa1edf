"""Word vectors and paraphrases from raw text: `semsim.run` a recipe, `semsim.load` a model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from semsim.errors import SemsimError

if TYPE_CHECKING:
    from semsim.embeddings.evaluation import score
    from semsim.experiments.vectors import combine
    from semsim.hookspecs import Component, hookimpl
    from semsim.loading import load
    from semsim.model import Model
    from semsim.prepared_text import prepare
    from semsim.runner import run

__all__ = ["Component", "Model", "SemsimError", "combine", "hookimpl", "load", "prepare", "run", "score"]

# Imported on first use, so that `semsim --help` pays for none of them.
_HOMES = {
    "combine": "experiments.vectors",
    "Component": "hookspecs",
    "hookimpl": "hookspecs",
    "load": "loading",
    "Model": "model",
    "prepare": "prepared_text",
    "run": "runner",
    "score": "embeddings.evaluation",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'semsim' has no attribute {name!r}")
    return getattr(import_module(f"semsim.{_HOMES[name]}"), name)
