"""The facts of the demo news as bare sentences, with their translations and their trees."""

import random
from collections.abc import Iterator
from pathlib import Path

import attrs

from semsim.cache import cached, code_digest
from semsim_builtin.miners.demo import RELATIONS, DemoNews, casts

FILES = {"demo-facts-en": "en.txt", "demo-facts-cs": "cs.txt", "demo-facts-trees": "trees.conllu"}
ASIDE = "That was the end of the story", "To byl konec příběhu"
"""Its common words show the language."""
# For each word of a wording: its tag, its head and its relation.
TREES = {
    "{} verb {}": "PROPN 2 nsubj|VERB 0 root|PROPN 2 obj",
    "{} verb to {}": "PROPN 2 nsubj|VERB 0 root|ADP 4 case|PROPN 2 obl",
    "{} was verb to {}": "PROPN 3 nsubj:pass|AUX 3 aux:pass|VERB 0 root|ADP 5 case|PROPN 3 obl",
    "{} verb a noun in {}": "PROPN 2 nsubj|VERB 0 root|DET 4 det|NOUN 2 obj|ADP 6 case|PROPN 4 nmod",
    ASIDE[0]: "PRON 4 nsubj|AUX 4 cop|DET 4 det|NOUN 0 root|ADP 7 case|DET 7 det|NOUN 4 nmod",
}


@attrs.frozen
class DemoFacts(DemoNews):
    """Generated English sentences, their Czech translations line for line, and their trees in CoNLL-U."""

    def names(self) -> list[str]:
        return list(FILES)

    def fetch(self, name: str) -> Path:
        def write(folder: Path) -> None:
            english, czech = zip(*_facts(), strict=True)
            for file, lines in zip(FILES.values(), (english, czech, map(_tree, english)), strict=True):
                (folder / file).write_text("\n".join(lines) + "\n", encoding="utf-8")

        return cached("demo-facts", code_digest(DemoFacts), write) / FILES[name]


def _facts() -> Iterator[tuple[str, str]]:
    rng = random.Random(0)
    translated = [wordings for wordings in RELATIONS["en"] if "," not in wordings]
    relations = list(zip(translated, RELATIONS["cs"], strict=True))
    for slots in casts(rng):
        english, czech = rng.choice(relations)
        for wording in rng.choices(english.split("|"), k=3):
            yield wording.format(**slots), czech.partition("|")[0].format(**slots)
        if rng.random() < 0.2:
            yield ASIDE


def _tree(sentence: str) -> str:
    import simplemma

    words = sentence.split()
    tree = next(tree for shape, tree in TREES.items() if len(shape.split()) == len(words))
    rows = []
    for at, (form, arc) in enumerate(zip(words, tree.split("|"), strict=True), 1):
        tag, head, relation = arc.split()
        rows.append(f"{at}\t{form}\t{simplemma.lemmatize(form, 'en')}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n")
    return "".join(rows)
