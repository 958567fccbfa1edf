"""The baseline: Sekine, "Automatic Paraphrase Discovery based on Context and Keywords between NE Pairs", 2005."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import attrs

from semsim.mining.links import Area, Phrase
from semsim.mining.material import Material
from semsim.mining.tagged import Token
from semsim.options import option
from semsim_builtin.miners.clustering import ClusteringMiner, CoupleCluster, Linked, phrases_of, written


@attrs.frozen
class Sekine(ClusteringMiner):
    """Links pairs of clusters of one domain, and gives both whole. A link's score is its number of instances."""

    name = "sekine"

    min_links: int = option(2, "the fewest instances that linked clusters share", at_least=1, at_most=100)
    max_links: int = option(1000, "of more links, those with the most instances are kept", at_least=1)
    min_score: float = option(0.001, "words with a lower tf-idf are not keywords", at_least=0)

    @property
    def keyword_remedy(self) -> str:
        return f"Lower `miner.sekine.min_score` from {self.min_score}."

    def keywords(self, scores: Mapping[Token, float], material: Material) -> dict[Token, float]:
        return {
            token: score
            for token, score in scores.items()
            if score >= self.min_score and any(map(str.isalpha, token.form))
        }

    def candidates(self, clusters: Sequence[CoupleCluster]) -> Iterator[Linked]:
        """A cluster's most frequent few instances cannot be all that it shares, so they are not searched."""
        earlier: dict[object, list[CoupleCluster]] = defaultdict(list)
        for cluster in clusters:
            lists = sorted((earlier[cluster.domain, instance] for instance in cluster.couples), key=len, reverse=True)
            for other in dict.fromkeys(other for holders in lists[self.min_links - 1 :] for other in holders):
                yield Linked([(other, False), (cluster, False)])
            for holders in lists:
                holders.append(cluster)

    def areas(self, linked: Linked, material: Material) -> list[Area]:
        """Only the phrases of shared instances get evidence."""
        shared, groups = linked.shared(), []
        for cluster, _ in linked.sides:
            seen = phrases_of((couple for instance in shared for couple in cluster.couples[instance]), material)
            quoted = {phrase.text for phrase in seen}
            groups.append(seen + [Phrase(text) for text in cluster.phrases if text not in quoted])
        return [Area([written(linked.couples[0][instance][0]) for instance in shared], groups)]
