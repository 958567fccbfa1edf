"""Reads which words are related, from PPDB, WordNet or a table."""

import re
from collections.abc import Iterator
from itertools import combinations

from semsim.errors import SemsimError
from semsim.sheets import SEPARATORS, SPACES, Sheet, column_key, parse_number
from semsim.sources import Source
from semsim.textfiles import TextFile

PPDB_SEPARATOR = "|||"
WORDNET_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")
SYNSET = re.compile(r"\d{8} \d\d [nvasr] ([0-9a-f]{2}) (.*)")
ADJECTIVE_MARKER = re.compile(r"\((a|p|ip)\)$")
ROWS_A_LABEL = 5
HEADERS = {("word1", "word2"), ("slovo1", "slovo2"), ("word", "synonym"), ("slovo", "synonymum")}


def related_words(source: Source, encoding: str) -> Iterator[tuple[str, str]]:
    """Pairs of words or phrases. Of a WordNet folder, only the files of synsets are read."""
    paths = source.files()
    if synsets := [path for path in paths if path.name in WORDNET_FILES]:
        for path in synsets:
            yield from _synonyms(TextFile(path, encoding))
        return
    for path in paths:
        file = TextFile(path, encoding)
        if file.is_stream:
            raise SemsimError(f"related words are read from a file, and {file} is a pipe")
        yield from _paraphrases(file) if PPDB_SEPARATOR in file.head else _table(file)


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


def _table(file: TextFile) -> Iterator[tuple[str, str]]:
    """A row's first word is related to each of the others. Numbers are scores or row numbers."""
    # Rows differ in length, so spaces could seem to fit better than a separator that is plainly there.
    lines = [line for line in file.head.splitlines() if line.strip() and not line.startswith("#")]
    plain = [mark for mark in SEPARATORS if mark != SPACES and 2 * sum(mark in line for line in lines) >= len(lines)]
    rows = []
    for row in Sheet.whole(file, separators=plain or [SPACES], quoted=True).rows:
        words = [cell for cell in row.cells if cell and parse_number(cell) is None]
        if len(words) > 1 and not row[0].startswith("#") and tuple(map(column_key, words[:2])) not in HEADERS:
            rows.append(words)
    _check_no_labels(file, rows)
    return ((word, other) for word, *others in rows for other in others)


def _check_no_labels(file: TextFile, rows: list[list[str]]) -> None:
    """A column of tags or remarks shows by its few values, which head no row of their own."""
    heads = {row[0] for row in rows}
    columns = list(zip(*rows, strict=False))
    for column in columns if len(columns) > 2 else ():
        if ROWS_A_LABEL * len(labels := set(column)) <= len(rows) and labels.isdisjoint(heads):
            raise SemsimError(
                f"{file}: the column with {column[0]!r} seems to hold labels, and not related words. Remove it."
            )
