"""Demo data for other contexts: short sentences with their trees and translations, and related words."""

import random
from collections.abc import Iterator
from pathlib import Path

import attrs

from semsim.cache import cached, code_digest
from semsim_builtin.datasets.demo.catalogue import Demo

FILES = {
    "demo-cs-trees": "trees.conllu",
    "demo-parallel-cs": "cs.txt",
    "demo-parallel-en": "en.txt",
    "demo-cs-related": "related.tsv",
}
SENTENCES = 4000

# Each word is Czech/English. A row holds who acts, how, on what, and where.
SCENES = [
    "kuchař/cook číšník/waiter | vaří/boils solí/salts | polévku/soup omáčku/sauce | kuchyni/kitchen hotelu/hotel",
    "učitel/teacher žák/pupil | čte/reads opisuje/copies | knihu/book dopis/letter | knihovně/library učebně/classroom",
    "řidič/driver pilot/pilot | myje/washes opravuje/repairs | motor/engine kolo/wheel | garáži/garage dílně/workshop",
    "sedlák/farmer děda/grandpa | sází/plants zalévá/waters | strom/tree růži/rose | sadu/orchard zahradě/garden",
]
QUALITIES = "mladý/young starý/old pilný/diligent unavený/tired"
TREE = [(2, "amod"), (3, "nsubj"), (0, "root"), (3, "obj"), (6, "case"), (3, "obl"), (3, "punct")]


@attrs.frozen
class DemoAnnotated(Demo):
    """Trees, translations and related words, generated from a model-written lexicon."""

    def names(self) -> list[str]:
        return list(FILES)

    def fetch(self, name: str) -> Path:
        return cached("demo-annotated", code_digest(Demo), _generate) / FILES[name]


def _generate(folder: Path) -> None:
    from semsim_builtin.datasets.demo.writing import ALL_TRADES

    czech, english = zip(*_sentences(), strict=True)
    trees = (
        "".join(
            f"{at}\t{form}\t_\t_\t_\t_\t{head}\t{relation}\t_\t_\n"
            for at, (form, (head, relation)) in enumerate(zip(sentence.split(), TREE, strict=True), 1)
        )
        for sentence in czech
    )
    related = ("\t".join(thing.lemma for thing in trade.things) for trade in ALL_TRADES)
    for file, lines in zip(FILES.values(), (trees, czech, english, related), strict=True):
        (folder / file).write_text("\n".join(lines) + "\n", encoding="utf-8")


def _sentences() -> Iterator[tuple[str, str]]:
    rng = random.Random(1)
    for _ in range(SENTENCES):
        slots = [QUALITIES, *rng.choice(SCENES).split("|")]
        czech, english = zip(*(rng.choice(slot.split()).split("/") for slot in slots), strict=True)
        yield "{} {} {} {} v {} .".format(*czech), "the {} {} {} the {} in the {} .".format(*english)
