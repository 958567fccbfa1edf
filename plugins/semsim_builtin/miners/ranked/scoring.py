"""Weighs the witnesses of each candidate, by logistic regression."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import takewhile

import numpy as np

from semsim.mining.languages import Language
from semsim_builtin.miners.ranked.candidates import Candidate, Candidates
from semsim_builtin.miners.ranked.patterns import Pattern
from semsim_builtin.miners.ranked.usage import Figures, Ids, Usage
from semsim_builtin.miners.ranked.vectors import Space
from semsim_builtin.miners.ranked.words import VERB_MARK, Words

# Fitted by benchmarks/mining/weights.py to model-labelled pairs.
SUBSTITUTION = {
    "bias": -1.76,
    "far": -0.27,
    "close": 1.32,
    "same_places": 0.37,
    "same_passages": 0.3,
    "same_company": 0.44,
    "same_stories": 0.69,
    "joined": -0.56,
    "opposed": -2.75,
    "other_prefix": -2.23,
    "verb": 0.33,
    "common": 0.06,
    "support_share": 3.95,
    "same_object": 0.33,
    "context": 0.13,
    "title": -1.18,
    "adjective": -1.19,
}
"""For patterns that differ in one word."""
REWORDING = {
    "bias": -0.31,
    "shared": -0.19,
    "shared_several": 1.04,
    "shared_share": 0.92,
    "support_share": 1.84,
    "inverse": -1.27,
    "far": -0.38,
    "same_places": 0.38,
    "joined": -1.02,
    "title": -0.34,
}
"""For any patterns that share instances."""

TRUSTED_TOKENS = 1_000_000
"""In less text, words that share no instance look alike mostly because they fill the same few phrases."""
NEGATING_PREFIXES = ("ne", "un", "non", "non-", "dis")


def score(candidates: Sequence[Candidate], measures: Mapping[str, Figures]) -> None:
    """Give each candidate the better of the estimates that apply to it."""
    substitution, rewording = (
        1 / (1 + np.exp(-sum(weight * measures[name] for name, weight in weights.items())))
        for weights in (SUBSTITUTION, REWORDING)
    )
    substitution *= np.where(measures["support_share"] > 0, 1, measures["trust"])
    best = np.maximum(substitution * measures["substitution"], rewording * (measures["shared"] > 0))
    best *= 1 - measures["one_word"]
    for candidate, probability in zip(candidates, best.tolist(), strict=True):
        candidate.score = probability


def measure(candidates: Candidates, words: Words, space: Space) -> dict[str, Figures]:
    """Each witness's figure for each candidate."""
    heads = np.array([_closest_words(candidate, space) for candidate in candidates], np.intp)
    pairs, which = np.unique(heads, axis=0, return_inverse=True)
    measures = {name: figures[which] for name, figures in _of_words(pairs[:, 0], pairs[:, 1], words, space).items()}
    trust = min(len(words.sample.ids) / TRUSTED_TOKENS, 1) ** 0.5
    fillers = cache(lambda pattern, side: {instance[side] for instance in pattern.instances})

    def of_phrases(candidate: Candidate, head: Sequence[int]) -> dict[str, float]:
        first, second, chances = candidate.first, candidate.second, candidates.chances
        support = candidates.support.get((*candidate.keywords, candidate.inverse), 0)
        shared = sum(candidate.shared.values())
        return {
            "bias": 1,
            "trust": trust,
            "substitution": candidate.is_substitution,
            "inverse": candidate.inverse,
            "shared": math.log1p(shared),
            "shared_several": math.log(len(candidate.shared) or 1),
            "shared_share": math.sqrt(shared / math.sqrt((chances[first] + 2) * (chances[second] + 2))),
            "support_share": math.sqrt(support / math.sqrt((chances[head[0]] + 3) * (chances[head[1]] + 3))),
            "same_object": not fillers(first, 1).isdisjoint(fillers(second, int(not candidate.inverse))),
            "context": min(len(first.core), len(second.core), 4),
            "title": _is_title(first) or _is_title(second),
            "adjective": first.shape[first.words.index(head[0])] in "AP",
        }

    rows = list(map(of_phrases, candidates, heads.tolist()))
    return measures | {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def _of_words(first: Ids, second: Ids, words: Words, space: Space) -> dict[str, Figures]:
    usage = Usage(words, first, second)
    places, chances = usage.same_places(1)
    joined, opposed = usage.contrast(space)
    names = [(words.names[one], words.names[other]) for one, other in zip(first.tolist(), second.tolist(), strict=True)]
    cosines, crowding = space.cosines(first, second), space.crowding[space.rows]
    return {
        "far": np.log(np.minimum(space.ranks(first, second), space.ranks(second, first))),
        "close": np.maximum(2 * cosines - crowding[first] - crowding[second], -0.6),
        "same_places": np.log1p(100 * places / chances),
        "same_passages": np.log1p(usage.same_places(2)[0]),
        "same_company": np.sqrt(usage.same_company()),
        "same_stories": usage.same_stories(),
        "joined": np.log1p(300 * joined),
        "opposed": opposed,
        "other_prefix": np.array([_differ_in_prefix(*pair) for pair in names], float),
        "one_word": np.array([_are_one_word(*pair, words.material.language) for pair in names], float),
        "verb": np.array([name.endswith(VERB_MARK) for name, _ in names], float),
        "common": np.log((np.maximum(words.counts[first], words.counts[second]) + 1) / len(words.sample.ids) * 1e4),
    }


def _closest_words(candidate: Candidate, space: Space) -> tuple[int, int]:
    pairs = [(one, other) for one in candidate.keywords[0] for other in candidate.keywords[1]]
    return pairs[0] if len(pairs) == 1 else pairs[int(space.cosines(*np.array(pairs).T).argmax())]


def _is_title(pattern: Pattern) -> bool:
    """Offices are written with a capital, and one person holds several of them in turn."""
    return any(pattern.example.context[at].form[:1].isupper() for at in pattern.core)


def _are_one_word(one: str, other: str, language: Language) -> bool:
    """One is the other negated, or in another aspect, which is a change of tense."""
    shorter, longer = sorted((one, other), key=len)
    roots = {language.root(name.removesuffix(VERB_MARK)) for name in (one, other)}
    return longer.removesuffix(shorter) in NEGATING_PREFIXES or (bool(language.unstable) and len(roots) == 1)


def _differ_in_prefix(one: str, other: str) -> bool:
    """As `inflow` and `outflow` do."""
    one, other = one.removesuffix(VERB_MARK), other.removesuffix(VERB_MARK)
    ending = sum(takewhile(bool, map(str.__eq__, reversed(one), reversed(other))))
    return ending >= 4 and ending >= 0.6 * min(len(one), len(other))
