"""Made-up pairs for the sentence-pair recipes, from model-written wordings."""

import random
from collections.abc import Iterator
from pathlib import Path

import attrs

from semsim.cache import cached, code_digest
from semsim.sources import Catalogue

SIZES = {"demo-pairs": 600, "demo-pairs-test": 200}
FIRMS = "Orbex Talmon Virel Kasto Nemora Bruvik Selman Dorax Pellam Zunic Halden Morvex"
EVENTS = [
    "{a} bought {b} for {n} million|{b} was acquired by {a} for {n} million|{a} paid {n} million for {b}",
    "{a} sued {b} over {n} patents|{a} filed a lawsuit against {b} over {n} patents|{b} was sued by {a}",
    "{a} hired {n} engineers from {b}|{n} engineers left {b} for {a}|{a} took on {n} engineers of {b}",
    "{a} and {b} closed {n} shops|{n} shops were shut by {a} and {b}|{a} shut {n} stores with {b}",
]
FRAMES = "{}.|{}, the paper said.|{} last week.|It is now known that {}."


@attrs.frozen
class DemoPairs(Catalogue):
    """Generated English sentence pairs, half of them paraphrases. They are far more regular than real ones."""

    demo = True

    def names(self) -> list[str]:
        return list(SIZES)

    def fetch(self, name: str) -> Path:
        def write(folder: Path) -> None:
            for each, size in SIZES.items():
                (folder / f"{each}.tsv").write_text("".join(_lines(random.Random(each), size)), encoding="utf-8")

        return cached("demo-pairs", code_digest(DemoPairs), write) / f"{name}.tsv"


def _lines(rng: random.Random, size: int) -> Iterator[str]:
    def told(event: str, a: str, b: str, n: int) -> str:
        return rng.choice(FRAMES.split("|")).format(rng.choice(event.split("|")).format(a=a, b=b, n=n))

    yield "sentence1\tsentence2\tlabel\n"
    for at in range(size):
        (event, other_event), (a, b, c), (n, m) = (
            rng.sample(EVENTS, 2),
            rng.sample(FIRMS.split(), 3),
            rng.sample(range(2, 900), 2),
        )
        changed = [(other_event, a, b, m), (event, c, b, m), (event, a, c, n)]
        second = (event, a, b, n) if at % 2 else rng.choice(changed)
        yield f"{told(event, a, b, n)}\t{told(*second)}\t{at % 2}\n"
