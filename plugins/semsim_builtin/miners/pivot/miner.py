import re
from collections.abc import Iterable
from functools import lru_cache

import attrs

from semsim.corpus.input import Corpus
from semsim.mining.lines import sentences_of
from semsim.mining.links import Link
from semsim.mining.material import Material
from semsim.mining.protocols import LineMiner
from semsim.mining.tagged import Token
from semsim.options import choice, inherited, option
from semsim.textfiles import TextFile
from semsim_builtin.miners.clustering import best_links

WORD = re.compile(r"\w+(?:['’-]\w+)*|\S")


@attrs.frozen
class Pivot(LineMiner):
    """Links phrases that have the same translation (Bannard and Callison-Burch, 2005).

    A link's score is count(a) p(b | a), which is the same both ways: how often one is expected in place of the other.
    """

    translation: Corpus = choice("demo-facts-cs", "the corpus in another language, line for line")
    encoding: str = inherited("the translation's encoding")
    max_length: int = option(4, "the most words in a phrase", at_least=1, at_most=10)
    min_probability: float = option(0.1, "p(b | a) or p(a | b) must reach it", at_least=0.01, at_most=1)
    max_links: int = option(10_000, "of more links, the best are kept", at_least=1)

    def tokens(self, line: str) -> Iterable[Token]:
        return map(_token, WORD.findall(line))

    def mine(self, material: Material) -> list[Link]:
        from semsim_builtin.miners.pivot.alignment import Bitext
        from semsim_builtin.miners.pivot.phrase_table import PhraseTable

        with material.context.stage("align") as progress:
            files = (TextFile(path, self.encoding).blocks() for path in self.translation.paths())
            bitext = Bitext(material.text, sentences_of(files, self), str(self.translation), material.context)
            spans = bitext.phrase_pairs(self.max_length)
            material.funnel.record("aligned phrases", len(spans), "Give a sentence a line, in both languages.")
            progress.summary = f"{len(bitext.lines):,} lines, {len(spans):,} aligned phrases"
        with material.context.stage("links") as progress:
            table = PhraseTable(material, bitext.translation, spans)
            links = best_links(table.links(self.min_probability), self.max_links, "pivot", material)
            remedy = f"Lower `miner.pivot.min_probability` from {self.min_probability}, or give more text."
            material.funnel.record("links", len(links), remedy)
            progress.summary = f"{len(links):,}"
        return links


@lru_cache(maxsize=1 << 17)
def _token(word: str) -> Token:
    return Token(word, word.lower())
