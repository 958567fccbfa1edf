"""Works out which columns of a sheet hold judges' scores, and refuses to guess where that is unclear."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, NoReturn

import numpy as np

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.judging.statistics import Scores
from semsim.sheets import Sheet, column_key
from semsim.word_pairs import SCORE_NAMES

SCALE_WORDS = {word: names[0] for names in SCORE_NAMES for word in (*names, names[0][:3])}
REPEAT_WORDS = {"repeat", "opakování"}
SUMMARY_WORDS = {
    *("mean", "average", "avg", "median", "sum", "total", "count", "min", "max", "sd", "std", "stdev", "stddev"),
    *("variance", "ci", "průměr", "prumer", "medián", "součet", "celkem", "počet", "odchylka"),
}
NOT_JUDGES = {"", "id", "no", "nr", "n", "index", "row", "item", "pair", "číslo", "pořadí", "unknown", "judges"}
WORDS = re.compile(r"[^\W\d_]+|\d+")


class Heading(NamedTuple):
    """A heading such as `Anna similarity repeat`. Any part may be missing."""

    judge: str
    scale: str
    repeat: bool

    @classmethod
    def parse(cls, text: str) -> "Heading":
        text = normalize(text)
        words = [word.casefold() for word in WORDS.findall(text)]
        judge = WORDS.sub(lambda word: "" if word[0].casefold() in {*SCALE_WORDS, *REPEAT_WORDS} else word[0], text)
        scale = next((SCALE_WORDS[word] for word in words if word in SCALE_WORDS), "")
        judge = " ".join(judge.replace("()", "").split()).strip(" _-:/,'")
        return cls(judge, scale, not REPEAT_WORDS.isdisjoint(words))


def heading(sheet: Sheet, column: int) -> str:
    return sheet.header[column] if column < len(sheet.header) else ""


def is_summary(name: str) -> bool:
    """`Max` alone is more likely a judge."""
    words = WORDS.findall(normalize(name).casefold())
    return not SUMMARY_WORDS.isdisjoint(words) and words[:1] != ["max"]


def named_columns(sheet: Sheet, width: int, names: Sequence[str]) -> list[int]:
    """Each of `names` is a heading, a judge, a pattern such as `judge*`, or column numbers such as `4-16`."""
    keys = [{column_key(name), column_key(Heading.parse(name).judge)} - {""} for name in sheet.header]
    columns: list[int] = []
    for name in names:
        wanted = column_key(name)
        span = re.fullmatch(r"([1-9]\d{0,5})(?:-([1-9]\d{0,5}))?", name)
        found = [at for at, known in enumerate(keys) if any(key == wanted or fnmatchcase(key, wanted) for key in known)]
        if span and (span[2] or not found):
            found = list(range(int(span[1]) - 1, int(span[2] or span[1])))
            if not found or found[-1] >= width:
                raise SemsimError(f"{sheet.file} has {width} columns, so --judges {name} does not fit")
        columns += found or [sheet.column(name)]
    return list(dict.fromkeys(columns))


def inferred_columns(sheet: Sheet, numeric: dict[int, Scores], texts: list[int]) -> list[int]:
    """Those of the `numeric` columns that are neither row numbers nor figures worked out from the others."""
    names = {column: heading(sheet, column) for column in numeric}
    columns = [at for at, name in names.items() if not (name and (is_summary(name) or column_key(name) in NOT_JUDGES))]
    if columns[:1] == [0] and (_counts_rows(numeric[0]) or (not names[0] and 1 in texts)):
        columns = columns[1:]
    columns = [at for at in columns if not _is_mean(numeric[at], [numeric[other] for other in columns if other != at])]
    headings = {column: Heading.parse(names[column]) for column in columns}
    if any(each.judge for each in headings.values()):  # then a bare `similarity` is their result
        columns = [column for column in columns if headings[column].judge or not headings[column].scale]
    families = [re.sub(r"\d+", "#", headings[column].judge.casefold()) for column in columns]
    if len(set(families)) == 1 and families[0]:
        return columns
    if any("#" in family and families.count(family) > 1 for family in families):
        _refuse(sheet, columns, "only some of the columns of numbers are named alike")
    if sheet.header and not all(names[column] for column in columns):
        _refuse(sheet, columns, "a column of numbers has no heading")
    for column in columns:
        others = [numeric[other] for other in columns if other != column]
        if others and _stands_out(numeric[column], np.concatenate(others)):
            _refuse(sheet, columns, f"the numbers in {sheet.name(column)} are unlike the others")
    return columns


def _given(values: Scores) -> Scores:
    return values[~np.isnan(values)]


def _counts_rows(values: Scores) -> bool:
    """A short column of scores may rise by chance, so it takes more rows than a usual scale has steps."""
    return len(values) > 11 and bool((np.diff(values) >= 1).all())


def _is_mean(values: Scores, others: list[Scores]) -> bool:
    if len(others) < 2 or not (_given(values) % 1).any() or any(np.array_equal(values, each, True) for each in others):
        return False
    means = np.nansum(others, axis=0) / (~np.isnan(others)).sum(axis=0).clip(min=1)
    return bool((_given(np.abs(values - means)) <= 0.051).all())


def _stands_out(values: Scores, others: Scores) -> bool:
    """On a far wider scale, or with long fractions where the others have whole and half points."""
    values, others = _given(values), _given(others)
    is_wider = values.max() > max(2 * np.median(others) + 10, 2 * others.max())
    return bool(is_wider or (np.mean(values % 0.5 > 0) > 0.5 and np.mean(others % 0.5 > 0) < 0.25))


def _refuse(sheet: Sheet, columns: list[int], doubt: str) -> NoReturn:
    raise SemsimError(
        f"{sheet.file}: cannot tell which columns are the judges', because {doubt}. Name them with --judges, as in "
        f"--judges anna,petr or --judges 'judge*' or --judges 4-16. Candidates: {', '.join(map(sheet.name, columns))}."
    )
