"""Reads related words from a table that a person made: a word, and then those that it is related to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median_low

from semsim.errors import SemsimError
from semsim.sheets import SEPARATORS, SPACES, Row, Sheet, column_key, parse_number
from semsim.textfiles import TextFile

LIST_MARK = re.compile(r"[,;|]|:(?!\S)")
HEADER_LINES = 10
WORD_NAME = re.compile(r"(word|headword|lemma|term|slovo)[1a]?")
RELATED_NAME = re.compile(r"(word|term|slovo)[2b]|(synonym(s|a|um)?|related(words?)?)1?")
ROWS_A_LABEL = 5
ROWS_A_SURE_LABEL = 50
"""A whole lexicon has `noun` and `verb` as words, too."""


def related_in_table(file: TextFile, start: Sequence[str]) -> Iterator[tuple[str, str]]:
    """`start` has the file's first lines. Numbers are scores or row numbers, and a cell may hold a list."""
    # Rows differ in length, so spaces could seem to fit better than a separator that is plainly there.
    plain = [mark for mark in SEPARATORS if mark != SPACES and 2 * sum(mark in line for line in start) >= len(start)]
    rows = []
    numbers: defaultdict[int, set[float]] = defaultdict(set)
    for row in Sheet.whole(file, separators=plain or [SPACES], quoted=True).rows:
        if row[0].startswith("#") or _is_header(row):
            continue
        cells = []
        for column, cell in enumerate(row.cells):
            if (number := parse_number(cell)) is not None:
                numbers[column].add(number)
            elif cell:
                cells.append(cell)
        rows.append(cells)
    if len(rows) > 2 and {0, 1} in numbers.values():
        raise SemsimError(f"{file} has a column of 1 and 0, but every row would count as related. Remove those with 0.")
    _check_no_labels(file, [row for row in rows if len(row) > 1])
    for words in map(_words, rows):
        yield from ((words[0], other) for other in words[1:])


def _is_header(row: Row) -> bool:
    keys = list(map(column_key, row.cells)) if row.line <= HEADER_LINES else []
    return any(map(WORD_NAME.fullmatch, keys)) and any(map(RELATED_NAME.fullmatch, keys))


def _words(cells: list[str]) -> list[str]:
    parts = (part.strip() for cell in cells for part in LIST_MARK.split(cell))
    return [part for part in parts if part and parse_number(part) is None]


def _check_no_labels(file: TextFile, rows: list[list[str]]) -> None:
    """A column of tags or remarks shows by its few values, which are not among the related words."""
    width = median_low(map(len, rows)) if rows else 0
    for column in range(width if width > 2 else 0):
        values = [row[column] for row in rows if column < len(row)]
        labels = set(values)
        words = (word for row in rows for word in (row[:1] if column else row[1:]))
        if (ROWS_A_LABEL if labels.isdisjoint(words) else ROWS_A_SURE_LABEL) * len(labels) <= len(values):
            raise SemsimError(
                f"{file}: the column with {values[0]!r:.60} seems to hold labels, and not related words. Remove it."
            )
