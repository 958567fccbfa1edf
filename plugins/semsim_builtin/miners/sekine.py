"""The baseline: Sekine, "Automatic Paraphrase Discovery based on Context and Keywords between NE Pairs", 2005."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import attrs

from semsim.mining.links import Area, Cluster, Link, Phrase
from semsim.mining.material import Material
from semsim.mining.tagged import Token
from semsim.options import option
from semsim_builtin.miners.clustering import ClusteringMiner, CoupleCluster, phrases_of, written


@attrs.frozen
class Sekine(ClusteringMiner):
    """Links pairs of clusters of one domain, and gives both whole. A link's score is its number of instances."""

    name = "sekine"

    min_links: int = option(2, "the fewest instances that linked clusters share", at_least=1, at_most=100)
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

    def links(self, clusters: Sequence[CoupleCluster], material: Material) -> Iterator[Link]:
        @cache
        def all_phrases(cluster: CoupleCluster) -> list[str]:
            counts = Counter(couple.phrase() for group in cluster.couples.values() for couple in group)
            return [text for text, _ in counts.most_common()]

        for pair in self._pairs(clusters):
            smaller, larger = sorted(pair, key=lambda cluster: len(cluster.couples))
            shared = [instance for instance in smaller.couples if instance in larger.couples]
            if len(shared) < self.min_links:
                continue
            groups = []
            for cluster in pair:
                seen = phrases_of((couple for instance in shared for couple in cluster.couples[instance]), material)
                quoted = {phrase.text for phrase in seen}
                groups.append(seen + [Phrase(text) for text in all_phrases(cluster) if text not in quoted])
            area = Area([written(smaller.couples[instance][0]) for instance in shared], groups)
            yield Link(smaller.domain, [Cluster(cluster.keyword) for cluster in pair], [area], float(len(shared)))

    def _pairs(self, clusters: Sequence[CoupleCluster]) -> Iterator[tuple[CoupleCluster, CoupleCluster]]:
        """Pairs that may share enough instances. The most frequent few cannot be all of them, so are not searched."""
        earlier: dict[object, list[CoupleCluster]] = defaultdict(list)
        for cluster in clusters:
            lists = sorted((earlier[cluster.domain, instance] for instance in cluster.couples), key=len, reverse=True)
            for other in dict.fromkeys(other for holders in lists[self.min_links - 1 :] for other in holders):
                yield other, cluster
            for holders in lists:
                holders.append(cluster)
