"""Ways to cut a word into pieces."""

from semsim import Component, hookimpl


@hookimpl
def semsim_decomposers() -> list[Component]:
    return [
        Component("word", f"{__name__}.word:Word"),
        Component("ngram", f"{__name__}.ngram:Ngrams"),
        Component("stem", f"{__name__}.stemfix:Stem"),
        Component("suffix", f"{__name__}.stemfix:Suffix"),
        Component("beginning", f"{__name__}.affixes:Beginning"),
        Component("ending", f"{__name__}.affixes:Ending"),
    ]
