"""What a word learns from."""

from semsim import Component, hookimpl


@hookimpl
def semsim_contexts() -> list[Component]:
    return [
        Component("window", f"{__name__}.window:Window"),
        Component("dependency", f"{__name__}.dependency:Dependency"),
        Component("bilingual", f"{__name__}.bilingual:Bilingual"),
        Component("fema", f"{__name__}.fema:Fema"),
        Component("rcm", f"{__name__}.rcm:Rcm"),
    ]
