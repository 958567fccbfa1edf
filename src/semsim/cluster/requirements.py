"""What a worker must have in common with the machine that starts the run: code, plugins and files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Self

import attrs

import semsim
from semsim.cache import cache_root, code_digest, digest, file_digest, scratch_folder
from semsim.corpus.input import Corpus
from semsim.errors import SemsimError
from semsim.job import Job
from semsim.options import Pluggable
from semsim.registry import Registry

MOST_FILES_COMPARED = 100
SHARED = "Every worker must see it at the same path, as on a shared disk."


@attrs.frozen
class Requirements:
    core: str
    plugin_files: tuple[Path, ...]
    components: tuple[tuple[str, str, str], ...]
    """The kind, name and code digest of each."""
    cache: Path
    mark: Path
    """A folder that this run has just made in the cache."""
    corpus_sizes: tuple[tuple[Path, int], ...]

    @classmethod
    @contextmanager
    def of(cls, job: Job, registry: Registry) -> Iterator[Self]:
        parts = list(_parts(job))
        used = {(part.kind, registry.name_of(part)) for part in parts if isinstance(part, Pluggable)}
        used |= {("reader", name) for name in registry.loadable("reader")}  # any of them may claim a file
        components = tuple((kind, name, _code_of(kind, name, registry)) for kind, name in sorted(used))
        corpora = dict.fromkeys(part for part in parts if isinstance(part, Corpus) and part.is_at_hand)
        files = [path for corpus in corpora for path in corpus.paths()[:MOST_FILES_COMPARED] if path.is_file()]
        sizes = tuple((path, path.stat().st_size) for path in files)
        with scratch_folder() as mark:
            yield cls(_core_digest(), tuple(registry.files), components, cache_root(), Path(mark), sizes)

    def meet(self) -> None:
        """On a worker: load the plugins, or raise `SemsimError` for what it lacks."""
        if _core_digest() != self.core:
            raise SemsimError("it has another version of semsim. Install the same one on every machine.")
        if not os.path.lexists(self.mark):
            raise SemsimError(
                f"it does not share the cache {self.cache}. Set SEMSIM_CACHE to a folder on a shared disk."
            )
        for path, size in self.corpus_sizes:
            if not path.is_file() or path.stat().st_size != size:
                raise SemsimError(f"it lacks the corpus file {path}, or has another of that name. {SHARED}")
        for path in self.plugin_files:
            if not path.is_file():
                raise SemsimError(f"it lacks the plugin file {path}. {SHARED}")
        registry = Registry(self.plugin_files)
        for kind, name, code in self.components:
            if name not in registry.names(kind):
                raise SemsimError(
                    f"it lacks the plugin with the {kind} {name!r}. "
                    "Install that on every worker, or give it as a file with --plugin."
                )
            if _code_of(kind, name, registry) != code:
                raise SemsimError(f"it has another version of the {kind} {name!r}. Install the same one everywhere.")


def _code_of(kind: str, name: str, registry: Registry) -> str:
    component: Any = registry.find(kind, name)
    return code_digest(component)


@cache
def _core_digest() -> str:
    return digest([file_digest(file) for file in sorted(Path(semsim.__file__).parent.rglob("*.py"))])


def _parts(value: Any) -> Iterator[Any]:
    """Unlike `options.walk`, this reaches the jobs inside a grid or a combination, which are not its options."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item)
    elif attrs.has(type(value)):
        for field in attrs.fields(type(value)):
            if field.init or isinstance(value, Job):
                yield from _parts(getattr(value, field.name, None))
    yield value
