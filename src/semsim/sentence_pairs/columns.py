"""Works out which columns of a table hold the two sentences and the label."""

from collections.abc import Callable, Sequence

from semsim.sentence_pairs.pairs import label_of
from semsim.sheets import Row, column_key, parse_number

NUMBERED = ("sentence", "sent", "s", "text", "question", "string", "věta", "veta")
SENTENCE_NAMES = [
    ("1string", "2string"),
    *((name + one, name + other) for name in NUMBERED for one, other in ("12", "ab")),
    ("premise", "hypothesis"),
    ("text", "hypothesis"),
    ("first", "second"),
    ("left", "right"),
]
LABEL_NAMES = ("label", "goldlabel", "quality", "isduplicate", "isparaphrase", "paraphrase", "entailment", "parafráze")
CLASS_NAMES = {"paraphrase", "duplicate", "entailment"}
"""Each may be a label, or the name of a column of PLAIN_LABELS."""
PLAIN_LABELS = {"1", "0", "1.0", "0.0", "true", "false", "yes", "no"}
MOST_WORDS_IN_A_NAME = 2


def named_columns(names: Sequence[str], wanted: Sequence[str | int]) -> list[int]:
    """The two sentences and any one label, if `names` is a header that has the `wanted` or else the usual names."""
    keys = list(map(column_key, names))
    if any(isinstance(name, str) for name in wanted):
        if all(isinstance(name, int) or column_key(name) in keys for name in wanted):
            return [name - 1 if isinstance(name, int) else keys.index(column_key(name)) for name in wanted]
        return []
    for sentences in SENTENCE_NAMES:
        if all(name in keys for name in sentences):
            labels = [name for name in LABEL_NAMES if name in keys]
            found = [*sentences, *labels] if len(labels) == 1 else sentences
            return [int(number) - 1 for number in wanted] or list(map(keys.index, found))
    return []


def sentence_columns(rows: Sequence[Row]) -> list[int]:
    """Those with several words in most rows, or failing that, with any text."""
    wordy = _mostly(rows, lambda cell: " " in cell and _is_text(cell))
    return wordy if len(wordy) >= 2 else _mostly(rows, _is_text)


def label_columns(rows: Sequence[Row]) -> list[int]:
    return _mostly(rows, lambda cell: label_of(cell) is not None)


def is_other_header(rows: Sequence[Row]) -> bool:
    """Whether the first row has only short names, one of them above labels or numbers."""
    first, *rest = rows
    return _is_short(first) and any(
        _is_text(first[column])
        or (column_key(first[column]) in CLASS_NAMES and all(row[column].lower() in PLAIN_LABELS for row in rest))
        for column in _figure_columns(rest)
    )


def may_be_header(rows: Sequence[Row]) -> bool:
    """Whether only the first row is as short as names are, and no label or number shows what it is."""
    first, *rest = rows
    is_bare = _is_short(first) and not any(cell.endswith((".", "!", "?")) for cell in first.cells)
    return is_bare and bool(rest) and not any(map(_is_short, rest)) and not _figure_columns(rest)


def _is_short(row: Row) -> bool:
    return all(len(cell.split()) <= MOST_WORDS_IN_A_NAME for cell in row.cells)


def _figure_columns(rows: Sequence[Row]) -> list[int]:
    return _mostly(rows, lambda cell: bool(cell) and not _is_text(cell))


def _is_text(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and label_of(cell) is None and parse_number(cell) is None


def _mostly(rows: Sequence[Row], test: Callable[[str], bool]) -> list[int]:
    width = max((len(row.cells) for row in rows), default=0)
    return [column for column in range(width) if 2 * sum(test(row[column]) for row in rows) > len(rows)]
