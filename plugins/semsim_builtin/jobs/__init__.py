"""What a recipe can do."""

from semsim import Component, hookimpl


@hookimpl
def semsim_jobs() -> list[Component]:
    return [
        Component("embeddings", "semsim.embeddings.job:EmbeddingJob"),
        Component("paraphrases", "semsim.mining.job:MiningJob"),
    ]
