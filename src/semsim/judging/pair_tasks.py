"""The two rounds on word pairs: translating them, and rating them."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from semsim.judging.journal import Answers
from semsim.judging.pair_lists import Pair, pair_key
from semsim.judging.task import Task
from semsim.workbooks import write_table

if TYPE_CHECKING:
    from semsim.judging.contexts import Contexts

SCALES = ("similarity", "relatedness")
TOP_SCORE = 5
CONTEXTS = ("context1", "context2", "other_sense1", "other_sense2", "context_both")
TRANSLATIONS = ("translation1", "translation2")
UNKNOWN = "unknown"
"""The judge does not know one of the words, or finds no translation."""
MOST_CHARACTERS = 5000


class _PairTask(Task):
    export_suffix = ".xlsx"
    needed: ClassVar[Sequence[str]]
    optional: ClassVar[Sequence[str]] = ()

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.pairs = {pair_key(pair): pair for pair in pairs}
        self.keys = list(self.pairs)

    def view(self, key: str) -> dict[str, Any]:
        return {"words": self.pairs[key]}

    def allows(self, key: str, changes: Answers, answers: Answers) -> bool:
        if not changes.keys() <= {*self.needed, *self.optional, UNKNOWN}:
            return False
        if UNKNOWN in answers and (answers[UNKNOWN] is not True or answers.keys() & self.needed):
            return False
        return self._fit({question: answer for question, answer in answers.items() if question != UNKNOWN})

    def outcome(self, key: str, answers: Answers) -> bool | None:
        return UNKNOWN in answers or answers.keys() >= set(self.needed) or None

    def export(self, path: Path, answers: Mapping[str, Answers]) -> None:
        questions = [*self.needed, *self.optional, UNKNOWN]
        rows = ([*pair, *map(answers.get(key, {}).get, questions)] for key, pair in self.pairs.items())
        write_table(path, [["word1", "word2", *questions], *rows])

    @abstractmethod
    def _fit(self, answers: Answers) -> bool: ...


class RatingTask(_PairTask):
    kind = "pairs"
    needed = SCALES
    optional = CONTEXTS

    def __init__(self, pairs: Sequence[Pair], contexts: "Contexts | None" = None) -> None:
        super().__init__(pairs)
        self._contexts = contexts

    def view(self, key: str) -> dict[str, Any]:
        return super().view(key) | {"contexts": self._contexts and self._contexts.offered(self.pairs[key])}

    def _fit(self, answers: Answers) -> bool:
        similarity, relatedness = (answers.get(scale) for scale in SCALES)
        return all(
            _is_score(answer) if question in SCALES else _is_text(answer) for question, answer in answers.items()
        ) and (similarity != TOP_SCORE or relatedness in (None, TOP_SCORE))


class TranslationTask(_PairTask):
    kind = "translations"
    has_repeat_round = False
    needed = TRANSLATIONS

    def _fit(self, answers: Answers) -> bool:
        return all(map(_is_text, answers.values()))


def _is_score(answer: Any) -> bool:
    return type(answer) is int and 0 <= answer <= TOP_SCORE


def _is_text(answer: Any) -> bool:
    has_words = isinstance(answer, str) and bool(answer.strip()) and len(answer) <= MOST_CHARACTERS
    return has_words and not any("\ud800" <= character <= "\udfff" for character in answer)
