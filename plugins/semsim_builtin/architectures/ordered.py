"""Architectures that know where in the window a word stands."""

from collections.abc import Sequence
from copy import copy
from typing import ClassVar, Literal, Self

import attrs
import numpy as np

from semsim.embeddings.examples import Order, Windows, place_offsets
from semsim.embeddings.pieces import Pieces
from semsim.embeddings.plan import Phase, Plan, Step, Table
from semsim.embeddings.settings import Training
from semsim.options import option
from semsim.protocols import Architecture
from semsim_builtin.architectures.joint import Basic, Projected


@attrs.define
class _Ordered(Architecture):
    order: ClassVar[Order]

    parts: Literal["projected", "basic"] = option("projected", "the architecture that makes a word of several inputs")
    window: int = attrs.field(default=1, init=False)

    def for_training(self, training: Training) -> Self:
        fitted = copy(self)
        fitted.window = training.window
        return fitted

    def plan(self, inputs: Sequence[Pieces], words: Pieces, dim: int) -> Plan:
        plain = (Projected() if self.parts == "projected" else Basic()).plan(inputs, words, dim)
        step = self.ordered(attrs.evolve(plain.steps[0], examples=Windows(self.order)), words, dim)
        return attrs.evolve(plain, phases=[Phase([step])])

    def ordered(self, step: Step, words: Pieces, dim: int) -> Step:
        return attrs.evolve(step, outputs=[Table(words, 2 * self.window * dim, is_output=True)])


class Positional(_Ordered):
    """CBOW that learns a weight for each column at each place in the window (Mikolov et al. 2018)."""

    order = "weighted"

    def ordered(self, step: Step, words: Pieces, dim: int) -> Step:
        names = [f"{offset:+}" for offset in place_offsets(self.window)]
        places = Pieces("place", names, np.zeros(len(words) + 1, np.int64), np.zeros(0, np.int32))
        return attrs.evolve(step, place_weights=Table(places, dim, start=1.0))


class Structured(_Ordered):
    """Skip-gram with an output table for each place in the window (Ling et al. 2015)."""

    order = "predicted"


class CWindow(_Ordered):
    """CBOW that joins the window's vectors in their order, where it would average them (Ling et al. 2015)."""

    order = "joined"
