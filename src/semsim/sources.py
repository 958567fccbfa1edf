"""Data that a recipe names: a file, a folder, a glob, standard input, or a named data set."""

import glob
import inspect
import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar, Self

import attrs

from semsim.errors import SemsimError, unknown_name
from semsim.options import Pluggable, RecipeValue
from semsim.paths import split_worksheet, user_path
from semsim.registry import Registry
from semsim.run_folder import RunFolder
from semsim.textfiles import STANDARD_INPUT


@attrs.frozen
class Description:
    content: str
    credit: str = ""
    licence: str = ""
    url: str = ""


class Catalogue(Pluggable):
    """A family of data sets that recipes can name in place of a path."""

    kind = "dataset"
    demo: ClassVar[bool] = False
    """Its test sets fit its own corpora alone, and their scores mean nothing."""

    @abstractmethod
    def names(self) -> list[str]: ...

    def has(self, name: str) -> bool:
        return name in self.names()

    def is_at_hand(self, name: str) -> bool:
        """Whether `fetch` needs no download."""
        return True

    def describe(self, name: str) -> Description:
        return Description(inspect.getdoc(self) or "")

    @abstractmethod
    def fetch(self, name: str) -> Path:
        """The local file, made or downloaded on first use."""


@attrs.frozen
class Source(RecipeValue):
    """Known to exist once built, but not yet fetched."""

    name: str
    catalogue: Catalogue | None = None

    @classmethod
    def from_recipe(cls, value: Any, registry: Registry) -> Self:
        if not isinstance(value, str | os.PathLike) or not str(value):
            raise SemsimError(f"expected a path or the name of a data set, got {value!r}")
        name = os.fspath(value)
        if name == str(STANDARD_INPUT):
            return cls(name)
        path = user_path(name)
        if _exists(path):
            return cls(str(path.absolute()))
        if _matches(pattern := Path(glob.escape(str(Path.cwd())), path)):
            return cls(str(pattern))
        if catalogue := catalogue_of(name, registry):
            return cls(name, catalogue)
        if "://" in name:
            raise SemsimError(f"{name} is an address; download the file and give its path")
        if len(path.parts) > 1 or path.suffix or glob.escape(name) != name:
            raise SemsimError(f"no file matches {name:.300}")
        raise SemsimError(f"no such file, and {unknown_name('data set', name, data_set_names(registry))}")

    def to_recipe(self) -> str:
        return self.name

    @property
    def is_demo(self) -> bool:
        return self.catalogue is not None and self.catalogue.demo

    @property
    def is_at_hand(self) -> bool:
        """Whether `files` needs no download."""
        return self.catalogue is None or self.catalogue.is_at_hand(self.name)

    def files(self) -> list[Path]:
        """Every file, in order of name. Hidden files inside folders, and a run's work in progress, are left out."""
        path = self.catalogue.fetch(self.name) if self.catalogue else Path(self.name)
        if path == STANDARD_INPUT:
            return [path]
        files = list(distinct_files([path] if _exists(path) else _matches(path)))
        if not files:
            raise SemsimError(f"{self.name} holds no files")
        return files

    def file(self) -> Path:
        files = self.files()
        if len(files) > 1:
            raise SemsimError(f"{self.name} holds {len(files)} files; name one of them")
        return files[0]


def catalogue_of(name: str, registry: Registry) -> Catalogue | None:
    catalogues: list[Catalogue] = [family() for family in registry.loadable("dataset").values()]
    return next((catalogue for catalogue in catalogues if catalogue.has(name)), None)


def data_set_names(registry: Registry) -> list[str]:
    return [name for family in registry.loadable("dataset").values() for name in family().names()]


def distinct_files(paths: Iterable[Path]) -> Iterator[Path]:
    """The files that are or lie in `paths`, each once, however many names and links lead to it."""
    seen: set[str] = set()
    waiting = [(path, os.path.realpath(path), path != STANDARD_INPUT and path.is_dir()) for path in paths][::-1]
    while waiting:
        path, real, is_folder = waiting.pop()
        if real in seen:
            continue
        seen.add(real)
        if not is_folder:
            yield path
            continue
        if (run := RunFolder(path.parent)).unfinished == path and run.is_under_way:  # as with `--corpus .`
            continue
        for child in sorted(os.scandir(path), key=lambda child: child.name, reverse=True):
            if child.name.startswith("."):
                continue
            if not child.is_symlink():  # the listing tells all about it, which spares the disk
                waiting.append((path / child.name, os.path.join(real, child.name), child.is_dir()))  # noqa: PTH118
            elif not Path(real).is_relative_to(target := os.path.realpath(child)):
                waiting.append((path / child.name, target, Path(target).is_dir()))


def _exists(path: Path) -> bool:
    return os.path.lexists(split_worksheet(path)[0])


def _matches(pattern: Path) -> list[Path]:
    return sorted(map(Path, glob.glob(str(pattern), recursive=True)))  # noqa: PTH207
