"""The similarity test: do cosines order word pairs as people do?"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import attrs
import numpy as np

from semsim.errors import OptionError
from semsim.model import Model
from semsim.options import option
from semsim.reporting.sections import Section, Table
from semsim.word_pairs import Pairs, read_pairs
from semsim_builtin.evaluators.figures import coverage, decimal, span
from semsim_builtin.evaluators.lookup import UNSEEN, WordTest, describe_conditions, file_name
from semsim_builtin.evaluators.statistics import Values, correlation_interval, pearson, spearman
from semsim_builtin.wordnet import open_wordnet

COSINE_DIGITS = 12  # so that pairs of a word with itself tie, whatever the rounding


@attrs.define(slots=False)
class Similarity(WordTest):
    """Pearson and Spearman correlation of cosines with people's scores for word pairs."""

    columns: list[str | int] = option([], "names or numbers of the two word columns, then of the scores", at_least=1)
    wordnet: Literal["path", "wup"] | None = option(None, "also score this measure on WordNet, as a baseline")
    wordnet_folder: Path | None = option(None, "WordNet's database files; by default Debian's")

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if 0 < len(self.columns) < 3:
            raise OptionError(f"columns must be two for the words and at least one for a score, got {self.columns}")
        if self.wordnet_folder and not self.wordnet:
            raise OptionError("wordnet_folder needs a measure, too: set wordnet to path or wup")

    @cached_property
    def pairs(self) -> Pairs:
        return read_pairs(self.open(), self.columns)

    @cached_property
    def baseline(self) -> Values | None:
        """WordNet's similarity for each pair, or NaN."""
        if not self.wordnet:
            return None
        similarity, words = open_wordnet(self.wordnet_folder).word_similarity, self.pairs.words
        return np.array([similarity(*pair, self.wordnet) for pair in zip(words[::2], words[1::2], strict=True)], float)

    def prepare(self) -> None:
        _ = self.pairs, self.baseline

    def evaluate(self, model: Model) -> dict[str, Any]:
        lexicon = self.look_up(model, self.pairs.words)
        ids = lexicon.encode(self.pairs.words).reshape(-1, 2)
        is_seen = (ids != UNSEEN).all(axis=1)
        vectors = lexicon.vectors.astype(np.float64)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=0.5)
        cosines = np.full(len(ids), np.nan)
        cosines[is_seen] = np.array([vectors[a] @ vectors[b] for a, b in ids[is_seen]]).round(COSINE_DIGITS)
        columns = {name: _agreement(scores, cosines) for name, scores in self.pairs.scores.items()}
        if self.baseline is not None:
            for name, scores in self.pairs.scores.items():
                shared = np.where(np.isnan(cosines + self.baseline), np.nan, scores)
                columns[name]["wordnet"] = {
                    "measure": self.wordnet,
                    **_agreement(scores, self.baseline),
                    "shared": {"model": _agreement(shared, cosines), "wordnet": _agreement(shared, self.baseline)},
                }
        return {
            "file": self.path.name,
            **next(iter(columns.values())),
            **self.conditions(lexicon),
            "header_lines": self.pairs.header_lines,
            "columns": columns,
        }

    def headline(self, result: Mapping[str, Any]) -> dict[str, float]:
        columns = result["columns"]
        return {
            "Spearman" if len(columns) == 1 else f"Spearman, {name}": scores["spearman"]
            for name, scores in columns.items()
            if scores["spearman"] is not None
        }

    def sections(self, result: Mapping[str, Any]) -> list[Section]:
        rows = [
            [
                name,
                *(decimal(scores["pearson"]), span(scores["intervals"]["pearson"], "{:.2f}".format)),
                *(decimal(scores["spearman"]), span(scores["intervals"]["spearman"], "{:.2f}".format)),
                coverage(scores["seen"], scores["pairs"]),
            ]
            for name, scores in _rows(result["columns"])
        ]
        columns = ["scores", "Pearson", "95% interval", "Spearman", "95% interval", "pairs seen"]
        return [Table(f"Similarity: {file_name(result)}", columns, rows, describe_conditions(result))]


def _rows(columns: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for name, scores in columns.items():
        yield name, scores
        if baseline := scores.get("wordnet"):
            yield f"WordNet {baseline['measure']}", baseline
            if not scores["seen"] == baseline["seen"] == baseline["shared"]["model"]["seen"]:
                yield "model, shared pairs", baseline["shared"]["model"]
                yield "WordNet, shared pairs", baseline["shared"]["wordnet"]


def _agreement(scores: Values, guesses: Values) -> dict[str, Any]:
    """Either is NaN for the pairs that it lacks."""
    pairs, is_seen = int((~np.isnan(scores)).sum()), ~np.isnan(scores + guesses)
    scores, guesses = scores[is_seen], guesses[is_seen]
    values = {"pearson": pearson(scores, guesses), "spearman": spearman(scores, guesses)}
    intervals = {
        name: correlation_interval(value, len(scores), of_ranks=name == "spearman") for name, value in values.items()
    }
    return {**values, "intervals": intervals, "seen": len(scores), "pairs": pairs}
