"""Relation miners."""

from semsim import Component, hookimpl


@hookimpl
def semsim_miners() -> list[Component]:
    return [
        Component("ranked", f"{__name__}.ranked.miner:Ranked"),
        Component("thesis", f"{__name__}.thesis:Thesis"),
        Component("sekine", f"{__name__}.sekine:Sekine"),
        Component("dirt", f"{__name__}.dirt.miner:Dirt"),
        Component("hasegawa", f"{__name__}.hasegawa:Hasegawa"),
        Component("pivot", f"{__name__}.pivot.miner:Pivot"),
    ]


@hookimpl
def semsim_refiners() -> list[Component]:
    return [Component("ledir", f"{__name__}.ledir.refiner:Ledir")]


@hookimpl
def semsim_datasets() -> list[Component]:
    return [
        Component("demo-news", f"{__name__}.demo:DemoNews"),
        Component("demo-facts", f"{__name__}.demo_facts:DemoFacts"),
    ]
