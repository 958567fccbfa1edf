import attrs

from semsim.mining.links import Link
from semsim.mining.material import Material
from semsim.mining.protocols import Miner
from semsim.options import option
from semsim_builtin.miners.clustering import best_links


@attrs.frozen
class Dirt(Miner):
    """Links dependency paths whose two slots take the same nouns (Lin and Pantel, 2001). It needs parsed text.

    A link's score is the similarity of its paths, from 0 to 1.
    """

    uses_couples = False

    min_instances: int = option(20, "paths seen with fewer different pairs of nouns are left out", at_least=1)
    min_score: float = option(0.05, "links with a lower score are left out", above=0, at_most=1)
    max_links: int = option(5000, "of more links, the best are kept", at_least=1)

    def mine(self, material: Material) -> list[Link]:
        from semsim_builtin.miners.dirt.linking import Linker
        from semsim_builtin.miners.dirt.paths import Paths
        from semsim_builtin.miners.dirt.similarity import similar_paths
        from semsim_builtin.miners.dirt.trees import Trees

        with material.context.stage("paths") as progress:
            paths = Paths(Trees(material))
            frequent = paths.seen_with(self.min_instances)
            material.funnel.record("paths between nouns", len(paths), "The trees need Universal or spaCy's labels.")
            remedy = f"Lower `miner.dirt.min_instances` from {self.min_instances}, or give more text."
            material.funnel.record("paths seen often enough", len(frequent), remedy)
            progress.summary = f"{len(paths):,}, of which {len(frequent):,} are seen often enough"
        with material.context.stage("links") as progress:
            pairs = similar_paths(paths.slot_counts(), frequent, self.min_score)
            links = best_links(Linker(paths).links(pairs), self.max_links, "dirt", material)
            material.funnel.record("links", len(links), f"Lower `miner.dirt.min_score` from {self.min_score}.")
            progress.summary = f"{len(links):,}"
        return links
