"""Mined paraphrases to query."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Self

import attrs

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.mining.link_files import LINKS_FILE, PARAPHRASES_FILE, read_paraphrases
from semsim.mining.links import ARROWS, INVERSE_MARK, Cluster, Evidence, Link, Phrase
from semsim.paths import user_path

WORD = re.compile(r"\w+|[^\w\s]")


@attrs.frozen
class Paraphrase:
    phrase: str
    """It starts with `*` if it has the entities the other way round than `of`."""
    of: str
    """The mined phrase that matched the query."""
    score: float
    evidence: list[Evidence]
    arrow: str = ""
    """Where a rule is known: `=>` if `of` implies it, `<=` if it implies `of`, `<=>` for both, `=/=` for neither."""


@attrs.frozen
class Paraphrases:
    """Iterating gives the links, best first."""

    links: Sequence[Link]

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Read a run folder or a PARAPHRASES file."""
        path = user_path(path)
        path = path.parent if path.name == LINKS_FILE and path.is_file() else path
        if path.is_dir() and not (path / PARAPHRASES_FILE).is_file():
            raise SemsimError(f"{path} holds no finished mining run")
        return cls(read_paraphrases(path))

    def __iter__(self) -> Iterator[Link]:
        return iter(self.links)

    def __len__(self) -> int:
        return len(self.links)

    def __getitem__(self, rank: int) -> Link:
        return self.links[rank]

    def __repr__(self) -> str:
        return f"<Paraphrases: {len(self):,} links>"

    def paraphrases(self, query: str) -> list[Paraphrase]:
        """The paraphrases of a whole phrase, or else of the phrases that have `query` as keyword or hold its words."""
        words = _words(query)
        if not words.strip():
            raise SemsimError("the phrase is empty")
        found: dict[tuple[str, str], Paraphrase] = {}
        for is_whole in (True, False):
            for link, keyword, phrase, others in self._phrases():
                text = _words(phrase.text)
                if words == text if is_whole else words in text or words == _words(keyword):
                    for other in others:
                        seen = _seen_from(phrase, other, link)
                        found.setdefault((seen.of, seen.phrase), seen)
            if found:
                break
        return list(found.values())

    def nearest_keywords(self, query: str) -> list[str]:
        keywords = {cluster.keyword for link in self.links for cluster in link.clusters}
        return get_close_matches(_words(query).strip(), sorted(keywords), cutoff=0.7)

    def _phrases(self) -> Iterator[tuple[Link, str, Phrase, Iterator[Phrase]]]:
        """Each phrase with its keyword and the rest of its area, but for those that a judge marked wrong."""
        for link in self.links:
            for area in link.areas:
                members = [
                    (cluster, phrase)
                    for cluster, group in zip(link.clusters, area.groups, strict=True)
                    for phrase in group
                    if False not in (cluster.correct, phrase.correct)
                ]
                for cluster, phrase in members:
                    yield link, cluster.keyword, phrase, _others(members, cluster, phrase)


def _others(members: list[tuple[Cluster, Phrase]], own: Cluster, phrase: Phrase) -> Iterator[Phrase]:
    """Those with another keyword first."""
    yield from (other for cluster, other in members if cluster is not own)
    yield from (other for cluster, other in members if cluster is own and other is not phrase)


def _seen_from(phrase: Phrase, other: Phrase, link: Link) -> Paraphrase:
    is_swapped = phrase.text.startswith(INVERSE_MARK) != other.text.startswith(INVERSE_MARK)
    text = INVERSE_MARK * is_swapped + other.text.removeprefix(INVERSE_MARK)
    return Paraphrase(
        text, phrase.text.removeprefix(INVERSE_MARK), link.score, other.evidence, _arrow(phrase, other, link)
    )


def _arrow(phrase: Phrase, other: Phrase, link: Link) -> str:
    for rule in link.rules:
        if {rule.premise, rule.conclusion} == {phrase.text, other.text}:
            return "<=" if rule.direction == "one-way" and rule.premise == other.text else ARROWS[rule.direction]
    return ""


def _words(text: str) -> str:
    """`text` in a form that ignores case and spacing, with a space on each side of each word."""
    folded = normalize(text).strip().removeprefix(INVERSE_MARK).casefold().replace("’", "'")
    return f" {' '.join(WORD.findall(folded))} "
