"""Writes a corpus as the trainer sees it, for other tools or for a look."""

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from semsim.context import Context
from semsim.corpus.input import Corpus
from semsim.corpus.preparing import TokenizedInput
from semsim.errors import SemsimError
from semsim.learning import fit_learners
from semsim.options import choice
from semsim.paths import user_path
from semsim.protocols import Stemmer
from semsim.recipes.building import build_options
from semsim.registry import PluginSource, Registry
from semsim.stems import marked_spellings
from semsim.storage import created
from semsim.textfiles import STANDARD_INPUT

STANDARD_OUTPUT = "-"


@attrs.define(kw_only=True, slots=False)
class Preparation(TokenizedInput):
    stemmer: Stemmer | None = choice(None, "spell each word as stem/suffix")

    def text(self, context: Context) -> Iterable[bytes]:
        corpus = self.prepare_corpus(context)
        fit_learners(self.stemmer, corpus, context)
        return corpus.text(marked_spellings(self.stemmer, corpus.words) if self.stemmer else None)


def prepare(corpus: Any, out: str | Path, *, plugins: Iterable[PluginSource] = (), **options: Any) -> None:
    """Write the tokens of `corpus` to `out` in UTF-8, compressed if its ending says so.

    `corpus` is what `semsim.run` takes. The `options` are a recipe's `tokenizer`, `reader`, `text_field`,
    `encoding`, `stages` and `language`, and a `stemmer` to spell each word as `stem/suffix`.
    """
    registry = Registry(plugins)
    write_prepared(Corpus.from_python(corpus, registry), out, options, registry)


def write_prepared(corpus: Corpus, out: str | Path, options: Mapping[str, Any], registry: Registry) -> None:
    preparation = build_options(Preparation, {**corpus.implied_settings, **options, "corpus": corpus}, registry)
    if str(out) == STANDARD_OUTPUT:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(preparation.text(Context(registry)))
        sys.stdout.buffer.flush()
        return
    path = user_path(out)
    _check_target(path, corpus)
    with created(path) as file:  # first, so that a folder that is not writable shows at once
        for piece in preparation.text(Context(registry)):
            file.write(piece)


def _check_target(path: Path, corpus: Corpus) -> None:
    if path.is_dir():
        raise SemsimError(f"{path} is a folder; name a file to write")
    for source in corpus.paths() if path.is_file() else ():
        with suppress(OSError, ValueError):  # a source that cannot be opened is reported when it is read
            status = os.fstat(sys.stdin.fileno()) if source == STANDARD_INPUT else source.stat()
            if os.path.samestat(status, path.stat()):
                raise SemsimError(f"{path} is part of the corpus; write to another file")
