"""The text that the checks feed to components."""

import random

AWKWARD_WORDS = ["a", ".", "/", "_", "1984", "Praha", "žluťoučkými", "new_york", "km/h", "İzmir", "日本語", "ab" * 500]
AWKWARD_TEXT = 'Příliš žluťoučký kůň, "prý" (2×) úpěl…\n\n  Dr. O\'Neil\tpaid $3.50 *\n日本語 e-mail\n$\nend'

ENDINGS = ("", "u", "em", "y", "ech")
TOPICS = 6
ROOTS_A_TOPIC = 4


def topics() -> list[list[str]]:
    """Groups of made-up inflected words. The spelling of a root says nothing about its group."""
    rng = random.Random(0)

    def root() -> str:
        return "".join(map(rng.choice, ["bčdhklmnprstvz", "aeiouáí"] * 3))[:-1]

    roots = [[root() for _ in range(ROOTS_A_TOPIC)] for _ in range(TOPICS)]
    return [[root + ending for root in group for ending in ENDINGS] for group in roots]


def topic_lines() -> list[list[str]]:
    """A corpus in which each line keeps to one topic."""
    rng, groups = random.Random(1), topics()
    return [rng.choices(rng.choice(groups), k=10) for _ in range(4000)]
