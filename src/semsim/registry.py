"""Finds plugins and the components that they announce."""

import importlib.util
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs
import pluggy

from semsim.errors import OptionError, SemsimError, unknown_name
from semsim.hookspecs import API_VERSION, KINDS, Component, Hooks

PluginSource = str | Path | object
"""A Python file, or a module or object with hook implementations."""


@attrs.frozen
class Entry:
    component: Component
    plugin: str


class Registry:
    """The installed plugins, and any `extra` ones. A broken installed plugin lands in `problems`."""

    def __init__(self, extra: Iterable[PluginSource] = ()) -> None:
        self.manager = pluggy.PluginManager("semsim")
        self.manager.add_hookspecs(Hooks)
        self.problems: list[str] = []
        self.entries: dict[str, dict[str, list[Entry]]] = {kind: {} for kind in KINDS}
        self._names: dict[type, str] = {}
        self.files: list[Path] = []
        for point in sorted(entry_points(group="semsim"), key=lambda point: point.name):
            try:
                self._add(point.name, point.load)
            except SemsimError as error:
                self.problems.append(str(error))
        for source in extra:
            self.add(source)

    def __reduce__(self) -> tuple[Any, ...]:
        """Modules cannot be pickled, so a model that goes to another process finds its plugins there afresh."""
        return (Registry, (self.files,)) if self.files else (installed, ())

    def add(self, source: PluginSource) -> None:
        if isinstance(source, str | Path):
            self._add(str(source), partial(_import_file, Path(source)))
            self.files.append(Path(source).absolute())
        else:
            self._add(self.manager.get_canonical_name(source), lambda: source)

    def names(self, kind: str) -> list[str]:
        return sorted(self.entries[kind])

    def find(self, kind: str, name: str) -> type[Any]:
        """Import the class of the component `name`."""
        entries = self.entries[kind].get(name)
        if not entries:
            raise OptionError(" ".join([unknown_name(kind, name, self.names(kind)), *self.problems]))
        if len(entries) > 1:
            plugins = " and ".join(entry.plugin for entry in entries)
            raise OptionError(f"the {kind} {name!r} is defined by both {plugins}; remove or rename one")
        try:
            found = entries[0].component.load()
        except Exception as error:
            raise OptionError(f"the {kind} {name!r} of {entries[0].plugin} cannot load: {error}") from error
        self._names[found] = name
        return found

    def loadable(self, kind: str) -> dict[str, type[Any]]:
        """Every component of a kind, but for the broken ones."""
        found = {}
        for name in self.names(kind):
            with suppress(OptionError):
                found[name] = self.find(kind, name)
        return found

    def name_of(self, component: Any) -> str:
        """The name under which the class of `component` is announced."""
        cls = type(component)
        if cls not in self._names:
            for name, (entry, *_) in self.entries[cls.kind].items():
                if entry.component.factory in (cls, f"{cls.__module__}:{cls.__qualname__}"):
                    return name
            raise SemsimError(f"no plugin announces the {cls.kind} {cls.__qualname__}")
        return self._names[cls]

    def _add(self, name: str, load: Callable[[], object]) -> None:
        try:
            plugin = load()
            if (wanted := getattr(plugin, "SEMSIM_API", API_VERSION)) != API_VERSION:
                raise SemsimError(f"it needs plugin API {wanted}, and this semsim has {API_VERSION}")
            announced = self._register(name, plugin)
        except Exception as error:
            raise SemsimError(f"Plugin {name} did not load: {error}") from error
        for kind, component in announced:
            self.entries[kind].setdefault(component.name, []).append(Entry(component, name))

    def _register(self, name: str, plugin: object) -> list[tuple[str, Component]]:
        try:
            self.manager.register(plugin, name)
            self.manager.check_pending()
            announced = [
                (kind, component)
                for kind in KINDS
                for hook in getattr(self.manager.hook, f"semsim_{kind}s").get_hookimpls()
                if hook.plugin is plugin
                for component in hook.function()
            ]
            if not all(isinstance(component, Component) for _, component in announced):
                raise SemsimError("its hooks must return semsim.Component objects")
        except Exception:
            if self.manager.get_plugin(name) is plugin:
                self.manager.unregister(plugin)
            raise
        return announced


@cache
def installed() -> Registry:
    """The registry of installed plugins alone."""
    return Registry()


def _import_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"semsim_plugin_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise SemsimError("it is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
