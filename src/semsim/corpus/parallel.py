"""Tells whether a text and its translation keep in step, by the lengths of their lines."""

import numpy as np
from numpy.typing import ArrayLike

from semsim.errors import SemsimError

STRETCH_LINES = 200
LONGEST_COUNTED = 100
"""Or one huge line would decide."""
LEAST_SPREAD = 3
LEAST_CORRELATION = 0.5
MOST_ASTRAY = 0.2
"""The share of stretches that may be out of step, as some are in any large collection."""


def check_in_step(own: ArrayLike, other: ArrayLike, name: str) -> None:
    """Takes the tokens on each line of both. A line with nothing opposite, or lines of like length, tell nothing."""
    lengths = np.stack([own, other]).clip(max=LONGEST_COUNTED)
    lines = np.flatnonzero(lengths.all(axis=0))
    if len(lines) < STRETCH_LINES:
        return
    stretches = np.array_split(lines, len(lines) // STRETCH_LINES)
    telling = [some for some in stretches if lengths[:, some].std(axis=1).min() > LEAST_SPREAD]
    astray = [some for some in telling if np.corrcoef(lengths[:, some])[0, 1] < LEAST_CORRELATION]
    if len(astray) > MOST_ASTRAY * len(stretches):
        raise SemsimError(
            f"the lines of {name} are out of step with the corpus: their lengths do not go together, first in lines "
            f"{astray[0][0] + 1:,} to {astray[0][-1] + 1:,}. Look for a missing or extra line there, or a little above."
        )
