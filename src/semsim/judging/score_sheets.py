"""Reads a sheet with a row for each item and a column for each judge."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import numpy as np

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.judging.judge_columns import Heading, heading, inferred_columns, is_summary, named_columns
from semsim.judging.pair_lists import choose_words, tidy
from semsim.judging.ratings import MOST_JUDGES, UNNAMED_SCALE, Ratings
from semsim.judging.statistics import Scores
from semsim.judging.tables import ITEM_HEADINGS, read_table
from semsim.sheets import Row, Sheet, column_key, parse_number
from semsim.textfiles import TextFile
from semsim.word_pairs import is_pair, word_columns

SPELT_SCORES = {
    **dict.fromkeys(["", "na", "n/a", "#n/a", "nan", "-", "–", "?"], math.nan),
    **dict.fromkeys(["yes", "y", "true", "right", "correct", "ano", "pravda"], 1.0),
    **dict.fromkeys(["no", "n", "false", "wrong", "incorrect", "ne", "nepravda"], 0.0),
}


def read_score_sheet(
    ratings: Ratings, file: TextFile, judges: Sequence[str], words: Sequence[str], alone: bool
) -> None:
    """Add the file's scores to `ratings`. Unless it is `alone`, a judge who has only a number belongs to this file."""
    sheet, rows = _read_rows(file)
    width = max([len(sheet.header), *(len(row.cells) for row in rows)])
    if width > 5 * MOST_JUDGES:
        raise SemsimError(f"{file} has {width:,} columns. It needs a row for each item and a column for each judge.")
    while rows and _ends_in_summary(rows):
        ratings.notes.append(f"{file}, line {rows[-1].line}: left out the row {rows[-1][0]!r}.")
        rows.pop()
    texts, numeric = _sort_columns(rows, width)
    named = named_columns(sheet, width, judges)
    _check_header(sheet, named or list(numeric))
    columns = named or inferred_columns(sheet, numeric, texts)
    if not columns:
        raise SemsimError(f"{file} has no column of scores, and nobody has judged it with `semsim judge`")
    labels = choose_words(sheet, words) or word_columns(sheet, rows)
    if not labels or set(labels) & set(columns):
        labels, ratings.has_pairs = _label_columns(sheet, rows, texts, columns), False
        items = _item_keys([row[column] and sheet.text(row, column) for column in labels] for row in rows)
    else:
        items = _item_keys([sheet.text(row, column) for column in labels] for row in rows)
    for column in columns:
        judge, scale, repeat = Heading.parse(heading(sheet, column))
        if len(columns) == 1 or (scale and not judge):
            judge = file.path.stem
        elif not judge or judge.isdecimal():
            judge = ("" if alone else f"{file.path.stem} ") + (judge or sheet.name(column))
        ratings.add(scale or UNNAMED_SCALE, judge, repeat, dict(_scores(sheet, rows, items, column)), str(file))
    if unused := [sheet.name(column) for column in range(width) if column not in (*columns, *labels)]:
        ratings.notes.append(f"{file}: not taken for judges: {', '.join(unused)}.")


def _read_rows(file: TextFile) -> tuple[Sheet, list[Row]]:
    """A row with a single score could be a title, so such rows start the table only if there are no others."""
    expected = "an item and its scores"
    try:
        return read_table(file, _has_scores, expected)
    except SemsimError:
        with suppress(SemsimError):
            return read_table(file, _has_one_score, expected)
        raise


@lru_cache(maxsize=4096)
def _score(cell: str) -> float | None:
    """NaN for a cell that holds no score, and None for one that holds other text."""
    number = parse_number(cell)
    return SPELT_SCORES.get(normalize(cell).casefold()) if number is None else number


def _has_scores(cells: list[str]) -> bool:
    return sum(bool(cell) and _score(cell) is not None for cell in cells) >= 2 or is_pair(cells)


def _has_one_score(cells: list[str]) -> bool:
    return len(cells) > 1 and sum(bool(cell) and _score(cell) is not None for cell in cells) == 1


def _label_columns(sheet: Sheet, rows: list[Row], texts: list[int], judges: list[int]) -> list[int]:
    """What tells the items apart: the columns of text before the scores, or else the items' numbers."""
    others = [column for column in texts if column not in judges]
    filled = [column for column in others if column < min(judges) and all(row[column] for row in rows)]
    named = [at for at, name in enumerate(sheet.header) if name and column_key(name) in ITEM_HEADINGS]
    numbered = [at for at in (*named, 0) if at not in judges and not is_summary(heading(sheet, at))]
    return filled or (numbered or others)[:1]


def _sort_columns(rows: list[Row], width: int) -> tuple[list[int], dict[int, Scores]]:
    """Those that mostly hold text, and those that mostly hold scores."""
    texts, numeric = [], {}
    for column in range(width):
        cells = [_score(row[column]) for row in rows]
        scores = np.array(cells, float)
        if (~np.isnan(scores)).sum() > cells.count(None):
            numeric[column] = scores
        elif None in cells:
            texts.append(column)
    return texts, numeric


def _scores(sheet: Sheet, rows: list[Row], items: list[str], column: int) -> Iterator[tuple[str, float]]:
    for item, row in zip(items, rows, strict=True):
        if (score := _score(row[column])) is None:
            raise sheet.error(row, f"{sheet.name(column)} must be a number, yes, no or empty, not {row[column][:40]!r}")
        if not math.isnan(score):
            yield item, score


def _check_header(sheet: Sheet, columns: list[int]) -> None:
    """A first row with a slip of the finger in it must not pass for a header. Judges' numbers would rise."""
    names = [_score(name) if (name := heading(sheet, column)) else None for column in sorted(columns)]
    numbers = [number for number in names if number is not None]
    if len(numbers) > 1 and not all(a < b for a, b in pairwise(numbers)):
        row = " ".join(sheet.header)[:120]
        raise SemsimError(f"{sheet.file}: cannot tell whether {row!r} is the header. Put the judges' names on top.")


def _ends_in_summary(rows: list[Row]) -> bool:
    """`mean` may also be an item. A summary has fewer words than the first row, or scores unlike any above it."""
    first, last = ([_score(cell) for cell in row.cells] for row in (rows[0], rows[-1]))
    if not is_summary(rows[-1][0]) or last.count(None) != 1:
        return False
    above = {_score(cell) for row in rows if not is_summary(row[0]) for cell in row.cells}
    return first.count(None) > 1 or not set(last) <= above


def _item_keys(labels: Iterable[list[str]]) -> list[str]:
    """Rows of different files meet by their labels, or without any by their order. A repeated row is a new item."""
    seen: Counter[str] = Counter()
    keys = []
    for texts in labels:
        key = "\t".join(map(tidy, texts))  # for two words, their `pair_key`
        seen[key] += 1
        keys.append(key if seen[key] == 1 else f"{key}\t{seen[key]}")
    return keys
