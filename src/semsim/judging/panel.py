"""All the judges of one task, and the folder that holds their journals."""

from pathlib import Path

from semsim.errors import SemsimError
from semsim.judging.journal import SUFFIX, Journal, judge_name, read_journals
from semsim.judging.sitting import Sitting
from semsim.judging.task import Task


class Panel:
    def __init__(self, task: Task, folder: Path, sample_size: int = 100) -> None:
        self.task, self.folder, self.sample_size = task, folder, sample_size
        self.journals = {journal.judge.casefold(): journal for journal in read_journals(folder)}
        self._sittings: dict[tuple[str, bool], Sitting] = {}
        for journal in self.journals.values():
            if journal.kind != task.kind:
                raise SemsimError(f"{journal.path} holds verdicts on {journal.kind}, not on {task.kind}")

    def sitting(self, name: str, repeat: bool) -> Sitting:
        journal = self._journal(name)
        seat = journal.judge, repeat
        if seat not in self._sittings:
            if repeat and not journal.sample:
                raise SemsimError("the repeat round has not been started")
            self._sittings[seat] = Sitting(self.task, journal, repeat=repeat)
        return self._sittings[seat]

    def begin(self, name: str, repeat: bool) -> Sitting:
        """Like `sitting`, but it first draws the sample of a repeat round."""
        if repeat:
            if not self.task.has_repeat_round:
                raise SemsimError(f"{self.task.kind} have no repeat round")
            first = self.sitting(name, repeat=False)
            first.draw_sample(self.sample_size)
            self._sittings.pop((first.journal.judge, True), None)
        return self.sitting(name, repeat)

    def export(self, name: str) -> Path:
        """Write a judge's first round beside their journal."""
        journal = self._journal(name)
        if not journal.first.answers:
            raise SemsimError("there is nothing to export yet")
        self.task.export(path := self._export_path(journal), journal.first.answers)
        return path

    def export_all(self) -> list[Path]:
        return [self.export(name) for name, journal in self.journals.items() if journal.first.answers]

    def _export_path(self, journal: Journal) -> Path:
        return journal.path.with_suffix(self.task.export_suffix)

    def _journal(self, typed: str) -> Journal:
        name = judge_name(typed)
        if name.casefold() not in self.journals:
            new = Journal(self.folder / f"{name.casefold()}{SUFFIX}", name, self.task.kind)
            if self._export_path(new).exists():
                raise SemsimError(f"exporting would replace {self._export_path(new)}; choose another name")
            self.journals[name.casefold()] = new
        return self.journals[name.casefold()]
