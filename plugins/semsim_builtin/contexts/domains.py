"""Divides a corpus's files into domains: the groups of files that have the same attributes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs
import numpy as np

from semsim.context import Context
from semsim.corpus.encoded import EncodedCorpus
from semsim.corpus.input import Corpus
from semsim.corpus.preparing import TokenizedInput
from semsim.errors import SemsimError
from semsim.sources import Source
from semsim_builtin.contexts.tokens import Array

MOST_DOMAINS = 16
"""Each attribute adds a row for every feature, and each domain an item."""


@attrs.frozen(eq=False)
class Domains:
    attributes: Sequence[tuple[str, ...]]
    """Of each domain."""
    starts: Array
    """Where in the encoded corpus each domain starts."""

    def at(self, positions: Array) -> Array:
        return np.searchsorted(self.starts, positions, "right") - 1


ONE_DOMAIN = Domains([()], np.zeros(1, np.int64))


def read_domains(
    text: TokenizedInput, attributes: Mapping[str, Sequence[Source]], context: Context
) -> tuple[EncodedCorpus, Domains]:
    """The corpus, one domain after another."""
    if not attributes:
        return text.prepare_corpus(context), ONE_DOMAIN

    def encoded(paths: Sequence[Path]) -> EncodedCorpus:
        return attrs.evolve(text, corpus=Corpus([Source(str(path)) for path in paths])).prepare_corpus(context)

    groups = _grouped(text.corpus, attributes)
    lengths = [len(encoded(paths).tokens) for paths in list(groups.values())[:-1]]
    whole = encoded([path for paths in groups.values() for path in paths])
    return whole, Domains(list(groups), np.cumsum([0, *lengths]))


def _grouped(corpus: Corpus, attributes: Mapping[str, Sequence[Source]]) -> dict[tuple[str, ...], list[Path]]:
    paths = {path.resolve(): path for path in corpus.paths()}
    if not paths or not all(path.is_file() for path in paths):
        raise SemsimError("domains are made of files, so the corpus cannot be a pipe or a Python iterable")
    members = {}
    for name, sources in attributes.items():
        members[name] = {path.resolve() for source in sources for path in source.files()}
        if strangers := sorted(members[name] - paths.keys()):
            raise SemsimError(f"the attribute {name} has the file {strangers[0]}, which is not in the corpus")
    groups = defaultdict(list)
    for real, path in paths.items():
        groups[tuple(name for name in attributes if real in members[name])].append(path)
    if (most := max(len(groups), len(attributes))) > MOST_DOMAINS:
        raise SemsimError(
            f"fema takes at most {MOST_DOMAINS} domains or attributes, not {most}. "
            "Group the files in contexts.fema.attributes."
        )
    return groups
