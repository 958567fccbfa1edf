from semsim import Component, hookimpl

SEMSIM_API = 1


@hookimpl
def semsim_decomposers() -> list[Component]:
    return [Component("syllable", "semsim_example.syllables:Syllables")]


@hookimpl
def semsim_stemmers() -> list[Component]:
    return [Component("successor", "semsim_example.successors:Successors")]
