"""What a miner finds. A `correct` field holds a judge's verdict, or None while there is none."""

from typing import Literal

import attrs

INVERSE_MARK = "*"

Domain = tuple[str, str]
"""The types of the two entities, in order."""

Instance = tuple[str, str]
"""The two entities, in the order of the link's domain."""

Direction = Literal["one-way", "both", "neither"]
ARROWS: dict[Direction, str] = {"one-way": "=>", "both": "<=>", "neither": "=/="}


@attrs.frozen
class Evidence:
    """A sentence that holds a phrase. `start` and `end` enclose both entities and the words between."""

    sentence: str
    start: int = 0
    end: int = 0


@attrs.define
class Phrase:
    text: str
    """Such as `ORG acquires ORG`. One with the entities swapped starts with `*`."""
    evidence: list[Evidence] = attrs.field(factory=list)
    correct: bool | None = None


@attrs.define
class Cluster:
    """The phrases of one domain that have the same keyword."""

    keyword: str
    inverse: bool = False
    correct: bool | None = None

    def __str__(self) -> str:
        return INVERSE_MARK * self.inverse + self.keyword


@attrs.define
class Area:
    """Phrases that occur with the same instances, and so should be paraphrases."""

    instances: list[Instance]
    groups: list[list[Phrase]]
    """The phrases of each of the link's clusters, in the same order."""

    @property
    def phrases(self) -> list[Phrase]:
        return [phrase for group in self.groups for phrase in group]


@attrs.frozen
class Rule:
    """Which of two phrases implies the other. In a one-way rule, the premise is the more specific."""

    premise: str
    conclusion: str
    direction: Direction

    def __str__(self) -> str:
        return f"{self.premise} {ARROWS[self.direction]} {self.conclusion}"


@attrs.define
class Link:
    """Two or more clusters that express the same relation."""

    domain: Domain
    clusters: list[Cluster]
    areas: list[Area]
    score: float = 0.0
    """Higher is better. Scores compare only within one run."""
    rules: list[Rule] = attrs.field(factory=list)

    @property
    def phrases(self) -> list[str]:
        """Each distinct phrase: the leading ones, and then area by area."""
        texts = (phrase.text for area in self.areas for group in area.groups for phrase in group)
        return list(dict.fromkeys([*self.leading_phrases, *texts]))

    @property
    def leading_phrases(self) -> list[str]:
        """One phrase of each cluster, from the best area."""
        return [group[0].text for area in self.areas[:1] for group in area.groups if group]

    def __str__(self) -> str:
        return " ~ ".join(self.leading_phrases)
