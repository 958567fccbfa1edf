"""Rewrites of the tokenized corpus."""

from semsim import Component, hookimpl


@hookimpl
def semsim_stages() -> list[Component]:
    return [
        Component("phrases", f"{__name__}.phrases:Phrases"),
        Component("unmark", "semsim_builtin.stemmers.marked:Unmark"),
    ]
