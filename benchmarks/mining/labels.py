"""Verdicts on pairs of phrases, and the top of a run as the precision figures count it."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

Pair = tuple[str, str]

MOST_USES_OF_A_KEYWORD = 5


def read_labels(path: Path) -> dict[Pair, bool]:
    if not path.exists():
        return {}
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {ordered(row["first"], row["second"]): row["paraphrase"] == "yes" for row in rows if row["paraphrase"]}


def ordered(first: str, second: str) -> Pair:
    return min(first, second), max(first, second)


def counted_pairs(run: Path) -> Iterator[Pair]:
    """The leading phrases of each pair of clusters, best first.

    Each pair of different keywords counts once, and no keyword more than five times.
    """
    seen: set[frozenset[str]] = set()
    uses: Counter[str] = Counter()
    with (run / "paraphrases.jsonl").open(encoding="utf-8") as file:
        for link in map(json.loads, file):
            clusters = zip(link["keywords"], link["areas"][0]["phrases"], strict=True)
            for (one, phrases), (other, other_phrases) in combinations(clusters, 2):
                keywords = frozenset({one.lstrip("*"), other.lstrip("*")})
                if (
                    len(keywords) == 2
                    and keywords not in seen
                    and max(uses[word] for word in keywords) < MOST_USES_OF_A_KEYWORD
                ):
                    seen.add(keywords)
                    uses.update(keywords)
                    yield ordered(phrases[0], other_phrases[0])
