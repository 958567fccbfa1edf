"""How alike two paths are: the geometric mean, over their two slots, of

sim(s, t) = sum of mi(s, w) + mi(t, w) over the fillers w of both / (sum of mi(s, w) + sum of mi(t, w)).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from semsim_builtin.miners.arrays import Numbers, positive_pmi

CELLS_AT_A_TIME = 1 << 22
MOST_SIMILAR = 40
"""Of each path, as in the paper."""


class Similar(NamedTuple):
    first: int
    second: int
    is_crossed: bool
    """The first slot of one is like the second slot of the other."""
    score: float


def similar_paths(counts: sparse.csr_array, paths: Numbers, least: float) -> Iterator[Similar]:
    """Pairs of `paths`, best first. Path p has the rows 2p and 2p + 1 of `counts`.

    A path also counts with its slots swapped, so the first and the second slots have the same totals.
    """
    if len(paths) < 2:
        return
    weights = positive_pmi(counts)[np.column_stack([2 * paths, 2 * paths + 1]).ravel()]
    totals = weights.sum(1) + 1e-30
    own = sparse.hstack([weights, weights.sign()], "csr", np.float32)
    other = sparse.hstack([weights.sign(), weights], "csr", np.float32).T.tocsr()
    found: dict[tuple[int, int, bool], float] = {}
    step = max(CELLS_AT_A_TIME // (4 * len(paths)), 1)
    for start in range(0, len(paths), step):
        rows = slice(2 * start, 2 * (start + step))
        slots = (own[rows] @ other).toarray() / (totals[rows, None] + totals)
        straight, crossed = slots[::2, ::2] * slots[1::2, 1::2], slots[::2, 1::2] * slots[1::2, ::2]
        scores = np.sqrt(np.maximum(straight, crossed))
        np.fill_diagonal(scores[:, start:], 0)
        best = np.argpartition(-scores, min(MOST_SIMILAR, len(paths)) - 1)[:, :MOST_SIMILAR]
        row, rank = np.nonzero(np.take_along_axis(scores, best, 1) >= least)
        column = best[row, rank]
        pairs = np.sort([paths[start + row], paths[column]], 0).tolist()
        keys = zip(*pairs, (crossed[row, column] > straight[row, column]).tolist(), strict=True)
        found.update(zip(keys, scores[row, column].tolist(), strict=True))
    for key in sorted(found, key=lambda key: -found[key]):
        yield Similar(*key, found[key])
