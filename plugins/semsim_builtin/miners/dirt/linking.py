"""Writes paths as phrases, and pairs of them as links."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from semsim.mining.links import INVERSE_MARK, Area, Cluster, Evidence, Link, Phrase
from semsim.mining.tagged import Token, spelt
from semsim_builtin.miners.clustering import MOST_INSTANCES, SENTENCES_OF_A_PHRASE
from semsim_builtin.miners.dirt.paths import Paths
from semsim_builtin.miners.dirt.similarity import Similar
from semsim_builtin.miners.dirt.trees import Role

SLOT = "NOUN"
SPELLINGS_COMPARED = 9


class Written(NamedTuple):
    """A path in its usual word order."""

    text: str
    keyword: str
    is_reversed: bool
    """Its second slot comes first."""
    instances: dict[tuple[int, int], int]
    """An occurrence for each pair of fillers, in the order of the text."""


class Linker:
    def __init__(self, paths: Paths) -> None:
        self.paths, self.trees, self.text = paths, paths.trees, paths.trees.material.text
        self.written, self.evidence = cache(self._written), cache(self._evidence)

    def links(self, pairs: Iterable[Similar]) -> Iterator[Link]:
        """Paths with the same keyword are one cluster, and so no link, unless their slots are swapped."""
        for pair in pairs:
            first, second = self.written(pair.first), self.written(pair.second)
            inverse = pair.is_crossed ^ first.is_reversed ^ second.is_reversed
            if first.keyword != second.keyword or (inverse and first.text != second.text):
                clusters = [Cluster(first.keyword), Cluster(second.keyword, inverse)]
                yield Link((SLOT, SLOT), clusters, [self._area(first, second, inverse)], round(pair.score, 4))

    def _area(self, first: Written, second: Written, inverse: bool) -> Area:
        """The evidence starts with sentences about the same nouns, where there are any."""
        both = ((at, second.instances.get(key[::-1] if inverse else key)) for key, at in first.instances.items())
        shared = list(islice(((one, other) for one, other in both if other is not None), MOST_INSTANCES))
        groups = []
        for side, path in enumerate((first, second)):
            others = islice(path.instances.values(), SENTENCES_OF_A_PHRASE)
            quoted = islice(dict.fromkeys([*(pair[side] for pair in shared), *others]), SENTENCES_OF_A_PHRASE)
            groups.append([Phrase(INVERSE_MARK * (inverse * side) + path.text, list(map(self.evidence, quoted)))])
        nouns = (self._slots(one, first.is_reversed) for one, _ in shared)
        return Area([(spelt(self.text[left]), spelt(self.text[right])) for left, right in nouns], groups)

    def _written(self, path: int) -> Written:
        occurrences = self.paths.occurrences[path]
        spread = occurrences[:: -(-len(occurrences) // SPELLINGS_COMPARED)].tolist()
        (text, is_reversed), _ = Counter(map(self._spelling, spread)).most_common(1)[0]
        words = dict.fromkeys(int(end.words[occurrences[0]]) for end in (self.paths.x, self.paths.y))
        fillers = [column[occurrences].tolist() for column in self.paths.fillers[:: -1 if is_reversed else 1]]
        instances = dict(zip(zip(*fillers, strict=True), occurrences.tolist(), strict=True))
        return Written(text, " ".join(self._token(word).base for word in words), is_reversed, instances)

    def _spelling(self, at: int) -> tuple[str, bool]:
        """A path has no tense, so a verb with a subject is written as its lemma, and so is a passive's `be`."""
        trees, x, y = self.trees, self.paths.x, self.paths.y
        words: dict[float, str] = {}
        for end in (x, y):
            word, slot, bearer = int(end.words[at]), int(end.slots[at]), int(end.bearers[at])
            for place in (word, trees.markers[bearer], trees.particles[word], trees.negations[word]):
                words[place] = self._token(place).form.lower()
            for place in (trees.helpers[word], word * bool(trees.is_verb[word] and trees.subjects[word])):
                words[place] = self._token(place).base
            if trees.roles[bearer] == Role.APPOSITION:
                words[min(word, slot) + 0.5] = ","
            if trees.is_verb[word] and self._token(word - 1).base == "to":
                words[word - 1] = "to"
        words |= {x.slots[at]: SLOT, y.slots[at]: SLOT}
        return " ".join(words[place] for place in sorted(words) if place), bool(x.slots[at] > y.slots[at])

    def _evidence(self, at: int) -> Evidence:
        places = [int(column[at]) for end in (self.paths.x, self.paths.y) for column in (end.words, end.slots)]
        return self.trees.material.evidence(self.trees.span(min(places)).start, self.trees.span(max(places)).stop)

    def _slots(self, at: int, is_reversed: bool) -> list[slice]:
        return [self.trees.span(int(end.slots[at])) for end in (self.paths.x, self.paths.y)][
            :: -1 if is_reversed else 1
        ]

    def _token(self, place: int) -> Token:
        return self.text.tokens[self.text.ids[place]]
