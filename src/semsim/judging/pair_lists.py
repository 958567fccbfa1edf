"""Lists of word pairs to judge. A similarity set is one too; its scores are never shown."""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from semsim.errors import SemsimError
from semsim.judging.tables import COMMENT, read_table
from semsim.sheets import Row, Sheet, column_key
from semsim.textfiles import TextFile
from semsim.word_pairs import is_pair, word_columns
from semsim.workbooks import write_table

Pair = tuple[str, str]
PairList = dict[Pair, str]
"""Each pair, with the name of its source if it has one."""

EXPECTED = "two words a row"
NUMBERED_HEADINGS = re.compile(r"(\w{3,})[12] \1[12]")
WORD_LABEL = re.compile(r"\w+[ _-](word|slovo)|(word|slovo)[ _-]\w+", re.IGNORECASE)
LIKELY_HEADINGS = {
    *("first", "second", "left", "right", "source", "target", "cue", "stimulus", "response"),
    *("word", "other", "synonym", "první", "druhé", "druhý", "slovo", "synonymum"),
}


def pair_key(pair: Pair) -> str:
    return "\t".join(pair)


def key_pair(key: str) -> Pair:
    first, second = key.split("\t")[:2]
    return first, second


def read_pair_list(file: TextFile, columns: Sequence[str] = ()) -> tuple[PairList, int]:
    """The pairs, and how many rows only repeated one of them."""
    sheet, rows = _read_rows(file, columns)
    if not rows:
        raise SemsimError(f"{file} has no word pairs")
    first, second = choose_words(sheet, columns) or word_columns(sheet, rows) or refuse_unclear_words(sheet)
    if not sheet.header and _starts_with_header(sheet, rows, first, second):
        sheet, rows = attrs.evolve(sheet, header=rows[0].cells), rows[1:]
    source = sheet.find("source", "zdroj")
    width = len(rows[0].cells)
    pairs: PairList = {}
    for row in rows:
        if not sheet.header and width == 2 != len(row.cells):
            raise sheet.error(row, f"expected {EXPECTED}; put quotes round a word that holds the separator")
        if "\n" in row[first] + row[second]:
            raise sheet.error(row, "a quote opens here and is not closed on this line")
        pair = tidy(sheet.text(row, first)), tidy(sheet.text(row, second))
        pairs.setdefault(pair, sheet.text(row, source) if source is not None and row[source] else "")
    return pairs, len(rows) - len(pairs)


def write_pair_list(path: Path, pairs: Mapping[Pair, str]) -> None:
    write_table(path, [("word1", "word2", "source"), *((*pair, source) for pair, source in pairs.items())])


def choose_words(sheet: Sheet, names: Sequence[str]) -> list[int]:
    columns = [sheet.column(int(name) if name.isdecimal() and int(name) else name) for name in names]
    if columns and not len(columns) == len(set(columns)) == 2:
        raise SemsimError("--words takes the names or numbers of two columns, as in --words 1,2")
    return columns


def refuse_unclear_words(sheet: Sheet) -> list[int]:
    known = f" Its columns: {', '.join(filter(None, sheet.header))}." if sheet.header else ""
    advice = "Head them word1 and word2, or give their names or numbers as --words A,B."
    raise SemsimError(f"{sheet.file}: cannot tell which two columns hold the words. {advice}{known}")


def tidy(text: str) -> str:
    return " ".join(text.split())


def _read_rows(file: TextFile, columns: Sequence[str]) -> tuple[Sheet, list[Row]]:
    def is_data(cells: list[str]) -> bool:
        return len(cells) >= 2 if columns else len(cells) == 2 or is_pair(cells)

    if names := [name for name in columns if not name.isdecimal()]:
        sheet = Sheet.with_header(file, names)
        return sheet, [row for row in sheet.rows if not COMMENT.match(row[0])]
    return read_table(file, is_data, f"{EXPECTED}, or their columns in --words")


def _starts_with_header(sheet: Sheet, rows: list[Row], first: int, second: int) -> bool:
    """Where no scores tell a header from a pair. `left` and `right` could be either, so the user must say."""
    if len(rows) < 2 or is_pair(rows[0].cells):
        return False
    top, *below = [(row[first], row[second]) for row in rows]
    keys = [column_key(cell) for cell in top]
    if NUMBERED_HEADINGS.fullmatch(" ".join(keys)) or all(map(WORD_LABEL.fullmatch, top)):
        return True
    stands_out = _is_capitalised(top) and not any(map(_is_capitalised, below))
    if stands_out or LIKELY_HEADINGS.issuperset(keys):
        advice = f"For a header, give --words {shlex.quote(','.join(top))}. For a pair, put word1 and word2 above it."
        raise sheet.error(rows[0], f"cannot tell whether this is the header or a pair. {advice}")
    return False


def _is_capitalised(pair: Pair) -> bool:
    return all(word[:1].isupper() and word.isalpha() for word in pair)
