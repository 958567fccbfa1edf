from __future__ import annotations

from collections import Counter
from itertools import combinations
from typing import TYPE_CHECKING

import attrs

from semsim.mining.links import ARROWS, Link, Rule
from semsim.mining.protocols import Refiner
from semsim.options import option

if TYPE_CHECKING:
    from semsim.mining.material import Material
    from semsim_builtin.miners.ledir.arguments import Preferences


@attrs.frozen
class Ledir(Refiner):
    """Says which of two linked phrases implies the other (Bhagat et al., 2007).

    The phrase that takes many more classes of nouns is the more general one.
    """

    min_overlap: float = option(0.15, "below this overlap of classes, neither implies the other", at_least=0, at_most=1)
    min_ratio: float = option(3.0, "how many times more classes the general phrase has", above=1)
    min_count: int = option(5, "a phrase found less often between two nouns gets no rule", at_least=1)
    classes: int = option(
        100, "the most classes that the corpus's nouns are clustered into", at_least=2, at_most=10_000
    )

    def refine(self, links: list[Link], material: Material) -> list[Link]:
        from semsim_builtin.miners.ledir.arguments import Arguments

        if not links:
            return links
        with material.context.stage("directions") as progress:
            arguments, pairs = Arguments(material, self.classes), 0
            for link in links:
                known = {phrase: arguments.of(phrase, link.domain) for phrase in link.leading_phrases}
                rules = [self.rule(one, other, known[one], known[other]) for one, other in combinations(known, 2)]
                link.rules = list(filter(None, rules))
                pairs += len(rules)
            counts = Counter(rule.direction for link in links for rule in link.rules)
            found = ", ".join(f"{counts[direction]:,} {direction}" for direction in ARROWS)
            progress.summary = f"{found}, {pairs - counts.total():,} too rare to tell"
        return links

    def rule(self, first: str, second: str, one: Preferences, other: Preferences) -> Rule | None:
        if min(one.uses, other.uses) < self.min_count:
            return None
        if one.overlap(other) < self.min_overlap:
            return Rule(first, second, "neither")
        if other.size >= self.min_ratio * one.size:
            return Rule(first, second, "one-way")
        if one.size >= self.min_ratio * other.size:
            return Rule(second, first, "one-way")
        return Rule(first, second, "both")
