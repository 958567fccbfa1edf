"""A job is what a recipe asks for. Its options are the recipe's top-level keys."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, Self

import attrs

from semsim.context import Context
from semsim.options import Pluggable
from semsim.recipes.building import build_options, describe_options
from semsim.recipes.drafts import Draft
from semsim.registry import Registry
from semsim.reporting.sections import Section


@attrs.define
class Outcome:
    value: Any
    """What `semsim.run` returns."""
    results: dict[str, Any]
    """The content of results.json."""
    sections: list[Section] = attrs.field(factory=list)
    """Shown in the terminal and in report.html."""
    headline: dict[str, float] = attrs.field(factory=dict)
    """The few figures by which runs are compared."""
    advice: list[str] = attrs.field(factory=list)
    """What to try next. `{run}` stands for the run's folder, and `{recipe}` for its recipe."""


class Job(Pluggable):
    kind = "job"

    @classmethod
    def from_draft(cls, draft: Draft) -> Self:
        """Only a job that is made of other recipes needs to override this and `to_recipe`."""
        return build_options(cls, draft.data, draft.registry)

    def to_recipe(self, registry: Registry) -> dict[str, Any]:
        """A recipe for the same job, with every default filled in."""
        return {"job": registry.name_of(self), **describe_options(self, registry)}

    def check(self, context: Context) -> None:
        """Raise `SemsimError` for anything wrong that shows without doing the work."""

    def estimate(self, context: Context) -> list[str]:
        """Lines on what the run will need, for `semsim check`."""
        return []

    @abstractmethod
    def run(self, context: Context) -> Outcome: ...

    @abstractmethod
    def reopen(self, folder: Path, registry: Registry) -> Any:
        """The outcome's value, from the folder of a finished run."""
