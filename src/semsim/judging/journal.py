"""One judge's verdicts, as a file of JSON lines that only grows. A line is on disk before it counts."""

import json
import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import attrs

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.storage import write_text

FORMAT = "semsim verdicts"
VERSION = 1
SUFFIX = ".jsonl"
NAME = re.compile(r"[^\W_](?:[\w .'-]{0,38}[\w.])?")

Answers = dict[str, Any]
"""What a judge said about one item, by question."""


@attrs.define
class Round:
    answers: dict[str, Answers] = attrs.field(factory=dict)
    """By the item's key, which follows from its content, so that verdicts outlive edits to the list."""
    history: list[tuple[str, Answers]] = attrs.field(factory=list)
    """Each change that undo can take back: the item, and its answers before."""


@attrs.define
class Journal:
    path: Path
    judge: str
    kind: str
    first: Round = attrs.field(factory=Round)
    repeat: Round = attrs.field(factory=Round)
    sample: list[str] = attrs.field(factory=list)
    """The items of the repeat round."""
    _whole_bytes: int = 0
    _size: int | None = None
    """Of the file as last seen, with any torn line. It is unknown after a failed write."""

    @classmethod
    def read(cls, path: Path) -> Self:
        content = path.read_bytes()
        whole = _without_torn_line(content)
        number, lines = 1, whole.splitlines()
        try:
            header = json.loads(lines[0])
            if header["format"] != FORMAT:
                raise ValueError("another format")
            if header["version"] > VERSION:
                raise SemsimError(f"{path} was written by a newer semsim; upgrade to read it")
            journal = cls(path, judge_name(header["judge"]), header["kind"], whole_bytes=len(whole), size=len(content))
            for number, line in enumerate(lines[1:], 2):  # noqa: B007
                if line.strip():
                    journal._apply(json.loads(line))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise SemsimError(f"{path}, line {number}: this is damaged, or is not a judge's verdicts") from error
        return journal

    def round(self, repeat: bool) -> Round:
        return self.repeat if repeat else self.first

    def record(self, repeat: bool, item: str, answers: Answers) -> None:
        """Change some of an item's answers. None withdraws one."""
        self._append({"repeat": repeat, "item": item, "answers": answers})

    def undo(self, repeat: bool) -> None:
        self._append({"repeat": repeat, "undo": True})

    def extend_sample(self, items: list[str]) -> None:
        self._append({"sample": items})

    def _apply(self, event: dict[str, Any]) -> None:
        if "sample" in event:
            self.sample += event["sample"]
            return
        current = self.round(event["repeat"])
        if "undo" in event:
            item, answers = current.history.pop()
        else:
            item, before = event["item"], current.answers.get(event["item"], {})
            current.history.append((item, before))
            answers = changed(before, event["answers"])
        current.answers[item] = answers

    def _append(self, event: dict[str, Any]) -> None:
        if not self._whole_bytes:
            self._create()
        line = _line(event | {"time": datetime.now(UTC).isoformat(timespec="seconds")}).encode()
        try:
            with self.path.open("rb+") as file:
                if self._size not in (None, file.seek(0, os.SEEK_END)):
                    raise SemsimError(f"not saved: another program has changed {self.path}; restart `semsim judge`")
                self._size = None
                file.seek(self._whole_bytes - 1)
                line = line if file.read(1) == b"\n" else b"\n" + line
                file.truncate(self._whole_bytes)
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise SemsimError(f"cannot write {self.path}: {error.strerror}") from error
        self._size = self._whole_bytes = self._whole_bytes + len(line)
        self._apply(event)

    def _create(self) -> None:
        if self.path.exists():
            raise SemsimError(f"{self.path} already holds verdicts; restart `semsim judge`, or choose another name")
        write_text(self.path, _line({"format": FORMAT, "version": VERSION, "judge": self.judge, "kind": self.kind}))
        self._whole_bytes = self.path.stat().st_size


def changed(answers: Answers, changes: Answers) -> Answers:
    return {question: answer for question, answer in (answers | changes).items() if answer is not None}


def judge_name(typed: str) -> str:
    """A name that is safe as a file's name. Names that differ only in letter case are one judge's."""
    name = " ".join(normalize(typed).split())
    if not NAME.fullmatch(name):
        raise SemsimError("a name starts with a letter or digit, and has up to 40 letters, digits, spaces and . - _ '")
    return name


def read_journals(folder: Path) -> list[Journal]:
    paths = sorted(path for path in folder.glob(f"*{SUFFIX}") if not path.name.startswith("."))
    journals: dict[str, Journal] = {}
    for journal in map(Journal.read, paths):
        if (other := journals.setdefault(journal.judge.casefold(), journal)) is not journal:
            raise SemsimError(f"{other.path} and {journal.path} both hold the verdicts of {journal.judge}")
    return list(journals.values())


def _without_torn_line(content: bytes) -> bytes:
    """A line that a power cut tore was never confirmed. One that lacks only its line end, as after mailing, stays."""
    start = content.rfind(b"\n") + 1
    try:
        json.loads(content[start:])
    except (ValueError, RecursionError):
        return content[:start]
    return content


def _line(event: dict[str, Any]) -> str:
    return json.dumps(event, ensure_ascii=False) + "\n"
