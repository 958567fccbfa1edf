"""Ways for a model's inputs to work together."""

from semsim import Component, hookimpl


@hookimpl
def semsim_architectures() -> list[Component]:
    return [
        Component("single", f"{__name__}.joint:Single"),
        Component("basic", f"{__name__}.joint:Basic"),
        Component("projected", f"{__name__}.joint:Projected"),
        Component("complete", f"{__name__}.joint:Complete"),
        Component("separated", f"{__name__}.apart:Separated"),
        Component("phased", f"{__name__}.apart:Phased"),
        Component("positional", f"{__name__}.ordered:Positional"),
        Component("structured", f"{__name__}.ordered:Structured"),
        Component("cwindow", f"{__name__}.ordered:CWindow"),
    ]
