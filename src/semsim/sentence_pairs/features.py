"""The base class of feature plugins, and the table that their values make."""

from abc import abstractmethod
from collections.abc import Mapping

import numpy as np

from semsim.context import Context
from semsim.errors import SemsimError
from semsim.options import Pluggable
from semsim.sentence_pairs.batch import Batch, Lexicon
from semsim.sentence_pairs.units import Floats
from semsim.storage import State


class Feature(Pluggable):
    """A group of measures of two sentences."""

    kind = "feature"

    def check(self) -> None:
        """Raise `SemsimError` for anything wrong that shows without doing the work."""

    def gather(self, lexicon: Lexicon, context: Context) -> State:
        """Before training, read what it needs, such as vectors. The state is saved with the classifier."""
        return {}

    def set_state(self, state: State) -> None:
        """Take what `gather` gave, now or in the run that made the classifier."""

    @abstractmethod
    def measure(self, batch: Batch) -> Mapping[str, Floats]:
        """Each measure by name: a value for each pair, or a row of two, one for each sentence."""


def columns_of(feature: Feature, batch: Batch, *, symmetric: bool) -> dict[str, Floats]:
    """A symmetric classifier sees the lower and the higher of two sentences' values, so order cannot matter.

    Any other sees the second sentence's alone: the first may say much more, and still entail it.
    """
    columns = {}
    for name, measured in feature.measure(batch).items():
        values, count = np.asarray(measured, np.float64), len(batch.pairs)
        if values.shape not in ((count,), (count, 2)) or not np.isfinite(values).all():
            raise SemsimError(f"{type(feature).__name__} must give one or two finite numbers a pair for {name!r}")
        if values.ndim == 1:
            columns[name] = values
        elif symmetric:
            columns |= {f"{name}, lower": np.minimum(*values.T), f"{name}, higher": np.maximum(*values.T)}
        else:
            columns[name] = values[:, 1]
    return columns
