"""Sources of word pairs for judges to rate. Each yields its candidates in random order."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import attrs
import numpy as np

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.judging.journal import Answers, read_journals
from semsim.judging.lemmas import lemmas_of
from semsim.judging.pair_lists import Pair, PairList, key_pair, pair_key, tidy
from semsim.judging.pair_tasks import TRANSLATIONS, UNKNOWN, TranslationTask
from semsim.judging.tables import open_table
from semsim.reporting.sections import Table
from semsim.sheets import parse_number
from semsim.textfiles import TextFile

if TYPE_CHECKING:
    from semsim.model import Model

USUAL_COUNT = 150
PHRASE_TABLE_SEPARATOR = " ||| "
SMALLEST_SHARE = 0.1
"""A translation that is this much rarer than the word's best is more likely noise from the alignment."""
COMMON_WORDS = 20_000
FUNCTION_WORDS = 200
RANK_BANDS = ((1, 5), (6, 50), (51, COMMON_WORDS))
AGREED, DIFFERENT, NO_WORD, UNFINISHED = OUTCOMES = "agreed", "different", "not one word", "unfinished"


@attrs.define
class Proposal:
    """Pairs from several sources. None is taken twice, in either order."""

    pairs: PairList = attrs.field(factory=dict)
    notes: list[str] = attrs.field(factory=list)
    _taken: set[frozenset[str]] = attrs.field(factory=set)

    def take(self, name: str, candidates: Iterable[tuple[Pair, str]], count: int | None) -> None:
        """The first `count` new pairs, or all."""
        taken = repeated = 0
        for pair, source in candidates:
            words = frozenset(word.casefold() for word in pair)
            if words in self._taken:
                repeated += 1
                continue
            self._taken.add(words)
            self.pairs[pair] = source
            if (taken := taken + 1) == count:
                return
        if count or repeated:
            self.notes.append(f"{name} has only {taken:,} new pairs; {repeated:,} more were already proposed.")

    def shuffled(self, random: Random) -> PairList:
        """So that a pair's place hints neither at its source nor at its score."""
        return dict(random.sample(list(self.pairs.items()), len(self.pairs)))


def from_set(pairs: PairList, name: str, random: Random) -> Iterator[tuple[Pair, str]]:
    return ((pair, pairs[pair] or name) for pair in random.sample(list(pairs), len(pairs)))


def agreed_translations(pairs: PairList | None, folder: Path, name: str) -> tuple[PairList, Table]:
    """The pairs that every judge translated alike, word for word, and an account of the others.

    Without the list of `pairs`, it takes those that any judge translated.
    """
    journals = [journal for journal in read_journals(folder) if journal.kind == TranslationTask.kind]
    journals = [journal for journal in journals if any(journal.first.answers.values())]
    if not journals:
        raise SemsimError(f"there are no translations in {folder}; `semsim judge FILE --translate` collects them")
    pairs = pairs or {key_pair(key): "" for journal in journals for key in journal.first.answers}
    agreed: PairList = {}
    counts: Counter[str] = Counter()
    for pair, source in pairs.items():
        outcome, words = _settle([journal.first.answers.get(pair_key(pair), {}) for journal in journals])
        counts[outcome] += 1
        if words:
            agreed.setdefault(words, source)
    caption = f"Translated by {', '.join(journal.judge for journal in journals)}."
    row = [f"{count:,}" for count in (len(pairs), *(counts[outcome] for outcome in OUTCOMES))]
    return agreed, Table(f"Translations: {name}", ["pairs", *OUTCOMES], [row], caption, text_columns=0)


def from_translation_table(file: TextFile, language: str, random: Random) -> Iterator[tuple[Pair, str]]:
    """Two translations of one foreign word, as lemmas; one pair for each such word."""
    lemmas = lemmas_of(language)
    weights: dict[str, dict[str, float]] = {}
    for foreign, translation, weight in _table_entries(file):
        if (word := normalize(translation).strip()).isalpha() and len(foreign.split()) == 1:
            found, word = weights.setdefault(normalize(foreign).casefold(), {}), lemmas.get(word, word)
            found[word] = found.get(word, 0) + weight
    for foreign in random.sample(sorted(weights), len(weights)):
        found = weights[foreign]
        least = SMALLEST_SHARE * max(found.values())
        likely = {word.casefold(): word for word in sorted(found) if found[word] >= least}
        if len(likely) > 1:
            first, second = random.sample(list(likely.values()), 2)
            yield (first, second), file.path.stem


def by_cosine_rank(model: "Model", language: str, random: Random) -> Iterator[tuple[Pair, str]]:
    """Common base forms, each with a partner drawn in turn from its nearest, near and other words.

    Random pairs would nearly all be unrelated.
    """
    keys = model.index_to_key[:COMMON_WORDS]
    rows = _base_forms(keys, language)
    vectors = model.get_rows(np.array(rows, np.intp))
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-30)
    bands = [(low, high) for low, high in RANK_BANDS if low < len(rows)]
    if not bands:
        return
    for turn, at in enumerate(random.sample(range(len(rows)), len(rows))):
        low, high = bands[turn % len(bands)]
        cosines = vectors @ vectors[at]
        cosines[at] = np.inf
        rank = random.randint(low, min(high, len(rows) - 1))
        partner = np.argpartition(-cosines, rank)[rank]
        label = f"{low}-{high}" if high < COMMON_WORDS else f"over {low - 1}"
        yield (keys[rows[at]], keys[rows[partner]]), f"cosine rank {label}"


def _base_forms(keys: list[str], language: str) -> list[int]:
    """Words that the dictionary lacks are mostly names and rare forms, unless it lacks most of the vocabulary."""
    lemmas = lemmas_of(language)
    candidates = range(min(FUNCTION_WORDS, len(keys) // 20), len(keys))
    found = {at: lemmas.get(keys[at]) for at in candidates if len(keys[at]) > 2 and keys[at].isalpha()}
    is_foreign = 2 * sum(lemma is None for lemma in found.values()) > len(found)
    return [at for at, lemma in found.items() if lemma == keys[at] or (is_foreign and lemma is None)]


def _settle(answers: list[Answers]) -> tuple[str, Pair | None]:
    versions = [[tidy(normalize(given.get(question, ""))) for question in TRANSLATIONS] for given in answers]
    if any(UNKNOWN in given for given in answers) or any(" " in word for words in versions for word in words):
        return NO_WORD, None
    if not all(map(all, versions)):
        return UNFINISHED, None
    if len({(first.casefold(), second.casefold()) for first, second in versions}) > 1:
        return DIFFERENT, None
    first, second = Counter(map(tuple, versions)).most_common(1)[0][0]
    return AGREED, (first, second)


def _table_entries(file: TextFile) -> Iterator[tuple[str, str, float]]:
    """A foreign word, a translation, and its weight: a count, a probability, or the logarithm of one."""
    if PHRASE_TABLE_SEPARATOR in file.head:
        for number, line in enumerate(file.lines(), 1):
            if line.strip():
                foreign, translation, scores, *_ = [*line.split(PHRASE_TABLE_SEPARATOR), "", ""]
                if not translation:
                    raise SemsimError(f"{file}, line {number}: expected `word ||| translation ||| scores`")
                yield foreign, translation, _weight(scores.split()[2:3])  # Moses's third score is p(translation|word)
        return
    for row in open_table(file, lambda cells: len(cells) > 1, "a word and its translation").rows:
        for cell in row.cells[1:]:
            for translation in re.split("[,;]", cell):
                yield row[0], translation, _weight(row.cells[2:])


def _weight(cells: list[str]) -> float:
    number = next((number for cell in cells if (number := parse_number(cell)) is not None), 1.0)
    return math.exp(number) if number < 0 else number
