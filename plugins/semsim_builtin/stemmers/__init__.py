"""Stemmers: one learns from the corpus, one follows rules, and one takes the stems that a corpus spells out."""

from semsim import Component, hookimpl


@hookimpl
def semsim_stemmers() -> list[Component]:
    return [
        Component("hps", f"{__name__}.hps.stemmer:Hps"),
        Component("snowball", f"{__name__}.snowball:Snowball"),
        Component("marked", f"{__name__}.marked:Marked"),
    ]


@hookimpl
def semsim_readers() -> list[Component]:
    return [Component("marked", f"{__name__}.marked_text:MarkedText")]
