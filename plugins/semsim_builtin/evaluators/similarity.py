"""The similarity test: do cosines order word pairs as people do?"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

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

COSINE_DIGITS = 12  # so that pairs of a word with itself tie, whatever the rounding


@attrs.define(slots=False)
class Similarity(WordTest):
    """Pearson and Spearman correlation of cosines with people's scores for word pairs."""

    columns: list[str | int] = option([], "names or numbers of the two word columns, then of the scores", at_least=1)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if 0 < len(self.columns) < 3:
            raise OptionError(f"columns must be two for the words and at least one for a score, got {self.columns}")

    @cached_property
    def pairs(self) -> Pairs:
        return read_pairs(self.open(), self.columns)

    def prepare(self) -> None:
        _ = self.pairs

    def evaluate(self, model: Model) -> dict[str, Any]:
        lexicon = self.look_up(model, self.pairs.words)
        ids = lexicon.encode(self.pairs.words).reshape(-1, 2)
        is_seen = (ids != UNSEEN).all(axis=1)
        vectors = lexicon.vectors.astype(np.float64)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=0.5)
        cosines = np.array([vectors[a] @ vectors[b] for a, b in ids[is_seen]]).round(COSINE_DIGITS)
        columns = {}
        for name, scores in self.pairs.scores.items():
            is_scored = ~np.isnan(scores)
            seen = scores[is_seen & is_scored]
            correlations = _correlations(seen, cosines[is_scored[is_seen]])
            columns[name] = {**correlations, "seen": len(seen), "pairs": int(is_scored.sum())}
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
            for name, scores in result["columns"].items()
        ]
        columns = ["scores", "Pearson", "95% interval", "Spearman", "95% interval", "pairs seen"]
        return [Table(f"Similarity: {file_name(result)}", columns, rows, describe_conditions(result))]


def _correlations(scores: Values, cosines: Values) -> dict[str, Any]:
    values = {"pearson": pearson(scores, cosines), "spearman": spearman(scores, cosines)}
    intervals = {
        name: correlation_interval(value, len(scores), of_ranks=name == "spearman") for name, value in values.items()
    }
    return {**values, "intervals": intervals}
