"""Components as a saved model holds them: their recipe form and what they learnt."""

from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from semsim.errors import OptionError, SemsimError
from semsim.options import Pluggable, walk
from semsim.protocols import Learner
from semsim.recipes.building import build, describe
from semsim.registry import Registry, installed
from semsim.storage import State

P = TypeVar("P", bound=Pluggable)


class Frozen(Generic[P]):
    """Rebuilt only on first use, so a model opens even where the plugin is not installed."""

    def __init__(self, base: type[P] | Any, state: State, registry: Registry | None = None) -> None:
        self.base = base
        self.state = state
        self._registry = registry

    @classmethod
    def of(cls, component: P, registry: Registry) -> Self:
        learnt = [learner.get_state() for learner in _learners(component)]
        frozen = cls(type(component), {"recipe": describe(component, registry), "learnt": learnt}, registry)
        frozen.component = component
        return frozen

    @cached_property
    def component(self) -> P:
        try:
            component: P = build(self.base, self.state["recipe"], self._registry or installed())
        except OptionError as error:
            raise SemsimError(f"this model needs a plugin that is not installed: {error}") from error
        self.teach(component)
        return component

    def teach(self, component: P) -> None:
        """Give an equal `component` what this one learnt."""
        for learner, state in zip(_learners(component), self.state["learnt"], strict=True):
            learner.set_state(state)


def _learners(component: Pluggable) -> list[Learner]:
    return [part for part in walk(component) if isinstance(part, Learner)]
