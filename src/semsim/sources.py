"""Data that a recipe names: a file, a folder, a glob, standard input, or a named data set."""

import glob
import os
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Self

import attrs

from semsim.errors import SemsimError, unknown_name
from semsim.options import Pluggable, RecipeValue
from semsim.registry import Registry
from semsim.textfiles import STANDARD_INPUT


class Catalogue(Pluggable):
    """A family of data sets that recipes can name in place of a path."""

    kind = "dataset"
    demo: ClassVar[bool] = False
    """Its test sets fit its own corpora alone, and their scores mean nothing."""

    @abstractmethod
    def names(self) -> list[str]: ...

    def has(self, name: str) -> bool:
        return name in self.names()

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
        path = Path(name).expanduser()
        if path == STANDARD_INPUT:
            return cls(name)
        if path.exists() or _matches(path):
            return cls(str(path.absolute()))
        catalogues = [family() for family in registry.loadable("dataset").values()]
        for catalogue in catalogues:
            if catalogue.has(name):
                return cls(name, catalogue)
        if len(path.parts) > 1 or path.suffix:
            raise SemsimError(f"no file matches {name}")
        known = [known for catalogue in catalogues for known in catalogue.names()]
        raise SemsimError(f"no such file, and {unknown_name('data set', name, known)}")

    def to_recipe(self) -> str:
        return self.name

    @property
    def is_demo(self) -> bool:
        return self.catalogue is not None and self.catalogue.demo

    def files(self) -> list[Path]:
        """Every file, in order of name. Hidden files inside folders are left out."""
        path = self.catalogue.fetch(self.name) if self.catalogue else Path(self.name)
        roots = [path] if path == STANDARD_INPUT or path.exists() else _matches(path)
        files = list(dict.fromkeys(file for root in roots for file in _files_under(root)))
        if not files:
            raise SemsimError(f"{self.name} holds no files")
        return files

    def file(self) -> Path:
        files = self.files()
        if len(files) > 1:
            raise SemsimError(f"{self.name} holds {len(files)} files; name one of them")
        return files[0]


def _matches(pattern: Path) -> list[Path]:
    return sorted(map(Path, glob.glob(str(pattern), recursive=True)))  # noqa: PTH207


def _files_under(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        links_back = child.is_symlink() and path.resolve().is_relative_to(child.resolve())
        if not child.name.startswith(".") and not links_back:
            yield from _files_under(child)
