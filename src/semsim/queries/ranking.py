"""Picks the best few of many scores."""

import numpy as np
from numpy.typing import NDArray

GROUP = 512


def best_first(scores: NDArray[np.float32], count: int) -> NDArray[np.intp]:
    """The places of the `count` highest scores. Of equal ones the earlier, more frequent word wins."""
    # Each group's maximum is a score, so the count-th best of these is a floor that few scores reach.
    groups = len(scores) // GROUP
    maxima = scores[: groups * GROUP].reshape(groups, GROUP).max(axis=1) if groups > count else scores
    floor = np.partition(maxima, -count)[-count] if count < len(maxima) else -np.inf
    places = np.flatnonzero(scores >= floor)
    return places[np.argsort(-scores[places], kind="stable")[:count]]
