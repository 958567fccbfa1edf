"""What all tests of vectors share: their options, and how their words are found in a model."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.characters import normalize
from semsim.model import Model
from semsim.options import REQUIRED, option
from semsim.protocols import Evaluator
from semsim.queries.lookup import unit
from semsim.sources import Source
from semsim.textfiles import TextFile, check_encoding
from semsim.workbooks import table_file

UNSEEN = -1


@attrs.frozen(eq=False)
class Lexicon:
    """The words of a test set that a model has. Spellings that the model does not tell apart are one word."""

    ids: Mapping[str, int]
    """By the test set's spelling."""
    vectors: NDArray[np.float32]
    """At unit length. The first rows are the words', by id; the rest are their rarer forms in other letter cases."""
    words: NDArray[np.intp]
    """The id of the word that each of the `vectors` is a form of."""
    is_test_word: NDArray[np.bool_]
    """For each of the model's rows within the vocabulary limit, whether it is among the `vectors`."""

    def encode(self, words: Iterable[str]) -> NDArray[np.intp]:
        return np.array([self.ids.get(word, UNSEEN) for word in words], np.intp)


@attrs.define(slots=False)
class WordTest(Evaluator):
    path: Source = option(REQUIRED, "the test set: a file, or the name of a data set")
    limit: int | None = option(None, "use only this many of the most frequent words", at_least=1)
    unknown: Literal["skip", "pieces"] = option("skip", "skip words outside the vocabulary, or build them from pieces")
    fold_case: bool = option(True, "let a word match the vocabulary in any letter case, as gensim does")
    encoding: str = option("utf-8", "of the test set")

    def __attrs_post_init__(self) -> None:
        check_encoding(self.encoding)

    def open(self) -> TextFile:
        return table_file(self.path.file(), self.encoding)

    def look_up(self, model: Model, words: Iterable[str]) -> Lexicon:
        model.check_has_vectors()
        spellings = {word: model.spelling(word) for word in dict.fromkeys(words)}
        keys = model.index_to_key[: self.limit]
        folded = dict(zip(spellings, self._fold(spellings.values(), model), strict=True))
        forms: dict[str, list[int]] = {key: [] for key in folded.values()}
        for row, key in enumerate(self._fold(keys, model)):
            if key in forms:
                forms[key].append(row)
        found = {key: rows for key, rows in forms.items() if rows}
        built = {}
        if self.unknown == "pieces" and model.composer:
            missing = {key: spellings[word] for word, key in folded.items() if key and key not in found}
            built = {key: vector for key in missing if (vector := model.composer.vector(missing[key])) is not None}
        ids = {key: at for at, key in enumerate([*found, *built])}
        first = [rows[0] for rows in found.values()]
        rarer = {row: ids[key] for key, rows in found.items() for row in rows[1:]}
        model_rows = np.array([*first, *rarer], np.intp)
        stored = model.get_rows(model_rows)
        return Lexicon(
            {word: ids[key] for word, key in folded.items() if key in ids},
            unit(np.vstack([stored[: len(first)], *built.values(), stored[len(first) :]])),
            np.array([*ids.values(), *rarer.values()], np.intp),
            np.isin(np.arange(len(keys)), model_rows),
        )

    def conditions(self, lexicon: Lexicon) -> dict[str, Any]:
        """What a score depends on, apart from the model and the test set."""
        return {"limit": self.limit, "vocabulary": len(lexicon.is_test_word), "unknown": self.unknown}

    def _fold(self, keys: Iterable[str], model: Model) -> Iterable[str]:
        keys = keys if model.tokenizer else map(normalize, keys)  # other tools store words as they met them
        return map(str.upper, keys) if self.fold_case else keys  # upper, not casefold, to agree with gensim


def file_name(result: Mapping[str, Any]) -> str:
    return Path(result["file"]).name


def describe_conditions(result: Mapping[str, Any]) -> str:
    limit = f"{result['limit']:,}" if result["limit"] else "none"
    unknown = "skipped" if result["unknown"] == "skip" else "built from pieces where the model can"
    text = f"Vocabulary limit: {limit} ({result['vocabulary']:,} words used). Unknown words are {unknown}."
    if lines := result.get("header_lines"):
        text += f" Read as a title or header: line {', '.join(map(str, lines))}."
    return text
