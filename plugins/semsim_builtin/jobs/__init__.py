"""What a recipe can do."""

from semsim import Component, hookimpl


@hookimpl
def semsim_jobs() -> list[Component]:
    return [
        Component("embeddings", "semsim.embeddings.job:EmbeddingJob"),
        Component("counts", "semsim.counts.job:CountJob"),
        Component("paraphrases", "semsim.mining.job:MiningJob"),
        Component("stemming", "semsim_builtin.stemmers.job:StemmingJob"),
        Component("combination", "semsim.experiments.combination:CombinationJob"),
        Component("grid", "semsim.experiments.grid:GridJob"),
    ]


@hookimpl
def semsim_composers() -> list[Component]:
    return [Component("combined", "semsim.experiments.vectors:CombinedComposer")]
