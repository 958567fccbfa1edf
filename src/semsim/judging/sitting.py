"""One judge at work on one round of a task."""

import random
from typing import Any

from semsim.errors import SemsimError
from semsim.judging.journal import Answers, Journal, changed
from semsim.judging.task import Task

Screen = dict[str, Any]
"""All that the page needs to draw an item. It holds the answers of one judge and one round, and no others."""


class Sitting:
    def __init__(self, task: Task, journal: Journal, *, repeat: bool) -> None:
        self.task, self.journal, self.repeat = task, journal, repeat
        self.round = journal.round(repeat)
        listed = set(task.keys)
        self.keys = [key for key in journal.sample if key in listed] if repeat else task.keys
        self.positions = {key: position for position, key in enumerate(self.keys)}
        self.outcomes: dict[str, Any] = {}
        self._figures: list[dict[str, Any]] | None = None
        for key in self.round.answers.keys() & self.positions.keys():
            self._settle(key)

    def resume(self) -> Screen:
        """The first unfinished item from where the judge last worked."""
        last = self.positions.get(self.round.history[-1][0], 0) if self.round.history else 0
        unfinished = self._unfinished_from(last)
        return self.screen(last if unfinished is None else unfinished)

    def screen(self, position: int) -> Screen:
        position = min(max(position, 0), len(self.keys) - 1)
        return self._progress(position) | {"item": self.task.view(self.keys[position])}

    def answer(self, key: str, changes: Answers) -> Screen:
        """The screen comes back without the item, which the page has and which may be large."""
        if key not in self.positions:
            raise SemsimError("this item is no longer in the list; reload the page")
        before = self.round.answers.get(key, {})
        after = changed(before, changes)
        if not self.task.allows(key, changes, after):
            raise SemsimError("that is not a valid answer to this item")
        if after != before:
            self.journal.record(self.repeat, key, changes)
            self._settle(key)
        return self._progress(self.positions[key])

    def undo(self) -> Screen:
        """Take back the last change. The screen names the questions that it touched."""
        if not self.round.history or self.round.history[-1][0] not in self.positions:
            raise SemsimError("there is nothing to undo")
        key, restored = self.round.history[-1]
        undone = self.round.answers[key]
        self.journal.undo(self.repeat)
        self._settle(key)
        touched = [question for question in undone | restored if undone.get(question) != restored.get(question)]
        return self.screen(self.positions[key]) | {"undone": touched}

    def draw_sample(self, size: int) -> None:
        """Fill the repeat round up to `size` with a random choice of this round's finished items."""
        drawn = self.positions.keys() & self.journal.sample
        candidates = sorted(self.outcomes.keys() - drawn)
        if not candidates and not drawn:
            raise SemsimError("the repeat round takes its items from those that you have finished; finish some first")
        if (count := min(size - len(drawn), len(candidates))) > 0:
            self.journal.extend_sample(random.sample(candidates, count))

    def _progress(self, position: int) -> Screen:
        key = self.keys[position]
        if self._figures is None:
            self._figures = self.task.figures(self.keys, self.outcomes)
        return {
            "judge": self.journal.judge,
            "repeat": self.repeat,
            "position": position,
            "total": len(self.keys),
            "finished": len(self.outcomes),
            "next_unfinished": self._unfinished_from(position + 1),
            "key": key,
            "answers": self.round.answers.get(key, {}),
            "is_finished": key in self.outcomes,
            "figures": self._figures,
        }

    def _settle(self, key: str) -> None:
        outcome = self.task.outcome(key, self.round.answers[key])
        if outcome != self.outcomes.get(key):
            self._figures = None
        if outcome is None:
            self.outcomes.pop(key, None)
        else:
            self.outcomes[key] = outcome

    def _unfinished_from(self, start: int) -> int | None:
        positions = (at % len(self.keys) for at in range(start, start + len(self.keys)))
        return next((at for at in positions if self.keys[at] not in self.outcomes), None)
