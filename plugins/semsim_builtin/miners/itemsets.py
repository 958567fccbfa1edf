"""Maximal sets of items that several groups have in common."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T", bound=Hashable)

FREE_STEPS, STEPS_FOR_A_GROUP = 20_000_000, 100
"""The search may take this many intersections, and so many more for each group."""


class TooManySetsError(Exception):
    """Many large groups overlap, and nearly every choice of them gives another set."""


def maximal_shared_sets(groups: Iterable[frozenset[T]], support: int) -> list[frozenset[T]]:
    """Each largest set of two or more items that lies in at least `support` of the groups.

    Such a set is the intersection of `support` groups. So the search goes through the groups and never through
    the subsets of one, and a group of thousands of items costs only its size.
    """
    counted = Counter(groups)
    steps = iter(range(FREE_STEPS + STEPS_FOR_A_GROUP * len(counted)))
    return maximal(_intersections(counted, support, steps))


def maximal(sets: Iterable[frozenset[T]]) -> list[frozenset[T]]:
    """Those of `sets` that no other contains, each once, largest first."""
    kept: list[frozenset[T]] = []
    holders: dict[T, list[frozenset[T]]] = defaultdict(list)
    for candidate in sorted(dict.fromkeys(sets), key=len, reverse=True):
        if not any(candidate <= other for other in min((holders[item] for item in candidate), key=len)):
            kept.append(candidate)
            for item in candidate:
                holders[item].append(candidate)
    return kept


def _intersections(groups: Counter[frozenset[T]], support: int, steps: Iterator[int]) -> Iterator[frozenset[T]]:
    groups = _without_rare_items(groups, support)
    holders: dict[T, list[frozenset[T]]] = defaultdict(list)
    for group in sorted(groups, key=len):
        if groups[group] >= support:
            yield group
        else:
            # A smaller group with two items in common is found without the item that has the most holders.
            lists = sorted((holders[item] for item in group), key=len)[:-1]
            common: Counter[frozenset[T]] = Counter()
            for other in dict.fromkeys(other for holding in lists for other in holding):
                if next(steps, None) is None:
                    raise TooManySetsError
                if len(shared := group & other) > 1:
                    common[shared] += groups[other]
            if common.total() >= support - groups[group]:
                yield from maximal(_intersections(common, support - groups[group], steps))
        for item in group:
            holders[item].append(group)


def _without_rare_items(groups: Counter[frozenset[T]], support: int) -> Counter[frozenset[T]]:
    frequency: Counter[T] = Counter()
    for group, count in groups.items():
        if len(group) > 1:
            for item in group:
                frequency[item] += count
    frequent = {item for item, count in frequency.items() if count >= support}
    trimmed: Counter[frozenset[T]] = Counter()
    for group, count in groups.items():
        if len(kept := group & frequent) > 1:
            trimmed[kept] += count
    return trimmed
