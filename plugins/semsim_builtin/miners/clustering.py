"""The steps that the thesis shares with Sekine: filter couples, score keywords, and cluster by them."""

import math
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import ClassVar, Literal

import attrs

from semsim.mining.couples import Couple
from semsim.mining.links import Area, Cluster, Domain, Instance, Link, Phrase
from semsim.mining.material import Material
from semsim.mining.protocols import Miner
from semsim.mining.tagged import Token, spelt
from semsim.options import option

SENTENCES_OF_A_PHRASE = 3
MOST_INSTANCES = 10


@attrs.define(eq=False)
class CoupleCluster:
    domain: Domain
    keyword: str
    couples: dict[Instance, list[Couple]]

    @cached_property
    def phrases(self) -> list[str]:
        """Most frequent first."""
        counts = Counter(couple.phrase() for group in self.couples.values() for couple in group)
        return [text for text, _ in counts.most_common()]

    @cached_property
    def swapped(self) -> dict[Instance, list[Couple]]:
        return {(right, left): couples for (left, right), couples in self.couples.items()}


@attrs.frozen
class Linked:
    """Clusters, each with whether it takes part with its instances swapped."""

    sides: Sequence[tuple[CoupleCluster, bool]]

    @property
    def couples(self) -> list[dict[Instance, list[Couple]]]:
        return [cluster.swapped if inverse else cluster.couples for cluster, inverse in self.sides]

    def shared(self) -> list[Instance]:
        smallest, *others = sorted(self.couples, key=len)
        instances: Iterable[Instance] = smallest
        for other in others:
            instances = filter(other.__contains__, instances)
        return list(instances)


@attrs.frozen
class ClusteringMiner(Miner):
    name: ClassVar[str]
    """Under which the recipe has its options."""

    min_links: int = option(3, "the fewest instances that linked clusters share", at_least=1, at_most=100)
    min_count: int = option(2, "couples seen less often are left out", at_least=1)
    min_domain: int = option(10, "domains with fewer couples are left out", at_least=1)
    min_cluster: int = option(10, "clusters with fewer couples are left out", at_least=1)
    max_links: int = option(10_000, "of more links, those with the most instances are kept", at_least=1)
    compare: Literal["lemma", "form"] = option("lemma", "what makes two instances the same")

    @abstractmethod
    def keywords(self, scores: Mapping[Token, float], material: Material) -> dict[Token, float]:
        """Those of a domain's context words that may be keywords."""

    @abstractmethod
    def candidates(self, clusters: Sequence[CoupleCluster]) -> Iterable[Linked]:
        """Those that share `min_links` instances become links."""

    @abstractmethod
    def areas(self, linked: Linked, material: Material) -> list[Area]: ...

    @property
    @abstractmethod
    def keyword_remedy(self) -> str: ...

    def mine(self, material: Material) -> list[Link]:
        with material.context.stage("keywords") as progress:
            domains = self._domains(material)
            keywords = {domain: self.keywords(scores, material) for domain, scores in tf_idf(domains).items()}
            count = sum(len({token.base for token in words}) for words in keywords.values())
            material.funnel.record("keywords", count, self.keyword_remedy)
            progress.summary = f"{count:,} in {len(domains):,} domains"
        with material.context.stage("clusters") as progress:
            clusters = [cluster for domain in domains for cluster in self._clusters(domains[domain], keywords[domain])]
            self._record(material, "clusters large enough", len(clusters), "min_cluster")
            progress.summary = f"{len(clusters):,}"
        with material.context.stage("links") as progress:
            links = self._links(clusters, material)
            self._record(material, "links", len(links), "min_links")
            progress.summary = f"{len(links):,}"
        return links

    def _domains(self, material: Material) -> dict[Domain, list[Couple]]:
        domains = defaultdict(list)
        for couple in material.couples:
            if couple.count >= self.min_count:
                domains[couple.domain].append(couple)
        self._record(material, "couples seen often enough", sum(map(len, domains.values())), "min_count")
        large = {domain: couples for domain, couples in domains.items() if len(couples) >= self.min_domain}
        self._record(material, "domains large enough", len(large), "min_domain")
        return large

    def _clusters(self, couples: Sequence[Couple], keywords: Mapping[Token, float]) -> list[CoupleCluster]:
        members = defaultdict(list)
        base = cache(lambda token: token.base)
        for couple in couples:
            if candidates := [token for token in couple.context if token in keywords]:
                members[base(max(candidates, key=keywords.__getitem__))].append(couple)
        name = cache(spelt if self.compare == "form" else lambda tokens: " ".join(map(base, tokens)))
        clusters = []
        for keyword, group in members.items():
            if len(group) >= self.min_cluster:
                clusters.append(CoupleCluster(group[0].domain, keyword, {}))
                for couple in group:
                    clusters[-1].couples.setdefault((name(couple.left), name(couple.right)), []).append(couple)
        return clusters

    def _links(self, clusters: Sequence[CoupleCluster], material: Material) -> list[Link]:
        scored = [(size, each) for each in self.candidates(clusters) if (size := len(each.shared())) >= self.min_links]
        if len(scored) > self.max_links:
            self._record(material, "links before `max_links`", len(scored), "min_links")
            material.context.notify(
                f"Keeping the best {self.max_links:,} of {len(scored):,} links (`miner.{self.name}.max_links`)."
            )
        return [
            Link(
                linked.sides[0][0].domain,
                [Cluster(cluster.keyword, inverse) for cluster, inverse in linked.sides],
                self.areas(linked, material),
                float(size),
            )
            for size, linked in sorted(scored, key=lambda pair: -pair[0])[: self.max_links]
        ]

    def _record(self, material: Material, step: str, count: int, setting: str) -> None:
        lowerable = [name for name in dict.fromkeys([setting, "min_count"]) if getattr(self, name) > 1]
        changes = [f"`miner.{self.name}.{name}` from {getattr(self, name)}" for name in lowerable]
        remedy = f"Lower {' or '.join(changes)}, or give more text." if changes else "Give more text."
        material.funnel.record(step, count, remedy)


def tf_idf(domains: Mapping[Domain, Sequence[Couple]]) -> dict[Domain, dict[Token, float]]:
    """The score of each context word's lemma, with a domain as the document.

    The idf is log((N + 1) / df), so that it is not 0 where there is a single domain.
    """
    base = cache(lambda token: token.base)
    words = {
        name: Counter(token for couple in couples for token in couple.context) for name, couples in domains.items()
    }
    lemmas: dict[Domain, Counter[str]] = {domain: Counter() for domain in domains}
    for domain, counts in words.items():
        for token, count in counts.items():
            lemmas[domain][base(token)] += count
    spread = Counter(lemma for counts in lemmas.values() for lemma in counts)
    idf = {lemma: math.log((len(domains) + 1) / count) for lemma, count in spread.items()}
    sizes = {domain: counts.total() for domain, counts in words.items()}
    return {
        domain: {token: lemmas[domain][base(token)] / sizes[domain] * idf[base(token)] for token in words[domain]}
        for domain in domains
    }


def phrases_of(couples: Iterable[Couple], material: Material, *, inverse: bool = False) -> list[Phrase]:
    """Each distinct phrase of `couples`, most frequent first, with a few of its sentences."""
    by_text = defaultdict(list)
    for couple in couples:
        by_text[couple.phrase(inverse=inverse)].append(couple)
    ordered = sorted(by_text.items(), key=lambda item: -sum(couple.count for couple in item[1]))
    return [Phrase(text, material.evidence_of(group[:SENTENCES_OF_A_PHRASE])) for text, group in ordered]


def written(couple: Couple) -> Instance:
    """The instance as the text has it."""
    return spelt(couple.left), spelt(couple.right)


def best_links(links: Iterator[Link], most: int, miner: str, material: Material) -> list[Link]:
    """The first `most`, with a notice if there are more."""
    best = list(islice(links, most))
    if next(links, None):
        material.context.notify(f"Keeping the best {most:,} links (`miner.{miner}.max_links`).")
    return best
