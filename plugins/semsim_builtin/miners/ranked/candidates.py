"""Pairs of patterns that may be paraphrases: they share an instance, or differ in one word that has a close vector."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import attrs

from semsim.mining.languages import Language
from semsim_builtin.miners.ranked.patterns import Pattern
from semsim_builtin.miners.ranked.vectors import Space

Keyword = tuple[int, ...]
"""The content words of a pattern that the other pattern lacks."""
Instance = tuple[int, int]

LEAST_WHOLENESS = 0.5
LONGEST_KEYWORD = 2
MOST_WORDINGS = 30
"""An instance seen with more keywords says nothing about any two of them."""
CLOSE_NEIGHBOURS = 15
CLAUSE = re.compile(r"[eD]*[bmV]")


@attrs.define(eq=False)
class Candidate:
    first: Pattern
    second: Pattern
    inverse: bool
    keywords: tuple[Keyword, Keyword]
    is_substitution: bool
    """The patterns are the same but for one word, which is inflected alike."""
    shared: dict[Instance, float] = attrs.field(factory=dict)
    """The instances of `first` that `second` has too, each with how specific it is."""
    score: float = 0.0


class Candidates:
    def __init__(self, patterns: Sequence[Pattern], space: Space, language: Language) -> None:
        self.found: dict[tuple[Pattern, Pattern, bool], Candidate] = {}
        self.support: dict[tuple[Keyword, Keyword, bool], float] = defaultdict(float)
        """The instances that two keywords share in any patterns and domains, each counted by how specific it is."""
        self.chances: Counter[int | Pattern] = Counter()
        """For each word and pattern, how many of its instances it could have shared."""
        self._inflection = cache(language.inflection)
        self._add_sharing(patterns)
        self._add_substitutions([pattern for pattern in patterns if pattern.wholeness >= LEAST_WHOLENESS], space)

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self.found.values())

    def _add_sharing(self, patterns: Sequence[Pattern]) -> None:
        for instance, uses in _by_instance(patterns):
            wordings = len({pattern.keywords for pattern, _ in uses})
            if not 1 < wordings <= MOST_WORDINGS or len(uses) > 3 * MOST_WORDINGS:
                continue
            weight = 1 / (wordings - 1)
            self.chances.update({pattern for pattern, _ in uses})
            self.chances.update({word for pattern, _ in uses for word in pattern.keywords})
            supported = set()
            for one, other in combinations(uses, 2):
                keywords = _difference(one[0], other[0])
                if not all(0 < len(keyword) <= LONGEST_KEYWORD for keyword in keywords):
                    continue
                (first, is_swapped), (second, _) = (one, other) if keywords[0] < keywords[1] else (other, one)
                inverse = one[1] != other[1]
                supported.add((min(keywords), max(keywords), inverse))
                if candidate := self._candidate(first, second, inverse):
                    candidate.shared[instance[::-1] if is_swapped else instance] = weight
            for key in supported:
                self.support[key] += weight

    def _add_substitutions(self, patterns: Sequence[Pattern], space: Space) -> None:
        rows = space.rows.tolist()
        close = [set(near) for near in space.nearest[:, :CLOSE_NEIGHBOURS].tolist()]
        frames: dict[object, dict[int, list[Pattern]]] = {}
        for pattern in patterns:
            forms = tuple([pattern.forms[at] for at in pattern.core])
            for place, at in enumerate(pattern.core):
                if (row := rows[pattern.words[at]]) >= 0:
                    frame = pattern.domain, forms[:place], forms[place + 1 :]
                    frames.setdefault(frame, {}).setdefault(row, []).append(pattern)
        for fillers in frames.values():
            for row in fillers if len(fillers) > 1 else ():
                for one, other in (
                    (a, b) for near in close[row] & fillers.keys() for a in fillers[row] for b in fillers[near]
                ):
                    keywords = _difference(one, other)
                    if all(keywords) and self._is_substitution(one, other):
                        self._candidate(*((one, other) if keywords[0] < keywords[1] else (other, one)), False)

    def _candidate(self, first: Pattern, second: Pattern, inverse: bool) -> Candidate | None:
        """The candidate for two patterns, if one could stand in the place of the other."""
        if (first, second, inverse) not in self.found:
            if first.domain != (second.domain[::-1] if inverse else second.domain):
                return None
            if min(first.wholeness, second.wholeness) < LEAST_WHOLENESS:
                return None
            is_substitution = not inverse and self._is_substitution(first, second)
            if not is_substitution and not self._can_replace(first, second, inverse):
                return None
            self.found[first, second, inverse] = Candidate(
                first, second, inverse, _difference(first, second), is_substitution
            )
        return self.found[first, second, inverse]

    def _is_substitution(self, one: Pattern, other: Pattern) -> bool:
        if len(one.core) != len(other.core):
            return False
        changed = [(a, b) for a, b in zip(one.core, other.core, strict=True) if one.forms[a] != other.forms[b]]
        return len(changed) == 1 and all(
            one.shape[a] == other.shape[b] and self._inflection_at(one, a) == self._inflection_at(other, b)
            for a, b in changed
        )

    def _can_replace(self, one: Pattern, other: Pattern, inverse: bool) -> bool:
        """Both are seen with several instances, and they attach to the sentence in the same way."""
        if min(len(one.instances), len(other.instances)) < 2 or one.shape.count("u") != other.shape.count("u"):
            return False
        if self._predicate(one) != self._predicate(other) or ("!" in one.shape) != ("!" in other.shape):
            return False
        return inverse or (one.shape != other.shape and _edges(one) == _edges(other)) or self._agree(one, other)

    def _agree(self, one: Pattern, other: Pattern) -> bool:
        return one.shape == other.shape and all(
            self._inflection_at(one, at) == self._inflection_at(other, at) for at, word in enumerate(one.words) if word
        )

    def _predicate(self, pattern: Pattern) -> tuple[bool, int] | None:
        """Nothing for a noun phrase; for a clause, whether its first verb is a modal, and its inflection."""
        verb = CLAUSE.match(pattern.shape)
        return verb and (verb[0][-1] == "m", self._inflection_at(pattern, verb.end() - 1))

    def _inflection_at(self, pattern: Pattern, at: int) -> int:
        return self._inflection(pattern.example.context[at])


def _edges(pattern: Pattern) -> tuple[str, str]:
    first, last = pattern.shape.lstrip("u")[0], pattern.shape[-1]
    return first * (first in ",pg"), last * (last in ",t")


def _difference(one: Pattern, other: Pattern) -> tuple[Keyword, Keyword]:
    return (
        tuple([word for word in one.keywords if word not in other.keywords]),
        tuple([word for word in other.keywords if word not in one.keywords]),
    )


def _by_instance(patterns: Sequence[Pattern]) -> Iterator[tuple[Instance, list[tuple[Pattern, bool]]]]:
    """The patterns of each pair of different entities, and whether each has the two swapped."""
    uses = defaultdict(list)
    for pattern in patterns:
        for left, right in pattern.instances:
            if left != right:
                uses[min(left, right), max(left, right)].append((pattern, left > right))
    return ((instance, group) for instance, group in uses.items() if len(group) > 1)
