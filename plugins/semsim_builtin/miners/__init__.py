"""Relation miners."""

from semsim import Component, hookimpl


@hookimpl
def semsim_miners() -> list[Component]:
    return [
        Component("ranked", f"{__name__}.ranked.miner:Ranked"),
        Component("thesis", f"{__name__}.thesis:Thesis"),
        Component("sekine", f"{__name__}.sekine:Sekine"),
    ]


@hookimpl
def semsim_datasets() -> list[Component]:
    return [Component("demo-news", f"{__name__}.demo:DemoNews")]
