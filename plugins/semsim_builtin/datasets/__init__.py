"""Data that recipes can name."""

from semsim import Component, hookimpl


@hookimpl
def semsim_datasets() -> list[Component]:
    return [
        Component("demo", f"{__name__}.demo.catalogue:Demo"),
        Component("demo-annotated", f"{__name__}.demo.annotated:DemoAnnotated"),
        Component("tests", f"{__name__}.published:PublishedTests"),
        Component("wikipedia", f"{__name__}.wikipedia:Wikipedia"),
    ]
