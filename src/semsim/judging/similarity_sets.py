"""Turns judges' ratings into a test set: disputed pairs are dropped, and the rest get their mean scores."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mode

import attrs
import numpy as np

from semsim.errors import SemsimError
from semsim.judging.agreement import decimal
from semsim.judging.pair_lists import key_pair
from semsim.judging.pair_tasks import CONTEXTS, SCALES, TOP_SCORE
from semsim.judging.ratings import UNNAMED_SCALE, Ratings, Scale
from semsim.judging.statistics import Scores, compare_all, fleiss_kappa, mean_of_defined
from semsim.reporting.sections import Table
from semsim.workbooks import Cell, write_table

TOO_FEW, DISPUTED, KEPT = FATES = "too few judges", "disputed", "kept"


def is_disputed(scores: Scores) -> bool:
    """More than three distinct scores, or both a 0-1 and a 4-5."""
    return len(set(scores.tolist())) > 3 or bool(scores.min() <= 1 and scores.max() >= 4)


@attrs.frozen
class SimilaritySet:
    ratings: Ratings
    scales: dict[str, Scale]
    fates: dict[str, str]

    @classmethod
    def from_ratings(cls, ratings: Ratings, min_judges: int) -> "SimilaritySet":
        """Only similarity can be disputed: relatedness is left to each judge's opinion."""
        if not ratings.has_pairs:
            raise SemsimError("a set is built from word pairs. In a sheet, --words A,B names their two columns.")
        named = {SCALES[0]: ratings.scales.get(UNNAMED_SCALE), **ratings.scales}
        scales = {name: scale for name in SCALES if (scale := named.get(name))}
        if SCALES[0] not in scales:
            raise SemsimError("no pair has a similarity score")
        if UNNAMED_SCALE in ratings.scales and SCALES[0] in ratings.scales:
            raise SemsimError("some columns name their scale and others do not; head them as in `Anna similarity`")
        for name, scale in scales.items():
            _check_range(name, scale)
        items = list(dict.fromkeys([*ratings.sources, *(item for scale in scales.values() for item in scale.items)]))
        given = [row[~np.isnan(row)] for row in scales[SCALES[0]].scores(items)]
        fates = [TOO_FEW if len(row) < min_judges else DISPUTED if is_disputed(row) else KEPT for row in given]
        if KEPT not in fates:
            raise SemsimError(
                f"no pair is left: {fates.count(DISPUTED):,} are disputed, and {fates.count(TOO_FEW):,} have fewer "
                f"than {min_judges} judges (--min-judges)"
            )
        return cls(ratings, scales, dict(zip(items, fates, strict=True)))

    def items(self, *fates: str) -> list[str]:
        return [item for item, fate in self.fates.items() if fate in fates]

    def write(self, path: Path) -> None:
        """Each context is the one that most judges kept."""
        items, contexts = self.items(KEPT), self.ratings.contexts
        columns: dict[str, list[Cell]] = {
            name: [None if np.isnan(mean := mean_of_defined(row)) else round(mean, 3) for row in scale.scores(items)]
            for name, scale in self.scales.items()
        }
        texts: dict[str, list[Cell]] = {"source": [self.ratings.sources.get(item) for item in items]}
        for name in CONTEXTS:
            texts[name] = [mode(contexts.get(item, {}).get(name, [""])) for item in items]
        columns |= {name: cells for name, cells in texts.items() if any(cells)}
        rows = ([*key_pair(item), *cells] for item, *cells in zip(items, *columns.values(), strict=True))
        write_table(path, [["word1", "word2", *columns], *rows])

    def write_dropped(self, path: Path) -> None:
        similarity = self.scales[SCALES[0]].first
        rows = (
            [*key_pair(item), self.fates[item], *(scores.get(item) for scores in similarity.values())]
            for item in self.items(TOO_FEW, DISPUTED)
        )
        write_table(path, [["word1", "word2", "reason", *similarity], *rows])

    def tables(self) -> Iterator[Table]:
        by_source: dict[str, Counter[str]] = {}
        for item, fate in self.fates.items():
            if source := self.ratings.sources.get(item):
                by_source.setdefault(source, Counter())[fate] += 1
        counts = [*sorted(by_source.items()), ("all", Counter(self.fates.values()))]
        rows = [[source, f"{count.total():,}", *(f"{count[fate]:,}" for fate in FATES)] for source, count in counts]
        yield Table("Pairs", ["source", "pairs", *FATES], rows)
        rows = []
        for name, scale in self.scales.items():
            stages = [scale.scores(self.items(DISPUTED, KEPT)), scale.scores(self.items(KEPT))]
            pearson = [mean_of_defined(pair.pearson for pair in compare_all(scores).values()) for scores in stages]
            rows.append([name, *map(decimal, [*pearson, *map(fleiss_kappa, stages)])])
        columns = ["scale", "Pearson before", "after", "Fleiss before", "after"]
        yield Table("Agreement before and after dropping disputed pairs", columns, rows)


def _check_range(name: str, scale: Scale) -> None:
    for judge, scores in scale.first.items():
        for item, score in scores.items():
            if not 0 <= score <= TOP_SCORE:
                pair = " – ".join(key_pair(item))
                raise SemsimError(f"{judge} gives {pair} a {name} of {score:g}; a set is built from scores of 0 to 5")
