"""Where lemmas and entities come from: taggers of raw text, and readers of text that has them."""

from semsim import Component, hookimpl


@hookimpl
def semsim_taggers() -> list[Component]:
    return [
        Component("capitals", f"{__name__}.capitals.tagger:Capitals"),
        Component("spacy", f"{__name__}.spacy_pipeline:Spacy"),
    ]


@hookimpl
def semsim_readers() -> list[Component]:
    return [
        Component("columns", f"{__name__}.tagged_files.columns:Columns"),
        Component("conllu-entities", f"{__name__}.tagged_files.conllu:ConlluEntities"),
        Component("couples", f"{__name__}.tagged_files.couples:Couples"),
        Component("pdt", f"{__name__}.tagged_files.pdt:Pdt"),
        Component("supersense", f"{__name__}.tagged_files.supersense:SuperSense"),
    ]
