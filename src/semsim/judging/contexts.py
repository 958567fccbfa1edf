"""Finds passages of a corpus that show a word, or both words of a pair, in any inflected form."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.cache import cached, code_digest, file_digest
from semsim.characters import normalize
from semsim.context import Context
from semsim.corpus.input import TextInput
from semsim.judging.lemmas import forms_of
from semsim.judging.pair_lists import Pair
from semsim.storage import StoredFormat

Passage = list[str]
"""Text in pieces, of which every second is one of the words."""

STORED = StoredFormat("contexts", 1)
PASSAGES_KEPT = 12
NEAR, FAR = 10, 20
MARGIN_WORDS = 10
MOST_WORD_CHARACTERS = 60
BLOCK_CHARACTERS = 1 << 20
MOST_REMEMBERED_RUNS = 2_000_000
LINE_BREAK = "\0"
NO_WORD, BREAK = -1, -2
WORD = re.compile(r"\w+(?:-\w+)*")


@attrs.frozen
class Contexts:
    by_word: dict[str, list[Passage]] = attrs.field(factory=dict)
    by_pair: dict[str, list[Passage]] = attrs.field(factory=dict)

    def offered(self, pair: Pair) -> list[list[Passage]]:
        """For the first word, for the second, and for both."""
        return [*(self.by_word.get(word.lower(), []) for word in pair), self.by_pair.get(_pair_name(pair), [])]


def find_contexts(pairs: Sequence[Pair], corpus: TextInput, context: Context) -> Contexts:
    """One pass over the corpus, whose result is cached."""
    files = corpus.files(context.registry)

    def search() -> Contexts:
        finder = _Finder(pairs, corpus.language)
        with context.stage("contexts", unit="words") as progress:
            words = 0
            for file, reader in files:
                for block in _blocks(reader.read(file)):
                    words += finder.scan(block)
                    progress.advance_to(words)
            found = finder.result()
            progress.summary = f"{words:,} words read"
        return found

    def fill(folder: Path) -> None:
        STORED.save(folder / "contexts", attrs.asdict(search(), recurse=False))

    if any(file.is_stream for file, _ in files):
        return search()
    inputs = [sorted(pairs), corpus.language, corpus.encoding, [file_digest(file.path) for file, _ in files]]
    key = context.cache_key([reader for _, reader in files], inputs, code_digest(Contexts))
    return Contexts(**STORED.load(cached("contexts", key, fill) / "contexts"))


class _Numbers(dict[str, int]):
    """For each run of characters between spaces, the number of the wanted word that it is a form of."""

    def __init__(self, wanted: dict[str, int], language: str) -> None:
        self._forms = {form: wanted[word] for form, word in forms_of(wanted, language).items()}

    def __missing__(self, run: str) -> int:
        if len(self) >= MOST_REMEMBERED_RUNS:
            self.clear()
        self[run] = number = BREAK if run == LINE_BREAK else self.locate(normalize(run))[0]
        return number

    def locate(self, run: str) -> tuple[int, int, int]:
        """The word's number, and where in the run it starts and ends."""
        for match in WORD.finditer(run):
            number = self._forms.get(match[0], self._forms.get(match[0].lower()))
            if number is not None:
                return number, *match.span()
        return NO_WORD, 0, 0


class _Best:
    """The passages of lowest rank, for each of `count` subjects. Random ranks make this a fair sample."""

    def __init__(self, count: int) -> None:
        self.kept: list[list[tuple[float, Passage]]] = [[] for _ in range(count)]
        self._bar = np.full(count, np.inf)

    def contenders(self, subjects: NDArray[np.int64], ranks: NDArray[np.float64]) -> Iterator[int]:
        hopeful = np.flatnonzero(ranks < self._bar[subjects])
        return (at for at in hopeful[np.argsort(ranks[hopeful])].tolist() if ranks[at] < self._bar[subjects[at]])

    def add(self, subject: int, rank: float, passage: Passage) -> None:
        kept = self.kept[subject]
        if all(passage != other for _, other in kept):
            kept[:] = sorted([*kept, (rank, passage)])[:PASSAGES_KEPT]
            self._bar[subject] = kept[-1][0] if len(kept) == PASSAGES_KEPT else np.inf

    def named(self, names: Iterable[str]) -> dict[str, list[Passage]]:
        return {name: [passage for _, passage in kept] for name, kept in zip(names, self.kept, strict=True) if kept}


class _Finder:
    def __init__(self, pairs: Sequence[Pair], language: str) -> None:
        self._words = {word: at for at, word in enumerate(sorted({word.lower() for pair in pairs for word in pair}))}
        self._numbers = _Numbers(self._words, language)
        ends = np.array([[self._words[word.lower()] for word in pair] for pair in pairs])
        self._codes, firsts = np.unique(self._code(ends[:, 0], ends[:, 1]), return_index=True)
        self._pair_names = [_pair_name(pairs[at]) for at in firsts]
        self._of_words, self._of_pairs = _Best(len(self._words)), _Best(len(self._codes))
        self._random = np.random.default_rng(0)

    def scan(self, block: str) -> int:
        """Take passages from `block`, and count its words."""
        runs = block.replace("\n", f" {LINE_BREAK} ").split()
        numbers = np.fromiter(map(self._numbers.__getitem__, runs), np.int64, len(runs))
        places = np.flatnonzero(numbers >= 0)
        breaks = np.concatenate([[-1], np.flatnonzero(numbers == BREAK), [len(runs)]])
        lines = np.searchsorted(breaks, places)
        words, starts, ends = numbers[places], breaks[lines - 1] + 1, breaks[lines]

        def passage(*hits: int) -> Passage:
            return self._passage(runs, places[list(hits)].tolist(), starts[hits[0]], ends[hits[0]])

        # A word in the middle of a sentence shows its sense best.
        ranks = self._random.random(len(places)) + (np.minimum(places - starts, ends - 1 - places) < 2)
        for at in self._of_words.contenders(words, ranks):
            self._of_words.add(words[at], ranks[at], passage(at))
        for step in range(1, FAR + 1):
            distances = places[step:] - places[:-step]
            firsts = np.flatnonzero((distances <= FAR) & (lines[step:] == lines[:-step]))
            codes = self._code(words[firsts], words[firsts + step])
            pairs = np.searchsorted(self._codes, codes).clip(max=len(self._codes) - 1)
            wanted = self._codes[pairs] == codes
            firsts, pairs = firsts[wanted], pairs[wanted]
            ranks = self._random.random(len(firsts)) + (distances[firsts] > NEAR)
            for at in self._of_pairs.contenders(pairs, ranks):
                self._of_pairs.add(pairs[at], ranks[at], passage(firsts[at], firsts[at] + step))
        return len(runs) - len(breaks) + 2

    def result(self) -> Contexts:
        return Contexts(self._of_words.named(self._words), self._of_pairs.named(self._pair_names))

    def _code(self, first: NDArray[np.int64], second: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.minimum(first, second) * len(self._words) + np.maximum(first, second)

    def _passage(self, runs: list[str], places: list[int], line_start: int, line_end: int) -> Passage:
        margin = MARGIN_WORDS // len(places)
        start, end = max(places[0] - margin, line_start), min(places[-1] + 1 + margin, line_end)
        shown = [_shortened(normalize(run)) for run in runs[start:end]]
        for place in places:
            run = normalize(runs[place])
            _, left, right = self._numbers.locate(run)
            shown[place - start] = f"{_shortened(run[:left])}\n{run[left:right]}\n{_shortened(run[right:])}"
        return " ".join(["…"] * int(start > line_start) + shown + ["…"] * int(end < line_end)).split("\n")


def _pair_name(pair: Pair) -> str:
    return "\t".join(sorted(word.lower() for word in pair))


def _shortened(run: str) -> str:
    return run if len(run) <= MOST_WORD_CHARACTERS else run[:MOST_WORD_CHARACTERS] + "…"


def _blocks(pieces: Iterable[str]) -> Iterator[str]:
    """Regroup text into blocks that end with a line or, inside a very long line, with a word."""
    held: list[str] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size >= BLOCK_CHARACTERS:
            text = "".join(held)
            cut = text.rfind("\n") + 1 or text.rfind(" ") + 1 or len(text)
            yield text[:cut]
            held, size = [text[cut:]], 0
    yield "".join(held)
