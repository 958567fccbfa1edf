"""Reads delimited tables as people save them: any usual separator, quotes, decimal commas, titles and empty rows."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import mode
from typing import Self

import attrs

from semsim.characters import normalize
from semsim.errors import SemsimError, unknown_name
from semsim.textfiles import TextFile

SPACES = " "
SEPARATORS = ("\t", ";", ",", SPACES)  # where several fit, the earlier is less likely to be part of the text
SAMPLE_LINES = 200
SAMPLE_WIDTH = 20_000
LONGEST_CELL = 1 << 26
SPACED_CELL = re.compile(r'"([^"]+)"(?!\S)|(\S+)')
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


@attrs.frozen
class Row:
    line: int
    cells: list[str]
    """Without the spaces around them, and without the empty ones at the end of the row."""
    width: int
    """How many cells were written, empty ones included."""

    @classmethod
    def of(cls, line: int, written: list[str]) -> Self:
        cells = [cell.strip() for cell in written]
        while cells and not cells[-1]:
            cells.pop()
        return cls(line, cells, len(written))

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@attrs.frozen
class Sheet:
    """A table whose start has been found. Its `rows` are streamed, so they can be read once."""

    file: TextFile
    separator: str
    header: list[str]
    """Empty if the table has none."""
    above: list[Row]
    """The titles and the header."""
    rows: Iterator[Row]

    @classmethod
    def with_header(
        cls, file: TextFile, names: Sequence[str], *, separators: Sequence[str] = SEPARATORS, quoted: bool = True
    ) -> Self:
        """The table under the header that has all these column `names`. Unless `quoted`, quotes are plain text."""
        readings, lines = _sample(file, separators, quoted)
        wanted = set(map(column_key, names))
        headers = [
            (separator, row)
            for separator, rows in readings.items()
            for at, row in enumerate(rows)
            if wanted <= set(map(column_key, row.cells))
            and (separator != SPACES or all(len(below.cells) == len(row.cells) for below in rows[at:]))
        ]
        if not headers:
            first = max((rows[0].cells for rows in readings.values() if rows), key=len)
            missing = ", ".join(map(repr, names))
            raise SemsimError(f"{file}: no header names {missing}. The file starts with: {_shorten(first)}")
        separator, header = min(headers, key=lambda found: (found[0] == SPACES, len(found[1].cells) == 1))
        above = [row for row in readings[separator] if row.line <= header.line]
        return cls._below(file, lines, separator, header.cells, above, quoted)

    @classmethod
    def with_rows(
        cls,
        file: TextFile,
        fits: Callable[[list[str]], bool],
        expected: str,
        *,
        separators: Sequence[str] = SEPARATORS,
        quoted: bool = True,
    ) -> Self:
        """The table that starts at the first row whose cells `fits` accepts. It may have a header.

        `expected` describes such a row to the user. Later rows are passed on whether they fit or not.
        """
        readings, lines = _sample(file, separators, quoted)
        fitting = {separator: [row for row in rows if fits(row.cells)] for separator, rows in readings.items()}
        separator = max(separators, key=lambda separator: _support(fitting[separator], readings[separator][0]))
        if not (body := fitting[separator]):
            first = readings[separator][0]
            raise SemsimError(f"{file}, line {first.line}: expected {expected}, got: {_shorten(first.cells)}")
        width = mode(len(row.cells) for row in body)
        if len(body[0].cells) >= width and _names_numbers(body[0], body[1:]):
            body = body[1:]
        above = [row for row in readings[separator] if row.line < body[0].line]
        last = above[-1].cells if above else []
        is_header = len(last) == width or (len(last) > width and separator != SPACES)
        return cls._below(file, lines, separator, last if is_header else [], above, quoted)

    @classmethod
    def whole(cls, file: TextFile, *, separators: Sequence[str], quoted: bool) -> Self:
        """Every row, from the first line on, for a table that is known to have no title and no header."""
        readings, lines = _sample(file, separators, quoted)
        divided = {separator: [row for row in rows if row.width > 1] for separator, rows in readings.items()}
        separator = max(separators, key=lambda separator: _support(divided[separator], readings[separator][0]))
        return cls._below(file, lines, separator, [], [], quoted)

    @classmethod
    def _below(
        cls, file: TextFile, lines: Iterator[str], separator: str, header: list[str], above: list[Row], quoted: bool
    ) -> Self:
        skipped = above[-1].line if above else 0
        rows = _rows(file, islice(lines, skipped, None), separator, quoted, skipped, len(header))
        return cls(file, separator, header, above, rows)

    def find(self, *names: str) -> int | None:
        """The index of the column that has one of `names`, or None."""
        keys = set(map(column_key, names))
        found = [at for at, name in enumerate(self.header) if column_key(name) in keys]
        if len(found) > 1:
            raise SemsimError(f"{self.file}: columns {found[0] + 1} and {found[1] + 1} are both named {names[0]!r}")
        return found[0] if found else None

    def column(self, name: str | int) -> int:
        """The index of the column with this name, or with this number, counted from 1."""
        if isinstance(name, int):
            return name - 1
        if not self.header:
            raise SemsimError(f"{self.file} has no header, so give the number of the column {name!r}")
        if (found := self.find(name)) is None:
            raise SemsimError(f"{self.file}: {unknown_name('column', name, filter(None, self.header))}")
        return found

    def name(self, column: int) -> str:
        return (self.header[column] if column < len(self.header) else "") or f"column {column + 1}"

    def text(self, row: Row, column: int) -> str:
        """A cell that must be filled, in NFC, without the apostrophe that keeps a spreadsheet from running it."""
        if not (text := normalize(row[column]).strip()):
            raise self.error(row, f"{self.name(column)} is empty")
        return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text

    def number(self, row: Row, column: int) -> float:
        if (number := parse_number(self.text(row, column))) is None:
            raise self.error(row, f"{self.name(column)} must be a number, got {_shorten([row[column]])}")
        return number

    def error(self, row: Row, message: str) -> SemsimError:
        return SemsimError(f"{self.file}, line {row.line}: {message}")


def parse_number(cell: str) -> float | None:
    """A finite number, with a decimal point or a decimal comma, or None."""
    cell = normalize(cell).replace("\N{MINUS SIGN}", "-")
    number = float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else math.nan
    return number if math.isfinite(number) else None


def column_key(name: str) -> str:
    """The same for `Word 1`, `word_1` and `# WORD1`."""
    return re.sub(r"[\s_#-]", "", normalize(name)).casefold()


def _sample(file: TextFile, separators: Sequence[str], quoted: bool) -> tuple[dict[str, list[Row]], Iterator[str]]:
    """The first lines as each separator would cut them, and all the lines."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    lines = file.lines()
    sample = list(islice(lines, SAMPLE_LINES))
    readings = {}
    for separator in separators:
        # Each line apart, so that a stray quote in a title swallows nothing. Its start is enough to judge it by.
        cut = (next(_cut([line[:SAMPLE_WIDTH]], separator, quoted, strict=False))[1] for line in sample)
        readings[separator] = [row for line, cells in enumerate(cut, 1) if (row := Row.of(line, cells)).cells]
    if not all(readings.values()):
        raise SemsimError(f"{file} is empty")
    return readings, chain(sample, lines)


def _rows(
    file: TextFile, lines: Iterable[str], separator: str, quoted: bool, skipped: int, width: int
) -> Iterator[Row]:
    line = skipped + 1
    try:
        for lines_read, cells in _cut(lines, separator, quoted, strict=True):
            row = Row.of(line, cells)
            if 0 < width < len(row.cells):
                remedy = "Put a cell in quotes if it holds the separator."
                raise SemsimError(f"{file}, line {line}: {len(row.cells)} cells under a header of {width}. {remedy}")
            if row.cells:
                yield row
            line = skipped + lines_read + 1
    except csv.Error as error:
        remedy = 'A cell that starts with " must end with one, and double those inside it.'
        raise SemsimError(f"{file}, line {line}: broken quotes ({error}). {remedy}") from error


def _cut(lines: Iterable[str], separator: str, quoted: bool, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the number of lines read so far."""
    if separator == SPACES:
        for count, line in enumerate(lines, 1):
            yield count, [a or b for a, b in SPACED_CELL.findall(line)] if quoted and '"' in line else line.split()
        return
    quote = '"' if quoted else None
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=strict
    )
    for cells in reader:
        yield reader.line_num, cells


def _support(fitting: Sequence[Row], first: Row) -> tuple[int, bool]:
    """How well a separator does: its most rows of one width. The first row may be a title that fits by chance."""
    widths = Counter(len(row.cells) for row in fitting if row is not first)
    return max(widths.values(), default=0), bool(fitting)


def _names_numbers(row: Row, below: Sequence[Row]) -> bool:
    """Whether `row` has a name above a column of numbers, as a header has."""
    return bool(below) and any(
        cell[:1].isalpha() and all(parse_number(other[column]) is not None for other in below)
        for column, cell in enumerate(row.cells)
    )


def _shorten(cells: Sequence[str]) -> str:
    text = " ".join(cells)
    return repr(text if len(text) <= 120 else f"{text[:120]}…")
