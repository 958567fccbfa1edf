import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any, Self

import nltk.data
from nltk.corpus.reader.wordnet import NOUN, VERB, WordNetCorpusReader, WordNetError

from semsim.errors import SemsimError

LEXICOGRAPHER_FILES = 100
"""Their numbers have two digits."""


class WordNet(WordNetCorpusReader):  # type: ignore[misc]
    """NLTK's reader, less what needs NLTK's own downloads."""

    @classmethod
    def of(cls, folder: Path) -> Self:
        nltk.data.path.append(str(folder.resolve()))  # NLTK reads only from the folders listed there
        with _reading(folder), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            return cls(str(folder.resolve()), None)

    def open(self, file: str) -> Any:
        if file == "lexnames":  # Debian leaves it out, and the names are not used
            return io.StringIO("".join(f"{number} unnamed 0\n" for number in range(LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "") -> None:
        """Only other languages need a map between versions."""

    def word_similarity(self, first: str, second: str, measure: str) -> float | None:
        """That of the two closest senses, both nouns or both verbs, since nothing else has a hierarchy."""
        similarity = getattr(self, f"{measure}_similarity")
        with _reading(self.root):
            senses = [[self.synsets("_".join(word.split()), part) for word in (first, second)] for part in (NOUN, VERB)]
            return max((similarity(*pair) or 0.0 for both in senses for pair in product(*both)), default=None)


@contextmanager
def _reading(folder: object) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, WordNetError) as error:
        raise SemsimError(f"cannot read the WordNet in {folder}: {error}") from error
