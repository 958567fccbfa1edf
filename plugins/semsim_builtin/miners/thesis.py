"""The thesis's miner: links among any number of clusters, also of the inverse domain, divided into areas."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import attrs

from semsim.errors import SemsimError
from semsim.mining.links import Area, Instance
from semsim.mining.material import Material
from semsim.mining.tagged import Token
from semsim_builtin.miners.clustering import ClusteringMiner, CoupleCluster, Linked, phrases_of, written
from semsim_builtin.miners.itemsets import TooManySetsError, maximal, maximal_shared_sets

Side = tuple[int, bool]
"""The number of a cluster, and whether it takes part with its instances swapped."""


@attrs.frozen
class Thesis(ClusteringMiner):
    """The thesis's method. It needs hundreds of millions of tokens. A link's score is its number of instances."""

    name = "thesis"

    @property
    def keyword_remedy(self) -> str:
        return "Every context is made of stop words: check `language` and `stop_words`."

    def keywords(self, scores: Mapping[Token, float], material: Material) -> dict[Token, float]:
        return {token: score for token, score in scores.items() if material.word_class(token).is_content}

    def candidates(self, clusters: Sequence[CoupleCluster]) -> Iterator[Linked]:
        sides = defaultdict(list)
        for number, cluster in enumerate(clusters):
            left, right = cluster.domain
            for instance in cluster.couples:
                if left <= right:
                    sides[left, right, instance].append((number, False))
                if left > right or (left == right and instance[0] != instance[1]):
                    sides[right, left, instance[::-1]].append((number, True))
        groups = [frozenset(group) for group in sides.values() if len(group) > 1]
        try:
            found = maximal_shared_sets(groups, self.min_links)
        except TooManySetsError:
            raise SemsimError(
                "very frequent instances link the clusters in too many ways to list. "
                "Raise `miner.thesis.min_count` or `min_cluster`, or use the miner `ranked`."
            ) from None
        for linked in sorted({_upright(linked) for linked in found}):
            if len({number for number, _ in linked}) > 1:
                yield Linked([(clusters[number], inverse) for number, inverse in linked])

    def areas(self, linked: Linked, material: Material) -> list[Area]:
        sides = linked.couples
        by_phrases = defaultdict(list)
        for instance in linked.shared():
            phrases = frozenset((at, couple.phrase()) for at, side in enumerate(sides) for couple in side[instance])
            by_phrases[phrases].append(instance)

        def area(instances: list[Instance]) -> Area:
            groups = [
                phrases_of((couple for instance in instances for couple in side[instance]), material, inverse=inverse)
                for side, (_, inverse) in zip(sides, linked.sides, strict=True)
            ]
            return Area([written(sides[0][instance][0]) for instance in instances], groups)

        return list(map(area, sorted(map(by_phrases.__getitem__, maximal(by_phrases)), key=len, reverse=True)))


def _upright(linked: frozenset[Side]) -> tuple[Side, ...]:
    """Of a link and its mirror image, the one with fewer swapped clusters, and those last."""
    images = [sorted((swapped != flip, number) for number, swapped in linked) for flip in (False, True)]
    return tuple((number, swapped) for swapped, number in min(images, key=lambda image: (_swaps(image), image)))


def _swaps(image: list[tuple[bool, int]]) -> int:
    return sum(swapped for swapped, _ in image)
