"""Trains classifiers of sentence pairs: the job, its features and its demo."""

from semsim import Component, hookimpl


@hookimpl
def semsim_jobs() -> list[Component]:
    return [Component("sentence-pairs", f"{__name__}.job:SentencePairJob")]


@hookimpl
def semsim_features() -> list[Component]:
    return [
        Component("overlap", f"{__name__}.surface:Overlap"),
        Component("order", f"{__name__}.surface:Order"),
        Component("details", f"{__name__}.surface:Details"),
        Component("vectors", f"{__name__}.vectors:Vectors"),
        Component("links", f"{__name__}.links:Links"),
    ]


@hookimpl
def semsim_datasets() -> list[Component]:
    return [Component("demo-pairs", f"{__name__}.demo:DemoPairs")]
