"""Opens the tables that judges pass around, whose headers may consist of numbers, or stand above no number."""

import re
from collections.abc import Callable
from contextlib import suppress

import attrs

from semsim.errors import SemsimError
from semsim.sheets import SEPARATORS, SPACES, Row, Sheet, column_key, parse_number
from semsim.textfiles import TextFile

WORD_HEADING = re.compile(r"(word|slovo|term|w)[12ab]")
COMMENT = re.compile(r"#(\s|$)")
CUT_AT_DECIMAL_COMMA = re.compile(r"[\t;]\s*-?\d+$")
ITEM_HEADINGS = {"", "id", "item", "pair", "položka", "dvojice"}


def open_table(file: TextFile, is_data: Callable[[list[str]], bool], expected: str) -> Sheet:
    """A header that names the words settles the separator. Spaces come last, because a title has spaces too."""

    def fits(cells: list[str]) -> bool:
        return _names_words(cells) or (is_data(cells) and not any(map(CUT_AT_DECIMAL_COMMA.search, cells)))

    if not file.is_stream:
        with suppress(SemsimError):
            return Sheet.with_rows(file, _names_words, expected)
        with suppress(SemsimError):
            return Sheet.with_rows(file, fits, expected, separators=[each for each in SEPARATORS if each != SPACES])
    return Sheet.with_rows(file, fits, expected)


def read_table(file: TextFile, is_data: Callable[[list[str]], bool], expected: str) -> tuple[Sheet, list[Row]]:
    """The table, and all the rows under its header."""
    sheet = open_table(file, is_data, expected)
    rows = [row for row in sheet.rows if not COMMENT.match(row[0]) or _names_words(row.cells)]
    named = next((at for at, row in enumerate(rows[:20]) if _names_words(row.cells)), None)
    if named is not None or (rows and not sheet.header and _numbers_judges(rows[0].cells)):
        return attrs.evolve(sheet, header=rows[named or 0].cells), rows[(named or 0) + 1 :]
    width = max((len(row.cells) for row in rows), default=0)
    above = sheet.above
    if wide := [at for at, row in enumerate(above) if len(row.cells) >= width]:  # unscored rows may follow the header
        at = max(wide, key=lambda at: (*_header_likeness(above[at].cells, is_data), at))
        return attrs.evolve(sheet, header=above[at].cells), above[at + 1 :] + rows
    return sheet, rows


def _header_likeness(cells: list[str], is_data: Callable[[list[str]], bool]) -> tuple[int, bool, bool]:
    return sum(map(bool, cells)), not is_data(cells), all(parse_number(cell) is None for cell in cells)


def _names_words(cells: list[str]) -> bool:
    return sum(bool(WORD_HEADING.fullmatch(column_key(cell))) for cell in cells) == 2


def _numbers_judges(cells: list[str]) -> bool:
    """As in `item 1 2 3`."""
    numbers = [number for cell in cells if (number := parse_number(cell)) is not None]
    texts = {column_key(cell) for cell in cells if parse_number(cell) is None}
    counts_up = numbers == list(range(1, len(numbers) + 1))
    return (bool(texts - {""}) and texts <= ITEM_HEADINGS) or (counts_up and len(numbers) > 3)
