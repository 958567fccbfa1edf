"""Cross-validation: it chooses the penalty, and shows what each feature adds."""

import random
import zlib
from collections.abc import Iterator, Sequence
from typing import Self

import attrs
import numpy as np

from semsim.errors import SemsimError
from semsim.sentence_pairs.batch import words_of
from semsim.sentence_pairs.logistic import Logistic, log_loss
from semsim.sentence_pairs.measuring import Column, Measured
from semsim.sentence_pairs.pairs import Pair
from semsim.sentence_pairs.scores import Baselines, labels_of
from semsim.sentence_pairs.units import Flags, Floats, Ids

FOLDS = 5
PAIRS_FOR_A_DECOY = 20


def key_of(pair: Pair) -> str:
    """The same for a repeated pair, in either order."""
    return "\n".join(sorted(" ".join(words_of(text)).lower() for text in (pair.first, pair.second)))


def folds_of(pairs: Sequence[Pair]) -> Ids:
    """Each fold gets its share of each label. A repeated pair stays in one, and the file's order plays no part."""
    keys, labels = np.array([zlib.crc32(key_of(pair).encode()) for pair in pairs]), labels_of(pairs)
    folds = np.empty(len(pairs), np.int64)
    for label, name in ((True, "positive"), (False, "negative")):
        distinct, ranks = np.unique(keys[labels == label], return_inverse=True)
        if len(distinct) < FOLDS:
            raise SemsimError(f"training needs at least {FOLDS} different {name} pairs, and there are {len(distinct)}")
        folds[labels == label] = ranks % FOLDS
    return folds


def decoys_of(pairs: Sequence[Pair]) -> list[Pair]:
    """The starts of unrelated sentences, as further negative pairs.

    Public sets have only long and similar sentences, so "Cat" and "Dog" would pass: they differ in just one word.
    """
    rng, ordered = random.Random(0), sorted(pairs)
    decoys = []
    for _ in range(1 + len(pairs) // PAIRS_FOR_A_DECOY):
        one, other = rng.sample(ordered, 2)
        first, second = one.first.split(), other.second.split()
        size = rng.randint(1, len(first))
        decoys.append(Pair(" ".join(first[:size]), " ".join(second[:size]), False))
    return decoys


@attrs.frozen(eq=False)
class Trial:
    """A model of some of the columns, with the penalty that gave the lowest loss on held-out pairs."""

    used: Flags
    penalty: float
    model: Logistic
    held_out: Floats
    """Each training pair's log odds, by the model of the other folds."""

    @classmethod
    def of(cls, training: Measured, used: Flags, folds: Ids, penalties: Sequence[float]) -> Self:
        """`folds` are those of the first pairs. The rest are decoys, which are never held out or scored."""
        rows, labels, falling = training.rows[:, used], labels_of(training.pairs), sorted(penalties, reverse=True)
        log_odds = np.empty((len(falling), len(folds)))
        for held in (folds == fold for fold in range(FOLDS)):
            is_fitted = np.pad(~held, (0, len(rows) - len(folds)), constant_values=True)
            models = Logistic.path(rows[is_fitted], labels[is_fitted], falling)
            log_odds[:, held] = [model.log_odds(rows[~is_fitted]) for model in models]
        best = int(np.argmin([log_loss(each, labels[: len(folds)]) for each in log_odds]))
        return cls(used, falling[best], Logistic.fit(rows, labels, falling[best]), log_odds[best])

    def log_odds(self, measured: Measured) -> Floats:
        return self.model.log_odds(measured.rows[:, self.used])


def subsets(columns: Sequence[Column]) -> Iterator[tuple[str, Flags]]:
    """The columns of each feature alone, and of all but each."""
    groups = np.array([group for group, _ in columns])
    names = list(dict.fromkeys(groups.tolist()))
    if len(names) > 1:
        yield from ((f"only {name}", groups == name) for name in names)
    if len(names) > 2:
        yield from ((f"without {name}", groups != name) for name in names)


def held_out_baselines(overlaps: Floats, labels: Flags, folds: Ids) -> dict[str, Floats]:
    margins: dict[str, Floats] = {}
    for held in (folds == fold for fold in range(FOLDS)):
        baselines = Baselines.fit(overlaps[~held], labels[~held])
        for name, values in baselines.margins(overlaps[held]).items():
            margins.setdefault(name, np.empty(len(labels)))[held] = values
    return margins
