"""Hasegawa, Sekine and Grishman, "Discovering Relations among Named Entities from Large Corpora", 2004.

The phrases of a relation are chosen as in their "Unsupervised Paraphrase Acquisition via Relation Discovery", 2005.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import attrs
import numpy as np

from semsim.mining.couples import Couple
from semsim.mining.languages import WordClass
from semsim.mining.links import Area, Cluster, Domain, Instance, Link
from semsim.mining.material import Material
from semsim.mining.protocols import Miner
from semsim.mining.tagged import SENTENCE_END, Numbering
from semsim.options import option
from semsim_builtin.miners.clustering import phrases_of, written

FEWEST_SENTENCES = 3
"""A word of fewer sentences is a stop word."""
JUST_ABOVE_ZERO = 1e-6

Use = tuple[Couple, bool]
"""A couple, and whether it has the pair's entities the other way round."""
Pair = list[Use]
"""Everything said between two entities."""


@attrs.frozen
class Hasegawa(Miner):
    """Clusters pairs of entities by the words between them (Hasegawa et al., 2004), and links a cluster's phrases.

    A link's score is its number of pairs.
    """

    min_count: int = option(3, "pairs seen less often are left out; the paper has 30", at_least=1)
    min_norm: float = option(10.0, "pairs with a shorter tf-idf vector are left out", above=0)
    min_cosine: float = option(0.0, "all pairs of a cluster have a higher cosine", at_least=0, at_most=0.99)
    min_shared: int = option(2, "phrases that fewer of a cluster's pairs use are left out", at_least=1)
    max_pairs: int = option(5000, "of a domain's pairs, the most frequent are kept", at_least=2, at_most=10_000)

    def mine(self, material: Material) -> list[Link]:
        with material.context.stage("pairs") as progress:
            words = ContextWords(material)
            domains = self._domains(material)
            progress.summary = self._record(material, "pairs seen often enough", domains, "min_count")
        with material.context.stage("clusters") as progress:
            vectors = {domain: words.vectors(pairs) for domain, pairs in domains.items()}
            kept = {domain: self._telling(domain, vectors[domain], material) for domain in domains}
            self._record(material, "pairs with enough context", kept, "min_norm")
            clusters = {
                domain: list(self._clusters([domains[domain][at] for at in rows], vectors[domain][rows], domain))
                for domain, rows in kept.items()
                if len(rows) > 1
            }
            progress.summary = self._record(
                material, "clusters", clusters, "min_cosine" if self.min_cosine else "min_norm"
            )
        with material.context.stage("links") as progress:
            found = {
                name: [link for pairs in clusters[name] if (link := self._link(pairs, words))] for name in clusters
            }
            progress.summary = self._record(material, "links", found, "min_shared")
        return sorted((link for links in found.values() for link in links), key=lambda link: -link.score)

    def _domains(self, material: Material) -> dict[Domain, list[Pair]]:
        """A domain has its types in either order here. Its most frequent pairs come first."""
        name = cache(lambda tokens: " ".join(token.base for token in tokens))
        pairs: dict[tuple[tuple[str, str], ...], Pair] = defaultdict(list)
        for couple in material.couples:
            entities = (couple.domain[0], name(couple.left)), (couple.domain[1], name(couple.right))
            if entities[0] != entities[1] and not _is_parallel(couple, material):
                pairs[tuple(sorted(entities))].append((couple, entities[0] > entities[1]))
        counts = Counter({key: sum(couple.count for couple, _ in pair) for key, pair in pairs.items()})
        domains = defaultdict(list)
        for key, count in counts.most_common():
            if count >= self.min_count:
                domains[key[0][0], key[1][0]].append(pairs[key])
        return domains

    def _telling(self, domain: Domain, vectors: Any, material: Material) -> list[int]:
        rows = np.flatnonzero(vectors.power(2).sum(1) >= self.min_norm**2).tolist()
        if len(rows) > self.max_pairs:
            material.context.notify(
                f"Clustering the {self.max_pairs:,} most frequent of {len(rows):,} pairs of {' and '.join(domain)} "
                "(`miner.hasegawa.max_pairs`)."
            )
        return rows[: self.max_pairs]

    def _clusters(self, pairs: Sequence[Pair], vectors: Any, domain: Domain) -> Iterator[list[Pair]]:
        """Complete linkage. Entities of one type have no order, so a pair may join the other way round."""
        from scipy.cluster.hierarchy import fcluster, linkage
        from scipy.spatial.distance import squareform

        units = vectors.multiply(vectors.power(2).sum(1)[:, None] ** -0.5).tocsr()
        cosines = (units @ units.T).toarray()
        likeness = squareform(cosines, checks=False)
        distances = np.maximum(1 - (np.abs(likeness) if domain[0] == domain[1] else likeness), 0)
        members = defaultdict(list)
        cut = fcluster(linkage(distances, "complete"), 1 - self.min_cosine - JUST_ABOVE_ZERO, "distance")
        for row, number in enumerate(cut.tolist()):
            members[number].append(row)
        for rows in members.values():
            if len(rows) > 1:
                turned = (cosines[rows[0], rows] < 0).tolist()
                yield [
                    [(couple, swapped != turn) for couple, swapped in pairs[row]]
                    for row, turn in zip(rows, turned, strict=True)
                ]

    def _link(self, pairs: Sequence[Pair], words: "ContextWords") -> Link | None:
        """A phrase's keyword is the word that most of the pairs have."""
        common = Counter(word for pair in pairs for word in {word for couple, _ in pair for word in words.of(couple)})
        users = Counter(key for pair in pairs for key in {(couple.phrase(), swapped) for couple, swapped in pair})
        groups: dict[tuple[str, bool], list[Couple]] = defaultdict(list)
        for pair in pairs:
            for couple, swapped in pair:
                if users[couple.phrase(), swapped] >= self.min_shared and words.of(couple):
                    groups[max(words.of(couple), key=common.__getitem__), swapped].append(couple)
        if len(groups) < 2:
            return None
        keys = sorted(groups, key=lambda key: -len(groups[key]))
        turn = keys[0][1]
        phrases = [phrases_of(groups[key], words.material, inverse=key[1] != turn) for key in keys]
        instances = [_instance(couple, swapped != turn) for (couple, swapped), *_ in pairs]
        clusters = [Cluster(keyword, swapped != turn) for keyword, swapped in keys]
        return Link(groups[keys[0]][0].domain, clusters, [Area(instances, phrases)], float(len(pairs)))

    def _record(self, material: Material, step: str, left: Mapping[Domain, Sequence[object]], setting: str) -> str:
        count = sum(map(len, left.values()))
        remedy = f"Lower `miner.hasegawa.{setting}` from {getattr(self, setting)}, or give more text."
        material.funnel.record(step, count, remedy)
        return f"{count:,}"


class ContextWords:
    """The lemmas that may describe a relation, and their idf, with a sentence as the document."""

    def __init__(self, material: Material) -> None:
        from semsim_builtin.miners.arrays import counted

        text, self.material, self.numbers = material.text, material, Numbering[str]()
        lemmas = self.numbers.of(token.base for token in text.tokens)
        presence = counted(np.cumsum(text.ids == 0), lemmas[text.ids])
        sentences = np.bincount(presence.indices, minlength=len(self.numbers))
        self.idf = np.log(np.count_nonzero(np.diff(text.ends) > 1) / np.maximum(sentences, 1))
        is_kept = (material.word_classes() >= WordClass.ADVERB) & (sentences[lemmas] >= FEWEST_SENTENCES)
        self._lemmas = {token: token.base for token, kept in zip(text.tokens, is_kept.tolist(), strict=True) if kept}

    def of(self, couple: Couple) -> list[str]:
        return [self._lemmas[token] for token in couple.context if token in self._lemmas]

    def columns(self, couple: Couple) -> Iterator[int]:
        """A past participle is a word of its own, or `is led by` would cancel `leads`."""
        for before, token in zip((SENTENCE_END, *couple.context), couple.context, strict=False):
            if token in self._lemmas:
                is_passive = self.material.word_class(before) is WordClass.AUXILIARY and not token.form.endswith("ing")
                yield 2 * self.numbers[self._lemmas[token]] + (token.tag == "VBN" or is_passive)

    def vectors(self, pairs: Sequence[Pair]) -> Any:
        """A sparse row of tf-idf for each pair. A word counts as negative where the entities are swapped."""
        from scipy import sparse

        cells = [
            (row, column, -couple.count if swapped else couple.count)
            for row, pair in enumerate(pairs)
            for couple, swapped in pair
            for column in self.columns(couple)
        ]
        rows, columns, counts = np.array(cells, np.intp).reshape(-1, 3).T
        return sparse.csr_array((counts * self.idf[columns // 2], (rows, columns)), (len(pairs), 2 * len(self.idf)))


def _is_parallel(couple: Couple, material: Material) -> bool:
    """The entities are items of a list."""
    context = couple.context
    is_enclosed = context[0].form == context[-1].form == ","
    return is_enclosed or any(material.word_class(token) is WordClass.CONJUNCTION for token in context)


def _instance(couple: Couple, swapped: bool) -> Instance:
    left, right = written(couple)
    return (right, left) if swapped else (left, right)
