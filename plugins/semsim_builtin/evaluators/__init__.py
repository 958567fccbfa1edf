"""Tests of word vectors."""

from semsim import Component, hookimpl


@hookimpl
def semsim_evaluators() -> list[Component]:
    return [
        Component("analogy", f"{__name__}.analogy:Analogy"),
        Component("similarity", f"{__name__}.similarity:Similarity"),
        Component("pos", f"{__name__}.parts_of_speech:PartsOfSpeech"),
        Component("lemmas", f"{__name__}.lemmas:Lemmas"),
    ]
