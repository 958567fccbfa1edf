"""Turns scored pairs of patterns into links."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from statistics import fmean

from semsim.mining.entity_types import NUMERIC_TYPES
from semsim.mining.links import Area, Cluster, Link, Phrase
from semsim_builtin.miners.clustering import MOST_INSTANCES, SENTENCES_OF_A_PHRASE, written
from semsim_builtin.miners.ranked.candidates import Candidate, Keyword
from semsim_builtin.miners.ranked.patterns import Pattern
from semsim_builtin.miners.ranked.words import VERB_MARK, Words

Member = tuple[Pattern, bool]
"""A pattern, and whether it has its entities swapped."""

MOST_AREAS = 3
MOST_CLUSTERS = 4
LEAST_TO_JOIN = 0.7
"""A third cluster joins a link only with at least this score beside each cluster in it."""
REPEAT_FACTOR = 0.6
"""For each better link that has the same keywords in another domain, so that the top of the list is varied."""


def typicality(candidate: Candidate) -> float:
    """Which of the pairs of phrases with the same keywords shows them best."""
    fewer, more = sorted(len(pattern.instances) for pattern in (candidate.first, candidate.second))
    return (
        4 * candidate.score
        + candidate.is_substitution
        + 2 * (candidate.first.shape == candidate.second.shape)
        + math.log(fewer)
        + 0.2 * math.log(more)
        + min(candidate.first.wholeness, candidate.second.wholeness)
        - sum(kind in NUMERIC_TYPES for kind in candidate.first.domain)
    )


def links_of(candidates: Sequence[Candidate], words: Words) -> list[Link]:
    by_keywords: dict[tuple[Keyword, Keyword], dict[object, list[Candidate]]] = defaultdict(dict)
    for candidate in sorted(candidates, key=typicality, reverse=True):
        by_keywords[candidate.keywords].setdefault((candidate.first.domain, candidate.inverse), []).append(candidate)
    groups = [
        (
            group[0].score * REPEAT_FACTOR**repeat,
            [group[0], *islice(filter(_is_well_attested, group[1:]), MOST_AREAS - 1)],
        )
        for domains in by_keywords.values()
        for repeat, group in enumerate(domains.values())
    ]
    links = _Joiner(candidates, words).links(sorted(groups, key=lambda scored: -scored[0]))
    return sorted(links, key=lambda link: -link.score)


def _is_well_attested(candidate: Candidate) -> bool:
    """Enough to be a further area: the keywords' score says little about a stray phrase that holds one."""
    first, second = candidate.first, candidate.second
    is_exact = candidate.is_substitution and first.shape == second.shape
    return is_exact and (bool(candidate.shared) or min(len(first.instances), len(second.instances)) > 1)


class _Joiner:
    def __init__(self, candidates: Sequence[Candidate], words: Words) -> None:
        self.words = words
        self.sure: dict[Pattern, dict[Pattern, Candidate]] = defaultdict(dict)
        for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
            if candidate.score >= LEAST_TO_JOIN and not candidate.inverse:
                self.sure[candidate.first][candidate.second] = self.sure[candidate.second][candidate.first] = candidate
        self.shown: Counter[tuple[Keyword, Keyword]] = Counter()
        self.joined: set[object] = set()

    def links(self, groups: Sequence[tuple[float, list[Candidate]]]) -> Iterator[Link]:
        for score, (lead, *others) in groups:
            if (lead.keywords, lead.first.domain) in self.joined:
                continue
            keywords, members, scores = list(lead.keywords), [lead.first, lead.second], [score]
            self.shown[lead.keywords] += 1
            for pattern, pairs in islice(self._joining(members, lead), MOST_CLUSTERS - 2):
                keywords.append(pairs[0].keywords[pairs[0].second is pattern])
                members.append(pattern)
                scores += [pair.score for pair in pairs]
                self.shown.update(pair.keywords for pair in pairs)
                self.joined.update((pair.keywords, lead.first.domain) for pair in pairs)
            swaps = [False, lead.inverse, *[False] * (len(members) - 2)]
            clusters = [Cluster(self._spelt(keyword), swap) for keyword, swap in zip(keywords, swaps, strict=True)]
            areas = [self._area(list(zip(members, swaps, strict=True)))]
            for other in others:
                areas.append(self._area([(other.first, False), (other.second, other.inverse)]))
                areas[-1].groups += [[] for _ in members[2:]]
            yield Link(lead.first.domain, clusters, areas, round(fmean(scores), 4))

    def _joining(self, members: list[Pattern], lead: Candidate) -> Iterator[tuple[Pattern, list[Candidate]]]:
        """Patterns that are sure paraphrases of all `members`, which may grow meanwhile, with new keywords."""
        if lead.inverse or self.shown[lead.keywords] > 1:
            return
        for pattern in self.sure[lead.first]:
            pairs = [self.sure[member][pattern] for member in members if pattern in self.sure[member]]
            if len(pairs) == len(members) and not any(self.shown[pair.keywords] for pair in pairs):
                yield pattern, pairs

    def _area(self, members: Sequence[Member]) -> Area:
        """The evidence starts with sentences about the same entities, where there are any."""
        seen = [
            {key[:: -1 if swap else 1]: couple for key, couple in pattern.instances.items()}
            for pattern, swap in members
        ]
        shared = {key: one[key] for one, other in combinations(seen, 2) for key in one if key in other}
        groups = []
        for couples, (pattern, swap) in zip(seen, members, strict=True):
            keys = dict.fromkeys([*(key for key in shared if key in couples), *islice(couples, SENTENCES_OF_A_PHRASE)])
            evidence = self.words.material.evidence_of([couples[key] for key in islice(keys, SENTENCES_OF_A_PHRASE)])
            groups.append([Phrase(pattern.example.phrase(inverse=swap), evidence)])
        return Area([written(couple) for couple in islice(shared.values(), MOST_INSTANCES)], groups)

    def _spelt(self, keyword: Keyword) -> str:
        return " ".join(self.words.names[word].removesuffix(VERB_MARK) for word in keyword)
