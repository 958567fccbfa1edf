"""The thesis's miner: links among any number of clusters, also of the inverse domain, divided into areas."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import attrs

from semsim.mining.couples import Couple
from semsim.mining.links import Area, Cluster, Instance, Link
from semsim.mining.material import Material
from semsim.mining.tagged import Token
from semsim_builtin.miners.clustering import ClusteringMiner, CoupleCluster, phrases_of, written
from semsim_builtin.miners.itemsets import maximal, maximal_shared_sets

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

    def links(self, clusters: Sequence[CoupleCluster], material: Material) -> Iterator[Link]:
        sides = defaultdict(list)
        for number, cluster in enumerate(clusters):
            left, right = cluster.domain
            for instance in cluster.couples:
                if left <= right:
                    sides[left, right, instance].append((number, False))
                if left > right or (left == right and instance[0] != instance[1]):
                    sides[right, left, instance[::-1]].append((number, True))
        found = maximal_shared_sets((frozenset(group) for group in sides.values() if len(group) > 1), self.min_links)
        for linked in sorted({_upright(linked) for linked in found}):
            if len({number for number, _ in linked}) > 1:
                yield _link([(clusters[number], inverse) for number, inverse in linked], material)


def _upright(linked: frozenset[Side]) -> tuple[Side, ...]:
    """Of a link and its mirror image, the one with fewer swapped clusters, and those last."""
    images = [sorted((swapped != flip, number) for number, swapped in linked) for flip in (False, True)]
    return tuple((number, swapped) for swapped, number in min(images, key=lambda image: (_swaps(image), image)))


def _swaps(image: list[tuple[bool, int]]) -> int:
    return sum(swapped for swapped, _ in image)


def _link(linked: Sequence[tuple[CoupleCluster, bool]], material: Material) -> Link:
    @cache
    def couples_of(instance: Instance) -> list[list[Couple]]:
        return [cluster.couples.get(instance[::-1] if inverse else instance, []) for cluster, inverse in linked]

    smallest, is_swapped = min(linked, key=lambda side: len(side[0].couples))
    candidates = (instance[::-1] if is_swapped else instance for instance in smallest.couples)
    instances_by_phrases = defaultdict(list)
    for instance in filter(lambda instance: all(couples_of(instance)), candidates):
        phrases = frozenset((at, couple.phrase()) for at, group in enumerate(couples_of(instance)) for couple in group)
        instances_by_phrases[phrases].append(instance)

    def area(instances: list[Instance]) -> Area:
        groups = [
            phrases_of((couple for each in instances for couple in couples_of(each)[at]), material, inverse=inverse)
            for at, (_, inverse) in enumerate(linked)
        ]
        return Area([written(couples_of(each)[0][0]) for each in instances], groups)

    kept = sorted((instances_by_phrases[phrases] for phrases in maximal(instances_by_phrases)), key=len, reverse=True)
    clusters = [Cluster(cluster.keyword, inverse) for cluster, inverse in linked]
    return Link(
        linked[0][0].domain, clusters, list(map(area, kept)), float(sum(map(len, instances_by_phrases.values())))
    )
