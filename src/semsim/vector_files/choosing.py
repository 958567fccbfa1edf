"""Picks the format to read a file in, or to write one in."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from semsim.errors import OptionError, SemsimError
from semsim.options import options_of
from semsim.recipes.building import build
from semsim.registry import Registry
from semsim.textfiles import TextFile
from semsim.vector_files.protocol import VectorFile, VectorFormat


def format_to_read(file: VectorFile, name: str | None) -> type[VectorFormat]:
    if name:
        return file.registry.find("format", name)
    if not file.head.strip():
        raise SemsimError(f"{file} is empty")
    found = {name: cls for name, cls in file.registry.loadable("format").items() if cls.recognises(file.head)}
    # A plugin's format is likely a special case of a built-in one, such as text rows with something more.
    added = {name: cls for name, cls in found.items() if not cls.__module__.startswith("semsim_builtin.")}
    match list((added or found).items()):
        case [(_, cls)]:
            return cls
        case [] if re.match(rb"\x80[\2-\5]", file.head):
            raise SemsimError(
                f"{file} is a pickle, as gensim's `save` writes, and opening one can run code. If you trust it, load it"
                " with gensim and pass it to `semsim.Model.from_gensim`."
            )
        case [] if file.head.startswith(b"PK\3\4"):
            raise SemsimError(f"{file} is a zip archive; unpack it first")
        case []:
            start = file.head[:200].decode(errors="replace")[:30]
            raise SemsimError(
                f"{file} is not a vector file that semsim knows: it starts with {start!r}. Expected a semsim"
                " model, fastText .bin, word2vec binary, or UTF-8 lines of a word and its numbers with spaces between."
            )
        case _:
            raise SemsimError(f"{file} could be {' or '.join(added or found)}; name one with `semsim export --from`")


def format_to_write(path: Path, name: str | None, options: Mapping[str, Any], registry: Registry) -> VectorFormat:
    if not name:
        suffix = TextFile(path).suffix
        names = [name for name, cls in registry.loadable("format").items() if suffix in cls.suffixes]
        if len(names) != 1:
            raise OptionError(f"name the format of {path}, one of: {', '.join(registry.names('format'))}")
        name = names[0]
    if options and not options_of(registry.find("format", name)):
        raise OptionError(f"the format {name} has no option {next(iter(options))!r}; see `semsim plugins formats`")
    return build(VectorFormat, {name: dict(options)}, registry)


def check_free(outputs: Iterable[Path], *, overwrite: bool, source: Path | None = None) -> None:
    """Refuse to replace a file unasked, or the `source` at all."""
    for output in outputs:
        if output.is_dir():
            raise SemsimError(f"{output} is a folder; name a file")
        if output.is_file() and source and source.exists() and output.samefile(source):
            raise SemsimError(f"{output} is the model that is being read; choose another name")
        if output.is_file() and not overwrite:
            raise SemsimError(f"{output} exists. Choose another name, or pass --overwrite (overwrite=True in Python).")
