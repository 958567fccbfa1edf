"""An iterable given in Python as the corpus. It may hold texts, token lists, or the paths of files."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, islice
from typing import Any

from semsim.errors import SemsimError

SAMPLE_ITEMS = 20
# No white space; or a start that only a path has; or an ending such as .txt.
LOOKS_LIKE_PATH = re.compile(r"\S+|([~.]{0,2}/|[A-Za-z]:\\).*|.*[\w*]\.(txt|csv|tsv|jsonl?|conllu|xml|gz|bz2|xz|zst)")


class Items:
    """Looks at the first items without losing them, even if they come from a generator."""

    def __init__(self, iterable: Iterable[Any]) -> None:
        self._iterable = iterable
        rest = iter(iterable)
        self._is_iterator = rest is iterable
        self._sample = list(islice(rest, 1))
        self.are_tokenized = not all(isinstance(item, str | os.PathLike) for item in self._sample)
        if not self.are_tokenized:  # a generator may refill one token list, so those are not held back
            self._sample += islice(rest, SAMPLE_ITEMS - 1)
        self._first_reading: Iterator[Any] | None = chain(self._sample, rest)

    @property
    def are_files(self) -> bool:
        """At least half exist, so that one mistyped path is an error and one text that reads `data` is a text."""
        if any(isinstance(item, os.PathLike) for item in self._sample):
            return True
        return 2 * sum(isinstance(item, str) and os.path.exists(item) for item in self._sample) >= len(self._sample)  # noqa: PTH110

    @property
    def may_be_names(self) -> bool:
        """A list of what could be globs, data sets or mistyped paths."""
        return isinstance(self._iterable, list | tuple) and all(
            isinstance(item, str) and LOOKS_LIKE_PATH.fullmatch(item) for item in self._iterable
        )

    def __iter__(self) -> Iterator[Any]:
        reading, self._first_reading = self._first_reading, None
        if reading is None and self._is_iterator:
            raise SemsimError("this run reads the corpus more than once, so give a list or files, not a generator")
        return reading or iter(self._iterable)

    def lines(self) -> Iterator[str]:
        for number, item in enumerate(self, 1):
            if self.are_tokenized:
                yield _joined(item, number) + "\n"
            elif isinstance(item, str):
                yield item if item.endswith("\n") else item + "\n"
            else:
                raise _unfit(item, number)


def _joined(tokens: Any, number: int) -> str:
    """White space inside a token becomes an underscore."""
    if type(tokens) is not list and isinstance(tokens, str | bytes | Mapping | Set):
        raise _unfit(tokens, number)
    try:
        listed = list(tokens)
        line = " ".join(listed)
    except TypeError as error:
        raise _unfit(tokens, number) from error
    if line.count(" ") < len(listed) and line.isprintable():
        return line
    return " ".join("_".join(token.split()) for token in listed)


def _unfit(item: Any, number: int) -> SemsimError:
    return SemsimError(
        f"item {number} of the corpus is {item!r:.80}. Its items must be all texts, or all lists of strings."
    )
