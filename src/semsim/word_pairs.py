"""Reads word pairs with people's scores, and works out which columns hold them."""

import re
from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.sheets import SPACES, Row, Sheet, column_key, parse_number
from semsim.textfiles import TextFile

WORD_NAMES = (("word1", "slovo1"), ("word2", "slovo2"))
SCORE_NAMES = (("similarity", "podobnost"), ("relatedness", "souvislost"))
SUMMARY_NAME = re.compile("mean|average|score|průměr|skóre")
BROKEN_SCORE = re.compile(r".*\d[.,．]\d+\.?|#[A-Z/0]+[!?]?|-?(nan|inf|infinity)|n/?a|null|none|[-–?]", re.IGNORECASE)


@attrs.frozen(eq=False)
class Pairs:
    words: list[str]
    """Two for each pair."""
    scores: dict[str, NDArray[np.float64]]
    """By the name of the column. NaN where a pair has only other scores."""
    header_lines: list[int]


def read_pairs(file: TextFile, columns: Sequence[str | int] = ()) -> Pairs:
    """`columns` are the two words and then the scores. Without them, the table must leave no doubt."""
    sheet = Sheet.with_rows(file, is_pair, "two words and a score")
    rows = [row for row in sheet.rows if is_pair(row.cells) or not row[0].startswith("#")]
    _check_nothing_lost_above(sheet, rows[0])
    first, second, *scored = [sheet.column(name) for name in columns] or _infer_columns(sheet, rows)
    scores = np.array([_scores(sheet, row, scored) for row in rows])
    return Pairs(
        [_word(sheet, row, column) for row in rows for column in (first, second)],
        {sheet.name(column): scores[:, at] for at, column in enumerate(scored)},
        [row.line for row in sheet.above],
    )


def _check_nothing_lost_above(sheet: Sheet, first: Row) -> None:
    """A damaged first pair must not pass for a title or a header."""
    above = [row for row in sheet.above if not row[0].startswith("#")]
    if not above:
        return
    *titles, last = above
    is_under_header = any(_is_header(row) for row in titles) and not _is_header(last)
    is_two_words = len(last.cells) == 2 and all(map(str.isalpha, map(normalize, last.cells)))
    lacks_score = is_two_words and sheet.separator != SPACES and last.line + 1 == first.line
    if is_under_header or lacks_score or any(map(BROKEN_SCORE.fullmatch, last.cells[2:])):
        raise sheet.error(last, "this pair has no valid score. If the line is a title, start it with #")


def _is_header(row: Row) -> bool:
    return all(set(spellings) & set(map(column_key, row.cells)) for spellings in WORD_NAMES)


def _word(sheet: Sheet, row: Row, column: int) -> str:
    if "\n" in (word := sheet.text(row, column)):
        raise sheet.error(row, "a quote opens here and is not closed on this line")
    return word


def _scores(sheet: Sheet, row: Row, columns: list[int]) -> list[float]:
    has_some = any(row[column] for column in columns)
    return [sheet.number(row, column) if row[column] or not has_some else np.nan for column in columns]


def is_pair(cells: list[str]) -> bool:
    """Two words and a number, or `1984 novel 7.5`, where a word is a number too."""
    is_number = [parse_number(cell) is not None for cell in cells if cell]
    words_needed = 1 if is_number[2:] == [True] and len(cells) == 3 else 2
    return any(is_number) and is_number.count(False) >= words_needed and cells[0] != "#"


def word_columns(sheet: Sheet, rows: list[Row]) -> list[int]:
    """The two columns that hold the words, or none if the table leaves doubt."""
    if len(named := _named(sheet, WORD_NAMES)) == 2:
        return named
    texts, numbers = _texts_and_numbers(rows)
    if texts[:2] == [0, 1] and 2 in numbers:
        return [0, 1]
    return texts if len(texts) == 2 else []


def _texts_and_numbers(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The columns that mostly hold each."""
    texts, numbers = [], []
    for column in range(max((len(row.cells) for row in rows), default=0)):
        is_number = [parse_number(row[column]) is not None for row in rows if row[column]]
        if 2 * sum(is_number) > len(is_number):
            numbers.append(column)
        elif 2 * len(is_number) > len(rows):
            texts.append(column)
    return texts, numbers


def _infer_columns(sheet: Sheet, rows: list[Row]) -> list[int]:
    if not (words := word_columns(sheet, rows)):
        raise _ambiguous(sheet, "which two columns hold the words")
    return words + (_named(sheet, SCORE_NAMES) or [_score_column(sheet, rows, words)])


def _score_column(sheet: Sheet, rows: list[Row], words: list[int]) -> int:
    _, numbers = _texts_and_numbers(rows)
    candidates = [column for column in numbers if column > max(words)] or numbers  # before the words come row numbers
    if len(candidates) > 1 and sheet.header:
        candidates = [column for column in candidates if SUMMARY_NAME.search(column_key(sheet.name(column)))]
    elif len(candidates) > 1 and candidates[0] > max(words):
        if sheet.separator == "," and all(row[candidates[0]].lstrip("-").isdigit() for row in rows):
            raise _ambiguous(sheet, "whether the last comma is a decimal comma, which needs quotes, or a separator")
        candidates = candidates[:1]  # by custom the mean comes first, and then each judge's score
    if len(candidates) != 1:
        raise _ambiguous(sheet, "which column holds the score")
    return candidates[0]


def _named(sheet: Sheet, names: Sequence[Sequence[str]]) -> list[int]:
    return [column for spellings in names if (column := sheet.find(*spellings)) is not None]


def _ambiguous(sheet: Sheet, doubt: str) -> SemsimError:
    known = f" Its columns: {', '.join(filter(None, sheet.header))}." if sheet.header else ""
    return SemsimError(
        f"{sheet.file}: cannot tell {doubt}. Give their names or numbers, as `--columns WORD,WORD,SCORE` to "
        f"`semsim eval` or as `columns: [WORD, WORD, SCORE]` in a recipe.{known}"
    )
