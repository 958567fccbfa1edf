from __future__ import annotations

from typing import TYPE_CHECKING, Any

import attrs

from semsim.mining.protocols import Miner
from semsim.options import option

if TYPE_CHECKING:
    from semsim.mining.links import Link
    from semsim.mining.material import Material


@attrs.frozen
class Ranked(Miner):
    """Links phrases that can replace each other, judged by shared instances, word vectors and the running text.

    Scores run from 0 to 1. They are roughly the chance of being right in English news, and far above it in Czech.
    """

    joins_adjacent = False

    min_score: float = option(0.25, "links with a lower score are left out", at_least=0, at_most=1)
    training: dict[str, Any] = option({}, "changes to the `training` of its word vectors; `threads: 1` repeats exactly")

    def mine(self, material: Material) -> list[Link]:
        from semsim_builtin.miners.ranked import steps

        words, candidates, measures = steps.measured(material, self.training)
        return steps.linked(words, candidates, measures, self.min_score)
