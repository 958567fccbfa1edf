"""Where a job's text comes from: files, or an iterable given in Python."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, Self

import attrs

from semsim.errors import SemsimError
from semsim.options import RecipeValue, choice, option
from semsim.protocols import Reader
from semsim.recipes.building import build
from semsim.registry import Registry
from semsim.sources import Source
from semsim.textfiles import TextFile, check_encoding

FROM_PYTHON = "(given in Python)"
LOOKS_LIKE_PATH = re.compile(r"\S+|.*[\w*]\.[A-Za-z][a-z0-9]{1,6}")


@attrs.define(eq=False)
class Corpus(RecipeValue):
    sources: list[Source] = attrs.field(factory=list)
    items: Iterable[Any] | None = None
    """Texts or token lists, in place of `sources`."""
    is_tokenized: bool = False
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
        if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable) or _holds_paths(value):
            return cls.from_recipe(value, registry)
        rest = iter(value)
        first = list(islice(rest, 1))
        if first and isinstance(first[0], os.PathLike):
            return cls.from_recipe([*first, *rest], registry)
        return cls(items=chain(first, rest), is_tokenized=bool(first) and not isinstance(first[0], str))

    def to_recipe(self) -> Any:
        names = [source.name for source in self.sources] or [FROM_PYTHON]
        return names[0] if len(names) == 1 else names

    @property
    def is_demo(self) -> bool:
        return bool(self.sources) and all(source.is_demo for source in self.sources)

    def __str__(self) -> str:
        return ", ".join(source.name for source in self.sources) or FROM_PYTHON

    def item_lines(self) -> Iterator[str]:
        """The text of `items`, with a line feed after each."""
        for number, item in enumerate(self.items or (), 1):
            if not isinstance(item, str):
                item = _joined(item, number)
            yield item if item.endswith("\n") else item + "\n"


@attrs.define(kw_only=True, slots=False)
class TextInput:
    """The options of every job that reads a corpus."""

    corpus: Corpus = choice("demo-cs", "a file, folder, glob or data set, or a list of them")
    reader: Reader | None = choice(None, "the files' format; by default each file's ending decides")
    encoding: str = option("utf-8", "the files' encoding")
    language: str = option("cs", "for stop lists, lemmas and rule stemmers")

    @encoding.validator  # type: ignore[attr-defined]
    def _check_encoding(self, _: object, name: str) -> None:
        check_encoding(name)

    def files(self, registry: Registry) -> list[tuple[TextFile, Reader]]:
        """Each of the corpus's files, once, with its reader."""
        paths = dict.fromkeys(path for source in self.corpus.sources for path in source.files())
        files = [TextFile(path, self.encoding) for path in paths]
        readers = {suffix: self.reader or _reader_for(suffix, registry) for suffix in {f.suffix for f in files}}
        return [(file, readers[file.suffix]) for file in files]


def _reader_for(suffix: str, registry: Registry) -> Reader:
    names = (name for name, reader in registry.loadable("reader").items() if suffix in reader.suffixes)
    return build(Reader, next(names, "text"), registry)


def _holds_paths(value: Iterable[Any]) -> bool:
    return isinstance(value, list | tuple) and all(
        isinstance(item, str) and (LOOKS_LIKE_PATH.fullmatch(item) or os.path.exists(item))  # noqa: PTH110
        for item in value
    )


def _joined(tokens: Any, number: int) -> str:
    try:
        tokens = list(tokens)
        line = " ".join(tokens)
    except TypeError as error:
        raise SemsimError(f"item {number} of the corpus is neither a text nor a list of strings") from error
    if line.split() == tokens:
        return line
    return " ".join("_".join(token.split()) for token in tokens)
