from pathlib import Path

import attrs

from semsim.cache import cached, code_digest
from semsim.sources import Catalogue, Description

FILES = {
    "demo-cs": "demo-cs.txt",
    "demo-cs-analogy": "demo-cs-analogy.txt",
    "demo-cs-similarity": "demo-cs-similarity.tsv",
}


@attrs.frozen
class Demo(Catalogue):
    """Czech text and tests generated from a model-written lexicon. Their scores mean nothing."""

    demo = True

    def names(self) -> list[str]:
        return list(FILES)

    def describe(self, name: str) -> Description:
        return Description("a demo, generated from a model-written lexicon; its scores mean nothing")

    def fetch(self, name: str) -> Path:
        return cached("demo", code_digest(Demo), _generate) / FILES[name]


def _generate(folder: Path) -> None:
    from semsim_builtin.datasets.demo.writing import analogies, corpus, similarities

    for file, lines in zip(FILES.values(), (corpus(), analogies(), similarities()), strict=True):
        (folder / file).write_text("\n".join(lines) + "\n", encoding="utf-8")
