"""Reads which words are related, from PPDB, WordNet or a table."""

import re
from collections.abc import Iterator
from itertools import combinations, islice

from semsim.errors import SemsimError
from semsim.sheets import SAMPLE_LINES
from semsim.sources import Source
from semsim.textfiles import TextFile
from semsim.workbooks import table_file
from semsim_builtin.contexts.thesaurus import related_in_table

PPDB_SEPARATOR = "|||"
WORDNET_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")
SYNSET = re.compile(r"\d{8} \d\d [nvasr] ([0-9a-f]{2}) (.*)")
ADJECTIVE_MARKER = re.compile(r"\((a|p|ip)\)$")


def related_words(source: Source, encoding: str) -> Iterator[tuple[str, str]]:
    """Pairs of words or phrases. Of a WordNet folder, only the files of synsets are read."""
    paths = source.files()
    if synsets := [path for path in paths if path.name in WORDNET_FILES]:
        for path in synsets:
            yield from _synonyms(TextFile(path, encoding))
        return
    for path in paths:
        file = table_file(path, encoding)
        if file.is_stream:
            raise SemsimError(f"related words are read from a file, and {file} is a pipe")
        start = [line for line in islice(file.lines(), SAMPLE_LINES) if line.strip() and not line.startswith("#")]
        is_ppdb = any(PPDB_SEPARATOR in line for line in start)
        yield from _paraphrases(file) if is_ppdb else related_in_table(file, start)


def _synonyms(file: TextFile) -> Iterator[tuple[str, str]]:
    """The format is wndb(5): a count in hexadecimal, then each word with its `lex_id`. The licence is indented."""
    for number, line in enumerate(file.lines(), 1):
        if synset := SYNSET.match(line):
            size = 2 * int(synset[1], 16)
            yield from combinations((ADJECTIVE_MARKER.sub("", word) for word in synset[2].split()[:size:2]), 2)
        elif line[:1].strip():
            raise SemsimError(f"{file}, line {number}: this is not a WordNet synset")


def _paraphrases(file: TextFile) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(file.lines(), 1):
        if len(fields := line.split(PPDB_SEPARATOR, 3)) >= 3:
            yield fields[1], fields[2]
        elif line.strip() and not line.startswith("#"):
            raise SemsimError(f"{file}, line {number}: expected a PPDB rule, [LABEL] ||| phrase ||| paraphrase")
