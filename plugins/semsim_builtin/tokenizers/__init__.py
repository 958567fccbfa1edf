"""The thesis's two ways to prepare text, and one for text that is ready."""

from semsim import Component, hookimpl


@hookimpl
def semsim_tokenizers() -> list[Component]:
    return [
        Component("partial", f"{__name__}.characterwise:Partial"),
        Component("complete", f"{__name__}.characterwise:Complete"),
        Component("whitespace", f"{__name__}.characterwise:Whitespace"),
    ]
