"""A pair of sentences, and the ways that people spell its label."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, NamedTuple

from semsim.characters import normalize, utf8
from semsim.errors import SemsimError
from semsim.sheets import parse_number

MOST_CHARACTERS = 5000
YES = "true yes y ano pravda entailment paraphrase duplicate"
NO = "false no n ne nepravda not_entailment no_entailment not_paraphrase neutral unknown contradiction"
LABELS = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)


class Pair(NamedTuple):
    first: str
    second: str
    label: bool | None = None
    task: str = ""
    """A part of the test set that is also scored apart, as RTE has them."""


def label_of(value: Any) -> bool | None:
    word = "_".join(normalize(str(value)).lower().split())
    return bool(number) if (number := parse_number(word)) in (0, 1) else LABELS.get(word)


def checked_pair(first: Any, second: Any, label: Any = None, task: str = "", *, labelled: bool) -> Pair:
    """The label is read only if the pair must be `labelled`."""
    for which, text in (("first", first), ("second", second)):
        if not isinstance(text, str) or not text.strip():
            raise SemsimError(f"the {which} sentence is missing" + (f": got {text!r:.40}" if text else ""))
        if len(text) > MOST_CHARACTERS:
            raise SemsimError(f"the {which} sentence has {len(text):,} characters; the most is {MOST_CHARACTERS:,}")
    truth = label_of(label) if labelled else None
    if labelled and truth is None:
        problem = "the pair has no label" if label in (None, "") else f"{label!r:.40} is not a label"
        raise SemsimError(f"{problem}. Use 1 and 0, true and false, or yes and no.")
    return Pair(utf8(first).decode(), utf8(second).decode(), truth, task)  # JSON can hold half a character


def given_pairs(items: Iterable[Any], *, labelled: bool) -> Iterator[Pair]:
    """From tuples given in Python: two sentences, and perhaps a label."""
    for number, item in enumerate(items, 1):
        is_row = isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping | Set)
        cells = tuple(item) if is_row else ()
        try:
            if len(cells) not in (2, 3) and not isinstance(item, Pair):
                raise SemsimError(f"expected (first, second{', label' * labelled}), got {item!r:.60}")
            yield checked_pair(*cells, labelled=labelled)
        except SemsimError as error:
            raise SemsimError(f"pair {number}: {error}") from error
