"""A run's folder. Work goes on in its `unfinished` subfolder, and moves up only when all of it is there."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import attrs

from semsim.errors import SemsimError
from semsim.locking import claimed
from semsim.model import MODEL_FILE
from semsim.recipes.differences import differences
from semsim.recipes.syntax import dump_yaml, parse_yaml
from semsim.storage import write_text
from semsim.textfiles import TextFile

RECIPE = "recipe.yaml"
RESULTS = "results.json"
REPORT = "report.html"
RESULTS_VERSION = 1

FREE_ON_RESUME = ("threads", "checkpoint_minutes")
"""Settings that say how to work, not what to compute."""


@attrs.frozen
class RunFolder:
    path: Path

    @classmethod
    def for_recipe(cls, name: str, *, resume: bool, overwrite: bool) -> "RunFolder":
        """runs/NAME, or runs/NAME-2 and so on if that is taken. A resume or an overwrite takes the last one."""
        previous = cls(Path("runs", name))
        for number in count(1):
            folder = cls(Path("runs", name if number == 1 else f"{name}-{number}"))
            if not folder.path.exists():
                break
            previous = folder
        return previous if resume or overwrite else folder

    @property
    def unfinished(self) -> Path:
        return self.path / "unfinished"

    @property
    def is_finished(self) -> bool:
        return (self.path / RESULTS).is_file()

    @property
    def is_under_way(self) -> bool:
        return (self.unfinished / RECIPE).is_file() or self.awaits_publishing

    @property
    def has_saved_work(self) -> bool:
        return any(name != RECIPE for name in _files_under(self.unfinished))

    def results(self) -> dict[str, Any]:
        try:
            results = json.loads((self.path / RESULTS).read_text(encoding="utf-8"))
            if results["version"] > RESULTS_VERSION:
                raise SemsimError(f"{self.path} was written by a newer semsim; upgrade to read it")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SemsimError(f"{self.path} holds no finished run ({error})") from error
        return results

    @contextmanager
    def working(self, recipe: Mapping[str, Any], *, resume: bool, overwrite: bool) -> Iterator[Path]:
        """Claim the folder for `recipe`, and yield the place to write in."""
        with claimed(self.path, "run"):
            self._begin(recipe, resume=resume, overwrite=overwrite)
            try:
                yield self.unfinished
            finally:
                if not self.has_saved_work:
                    shutil.rmtree(self.unfinished, ignore_errors=True)

    def finish(self, results: Mapping[str, Any]) -> None:
        """Replace any earlier run's files. results.json goes last, as the mark of a finished run."""
        files = [name for name in _files_under(self.unfinished) if name != RESULTS]
        content = {"version": RESULTS_VERSION, **results, "files": files}
        text = json.dumps(content, indent=1, ensure_ascii=False, default=_plain)
        write_text(self.unfinished / RESULTS, text + "\n")
        self._publish()

    @property
    def awaits_publishing(self) -> bool:
        """The work is whole, but moving it up was cut short."""
        return (self.unfinished / RESULTS).is_file()

    def finish_publishing(self) -> None:
        with claimed(self.path, "run"):
            self._publish()

    def keep_only_summary(self) -> None:
        """Delete what a finished run made, such as its model, but for its recipe, results and report."""
        for name in set(self._own_files()) - {RECIPE, REPORT}:
            (self.path / name).unlink(missing_ok=True)

    def check_same_recipe(self, recipe: Mapping[str, Any], *, finished: bool = False) -> None:
        path = (self.path if finished else self.unfinished) / RECIPE
        earlier = parse_yaml(TextFile(path).read(), str(path))
        if changed := next(differences(earlier, recipe, FREE_ON_RESUME), None):
            raise SemsimError(f"cannot resume {self.path}: {changed}. Pass --overwrite to start again.")

    def _publish(self) -> None:
        """File by file, never folder by folder: the user may have put files of their own anywhere."""
        self._check_room(_files_under(self.unfinished), "The run's work is safe: move that away, and pass --resume.")
        for name in set(self._own_files()) - set(RunFolder(self.unfinished)._own_files()):
            (self.path / name).unlink(missing_ok=True)
            with suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (self.path / parent).rmdir()
        for name in sorted(_files_under(self.unfinished), key=lambda name: name == RESULTS):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.unfinished / name).replace(self.path / name)
        shutil.rmtree(self.unfinished)

    def _begin(self, recipe: Mapping[str, Any], *, resume: bool, overwrite: bool) -> None:
        if resume and self.is_under_way:
            self.check_same_recipe(recipe)
            for leftover in list(self.unfinished.rglob(".*")):
                _remove(leftover)
            return
        if overwrite and self.awaits_publishing:  # or the files already moved up would pass for the user's
            self._publish()
        if self.unfinished.is_file() or (self.has_saved_work and not self.is_under_way):
            raise SemsimError(f"{self.unfinished} holds files that are not a run's. Choose another --out.")
        if self.has_saved_work and not overwrite:
            raise SemsimError(f"{self.path} holds an unfinished run. Pass --resume, or --overwrite.")
        if self.is_finished and not overwrite:
            raise SemsimError(f"{self.path} holds a finished run. Choose another --out, or pass --overwrite.")
        if not overwrite and any(path != self.unfinished for path in _visible(self.path)):
            raise SemsimError(f"{self.path} is not empty. Choose another --out, or pass --overwrite.")
        self._check_room([RECIPE, RESULTS, REPORT, MODEL_FILE], "Move it away, or choose another --out.")
        shutil.rmtree(self.unfinished, ignore_errors=True)
        self.unfinished.mkdir()
        write_text(self.unfinished / RECIPE, dump_yaml(recipe))

    def _check_room(self, names: Iterable[str], remedy: str) -> None:
        """Overwriting replaces an earlier run's files, and never the user's."""
        earlier = self._own_files()
        replaceable = {self.path / name for name in (*earlier, RESULTS) if earlier}
        for name in map(Path, names):
            not_folders = [self.path / parent for parent in name.parents if not (self.path / parent).is_dir()]
            for path in (self.path / name, *not_folders):
                if os.path.lexists(path) and path not in replaceable:
                    raise SemsimError(f"{path} is not from a finished run, and would be replaced. {remedy}")

    def _own_files(self) -> list[str]:
        try:
            names = self.results().get("files", [])
        except SemsimError:
            return []
        return [name for name in names if (self.path / name).resolve().is_relative_to(self.path.resolve())]


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))


def _files_under(folder: Path) -> Iterator[str]:
    for path in _visible(folder):
        yield from (f"{path.name}/{name}" for name in _files_under(path)) if path.is_dir() else [path.name]


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _plain(value: Any) -> Any:
    """A plugin's figures are often numpy's, which JSON does not know."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise SemsimError(f"a run's results must be JSON data, but they hold a {type(value).__name__}")
