"""Weighs the witnesses of each candidate, by logistic regression."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from os.path import commonprefix

import numpy as np

from semsim_builtin.miners.ranked.candidates import Candidate, Candidates
from semsim_builtin.miners.ranked.patterns import Pattern
from semsim_builtin.miners.ranked.usage import Figures, Usage
from semsim_builtin.miners.ranked.vectors import Space
from semsim_builtin.miners.ranked.words import VERB_MARK, Words

# Fitted by benchmarks/paraphrase_weights.py to model-labelled pairs.
SUBSTITUTION = {"bias": 0.0, "far": -0.5, "same_places": 1.0}
"""For patterns that differ in one word."""
REWORDING = {"bias": 0.0, "shared": 1.0}
"""For any patterns that share instances."""


def score(candidates: Sequence[Candidate], measures: Mapping[str, Figures]) -> None:
    """Give each candidate the better of the estimates that apply to it."""
    substitution, rewording = (
        1 / (1 + np.exp(-sum(weight * measures[name] for name, weight in weights.items())))
        for weights in (SUBSTITUTION, REWORDING)
    )
    best = np.maximum(substitution * measures["substitution"], rewording * (measures["shared"] > 0))
    for candidate, probability in zip(candidates, best.tolist(), strict=True):
        candidate.score = probability


def measure(candidates: Candidates, words: Words, space: Space) -> dict[str, Figures]:
    """Each witness's figure for each candidate."""
    heads = np.array([_closest_words(candidate, space) for candidate in candidates], np.intp)
    pairs, which = np.unique(heads, axis=0, return_inverse=True)
    measures = {name: figures[which] for name, figures in _of_words(*pairs.T, words, space).items()}
    fillers = cache(lambda pattern, side: {instance[side] for instance in pattern.instances})

    def of_phrases(candidate: Candidate, head: Sequence[int]) -> dict[str, float]:
        first, second, chances = candidate.first, candidate.second, candidates.chances
        support = candidates.support.get((*candidate.keywords, candidate.inverse), 0)
        shared = sum(candidate.shared.values())
        return {
            "bias": 1,
            "substitution": candidate.is_substitution,
            "inverse": candidate.inverse,
            "shared": math.log1p(shared),
            "shared_several": math.log(len(candidate.shared) or 1),
            "shared_share": math.sqrt(shared / math.sqrt((chances[first] + 2) * (chances[second] + 2))),
            "support": math.log1p(support),
            "support_share": math.sqrt(support / math.sqrt((chances[head[0]] + 3) * (chances[head[1]] + 3))),
            "same_object": not fillers(first, 1).isdisjoint(fillers(second, int(not candidate.inverse))),
            "context": min(len(first.forms), len(second.forms), 4),
            "more_words": sum(map(len, candidate.keywords)) - 2,
            "title": _is_title(first) or _is_title(second),
            "adjective": first.shape[first.words.index(head[0])] in "AP",
        }

    rows = list(map(of_phrases, candidates, heads.tolist()))
    return measures | {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def _of_words(first: np.ndarray, second: np.ndarray, words: Words, space: Space) -> dict[str, Figures]:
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
        "same_grammar": usage.same_grammar(),
        "same_stories": usage.same_stories(),
        "joined": np.log1p(300 * joined),
        "opposed": opposed,
        "other_prefix": np.array([_differ_in_prefix(*pair) for pair in names], float),
        "verb": np.array([name.endswith(VERB_MARK) for name, _ in names], float),
        "common": np.log((np.maximum(words.counts[first], words.counts[second]) + 1) / len(words.sample.ids) * 1e4),
    }


def _closest_words(candidate: Candidate, space: Space) -> tuple[int, int]:
    pairs = [(one, other) for one in candidate.keywords[0] for other in candidate.keywords[1]]
    return pairs[0] if len(pairs) == 1 else pairs[int(space.cosines(*np.array(pairs).T).argmax())]


def _is_title(pattern: Pattern) -> bool:
    """Offices are written with a capital, and one person holds several of them in turn."""
    return any(token.form[:1].isupper() for token in pattern.example.context)


def _differ_in_prefix(one: str, other: str) -> bool:
    """As `inflow` and `outflow` do."""
    one, other = one.removesuffix(VERB_MARK), other.removesuffix(VERB_MARK)
    ending = len(commonprefix([one[::-1], other[::-1]]))
    return ending >= 4 and ending >= 0.6 * min(len(one), len(other))
