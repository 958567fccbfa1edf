"""Where a job's text comes from: files, or an iterable given in Python."""

import os
from collections.abc import Iterable, Iterator, Mapping, Set
from pathlib import Path
from typing import Any, Self

import attrs

from semsim.corpus.choosing import reader_name
from semsim.corpus.items import Items
from semsim.errors import SemsimError
from semsim.options import RecipeValue, choice, option
from semsim.protocols import Reader
from semsim.recipes.building import build
from semsim.registry import Registry
from semsim.sources import Source, distinct_files
from semsim.textfiles import TextFile, check_encoding

FROM_PYTHON = "(given in Python)"


@attrs.define(eq=False)
class Corpus(RecipeValue):
    sources: list[Source] = attrs.field(factory=list)
    items: Items | None = None
    """Texts or token lists, in place of `sources`."""
    prepared: dict[str, Any] = attrs.field(factory=dict)
    """What stages made of it, by cache key. Jobs that share a stream get only one reading of it."""

    @classmethod
    def from_recipe(cls, value: Any, registry: Registry) -> Self:
        names = value if isinstance(value, list | tuple) else [value]
        if not names:
            raise SemsimError("the corpus is empty")
        if FROM_PYTHON in names:
            raise SemsimError("this run's text came from Python; give a corpus")
        return cls([Source.from_recipe(name, registry) for name in names])

    @classmethod
    def from_python(cls, value: Any, registry: Registry) -> Self:
        """Like `from_recipe`, but an iterable may also hold texts or token lists."""
        if isinstance(value, Mapping) or hasattr(value, "columns"):  # iterating would give the names alone
            raise SemsimError(f"the corpus is a whole {type(value).__name__}; give only its texts")
        if isinstance(value, str | bytes | os.PathLike) or not isinstance(value, Iterable):
            return cls.from_recipe(value, registry)
        items = Items(sorted(value, key=str) if isinstance(value, Set) else value)
        if items.are_files:
            return cls.from_recipe(list(items), registry)
        if not items.may_be_names:
            return cls(items=items)
        try:
            return cls.from_recipe(value, registry)
        except SemsimError as error:
            raise SemsimError(f"{error} (If the list holds texts and not paths, pass iter(texts).)") from error

    def to_recipe(self) -> Any:
        names = [source.name for source in self.sources] or [FROM_PYTHON]
        return names[0] if len(names) == 1 else names

    @property
    def is_tokenized(self) -> bool:
        return self.items is not None and self.items.are_tokenized

    @property
    def implied_settings(self) -> dict[str, Any]:
        """Token lists stay as they are, unless the caller sets a tokenizer."""
        return {"tokenizer": "whitespace"} if self.is_tokenized else {}

    @property
    def is_demo(self) -> bool:
        return bool(self.sources) and all(source.is_demo for source in self.sources)

    @property
    def is_at_hand(self) -> bool:
        """Whether its files need no download."""
        return all(source.is_at_hand for source in self.sources)

    def __str__(self) -> str:
        return ", ".join(source.name for source in self.sources) or FROM_PYTHON

    def paths(self) -> list[Path]:
        """Each of the files, once."""
        paths = [path for source in self.sources for path in source.files()]
        return list(distinct_files(paths)) if len(self.sources) > 1 else paths

    def item_lines(self) -> Iterator[str]:
        """The text of `items`, with a line feed after each."""
        return self.items.lines() if self.items else iter(())


@attrs.define(kw_only=True, slots=False)
class TextInput:
    """The options of every job that reads a corpus."""

    corpus: Corpus = choice("demo-cs", "a file, folder, glob or data set, or a list of them")
    reader: Reader | None = choice(None, "the files' format; by default each file's start and ending decide")
    text_field: list[str | int] = option([], "the JSON fields or table columns to read; by default `text`", at_least=1)
    encoding: str = option("utf-8", "the files' encoding")
    language: str = option("cs", "for stop lists, lemmas and rule stemmers")

    @encoding.validator
    def _check_encoding(self, _: object, name: str) -> None:
        check_encoding(name)

    def files(self, registry: Registry, prefer: type[Reader] | Any = Reader) -> list[tuple[TextFile, Reader]]:
        """Each of the corpus's files, once, with its reader. Where several fit, a subclass of `prefer` wins."""
        files = [TextFile(path, self.encoding) for path in self.corpus.paths()]
        readers = [self.reader] * len(files) if self.reader else self._fitting_readers(files, registry, prefer)
        if self.text_field and not any(hasattr(reader, "text_field") for reader in readers):
            raise SemsimError(f"`text_field` is set, but {self.corpus} is not read as a table; set `reader` too")
        return list(zip(files, readers, strict=True))

    def _fitting_readers(self, files: list[TextFile], registry: Registry, prefer: type[Reader]) -> list[Reader]:
        known = registry.loadable("reader")
        names = [reader_name(attrs.evolve(file), known, prefer) for file in files]  # a copy, so no head is kept
        inherited = {"text_field": self.text_field, "language": self.language}
        readers: dict[str, Reader] = {name: build(Reader, name, registry, **inherited) for name in set(names)}
        return [readers[name] for name in names]
