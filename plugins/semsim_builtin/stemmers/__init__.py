"""Stemmers: one that learns from the corpus, and one that follows rules."""

from semsim import Component, hookimpl


@hookimpl
def semsim_stemmers() -> list[Component]:
    return [
        Component("hps", f"{__name__}.hps.stemmer:Hps"),
        Component("snowball", f"{__name__}.snowball:Snowball"),
    ]
