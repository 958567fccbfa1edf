"""What the judging page asks about: a list of items, each with a few questions."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from semsim.errors import SemsimError
from semsim.judging.journal import Answers
from semsim.mining.link_files import LINKS_FILE, PARAPHRASES_FILE
from semsim.textfiles import TextFile


class Task(ABC):
    kind: ClassVar[str]
    has_repeat_round: ClassVar[bool] = True
    export_suffix: ClassVar[str]

    keys: Sequence[str]
    """Each item's identity, in the order of judging."""

    @abstractmethod
    def view(self, key: str) -> dict[str, Any]:
        """What the page shows of an item, as JSON data."""

    @abstractmethod
    def allows(self, key: str, changes: Answers, answers: Answers) -> bool:
        """Whether `changes`, which leave the item with `answers`, are valid."""

    @abstractmethod
    def outcome(self, key: str, answers: Answers) -> Any:
        """What a finished item adds to `figures`; None while a question is open."""

    def figures(self, keys: Sequence[str], outcomes: Mapping[str, Any]) -> list[dict[str, Any]]:
        """Running results of a round that has `keys`, as JSON data."""
        return []

    @abstractmethod
    def export(self, path: Path, answers: Mapping[str, Answers]) -> None:
        """Write the items with one judge's answers, for other programs."""


def verdict_folder(judged: Path, *, translations: bool = False) -> Path:
    """Where the verdicts on a file or a run are kept. A run and its paraphrases.xml have the same."""
    file = judged / PARAPHRASES_FILE if judged.is_dir() else judged
    return file.with_name(f"{file.name}.{'translations' if translations else 'verdicts'}")


def holds_paraphrases(path: Path) -> bool:
    if path.name == LINKS_FILE and (path.parent / PARAPHRASES_FILE).is_file():
        raise SemsimError(f"{path} is not for judging; give its run's folder, or the {PARAPHRASES_FILE} there")
    return (path / PARAPHRASES_FILE).is_file() if path.is_dir() else TextFile(path).suffix == ".xml"
