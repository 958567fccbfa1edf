"""Lists of word pairs to judge. A similarity set is one too; its scores are never shown."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from semsim.errors import SemsimError
from semsim.judging.tables import read_table
from semsim.sheets import Sheet
from semsim.textfiles import TextFile
from semsim.word_pairs import is_pair, word_columns
from semsim.workbooks import write_table

Pair = tuple[str, str]
PairList = dict[Pair, str]
"""Each pair, with the name of its source if it has one."""

EXPECTED = "two words a row"


def pair_key(pair: Pair) -> str:
    return "\t".join(pair)


def key_pair(key: str) -> Pair:
    first, second = key.split("\t")[:2]
    return first, second


def read_pair_list(file: TextFile, columns: Sequence[str] = ()) -> tuple[PairList, int]:
    """The pairs, and how many rows only repeated one of them."""

    def is_data(cells: list[str]) -> bool:
        return len(cells) >= 2 if columns else len(cells) == 2 or is_pair(cells)

    sheet, rows = read_table(file, is_data, EXPECTED)
    if not rows:
        raise SemsimError(f"{file} has no word pairs")
    first, second = choose_words(sheet, columns) or word_columns(sheet, rows) or refuse_unclear_words(sheet)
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
    if len(names) not in (0, 2):
        raise SemsimError("--words takes the names or numbers of two columns, as in --words 1,2")
    return [sheet.column(int(name) if name.isdecimal() and int(name) else name) for name in names]


def refuse_unclear_words(sheet: Sheet) -> list[int]:
    known = f" Its columns: {', '.join(filter(None, sheet.header))}." if sheet.header else ""
    advice = "Head them word1 and word2, or give their names or numbers as --words A,B."
    raise SemsimError(f"{sheet.file}: cannot tell which two columns hold the words. {advice}{known}")


def tidy(text: str) -> str:
    return " ".join(text.split())
