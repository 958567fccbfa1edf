"""Whether `pivot` finds synonyms that were planted in real parallel text.

    python benchmarks/mining/planted.py DATA

Every second use of some words is replaced by a made-up word, whose best paraphrase should then be the original.
The baseline sees only the English, and takes the word with the most similar neighbours.
"""

import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np

import semsim
from semsim.mining.languages import ENGLISH
from semsim.mining.tagged import Numbering
from semsim_builtin.miners.arrays import counted, positive_pmi
from semsim_builtin.miners.pivot.miner import WORD

PLANTED = 200
FEWEST_USES = 6


def planted(lines: list[list[str]]) -> dict[str, str]:
    """Changes `lines`, and gives each made-up word's original."""
    rng, counts = random.Random(0), Counter(word for line in lines for word in line)
    words = [word for word, count in counts.items() if count >= FEWEST_USES and word.isalpha()]
    chosen = rng.sample([word for word in words if not ENGLISH.is_function_word(word)], PLANTED)
    twins = {word: "".join(rng.choices("bcdfgkqxz", k=7)) for word in chosen}
    for line in lines:
        for at, word in enumerate(line):
            counts[word] -= 1
            if word in twins and counts[word] % 2:
                line[at] = twins[word]
    return {twin: word for word, twin in twins.items()}


def by_neighbours(lines: list[list[str]], twins: list[str]) -> list[str]:
    numbers = Numbering[str]()
    ids = numbers.of(word for line in lines for word in [*line, ""])
    weights = positive_pmi(counted(np.r_[ids[1:], ids[:-1]], np.r_[2 * ids[:-1], 2 * ids[1:] + 1]))
    rows, words = numbers.of(twins), list(numbers)
    cosines = (weights[rows] @ weights.T).toarray() / np.sqrt(weights.power(2).sum(1)).clip(1e-9)
    cosines[np.arange(len(rows)), rows] = -1
    return [words[at] for at in cosines.argmax(1)]


def by_pivot(lines: list[list[str]], twins: list[str], translation: Path) -> list[str | None]:
    texts = (" ".join(line) for line in lines)
    best: dict[str, str] = {}
    for link in semsim.run("paraphrases-pivot", corpus=texts, overrides={"miner.pivot.translation": translation}):
        one, other = link.phrases
        best.setdefault(one, other)
        best.setdefault(other, one)
    return list(map(best.get, twins))


if __name__ == "__main__":
    folder = Path(sys.argv[1]) / "en/parallel"
    text = (folder / "newstest2019-src.eng.txt").read_text("utf-8").lower()
    english = list(map(WORD.findall, text.splitlines()))
    originals = planted(english)
    for name, found in (
        ("pivot", by_pivot(english, list(originals), folder / "newstest2019-ref.ces.txt")),
        ("nearest by neighbours", by_neighbours(english, list(originals))),
    ):
        right = sum(guess == word for guess, word in zip(found, originals.values(), strict=True))
        print(f"{name}: {right} of {PLANTED} right, {found.count(None)} with no answer")
