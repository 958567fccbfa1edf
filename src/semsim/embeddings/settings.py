"""The `model` and `training` sections of a recipe."""

import os
from typing import Literal

import attrs

from semsim.errors import OptionError
from semsim.options import choice, option, walk
from semsim.protocols import Architecture, Decomposer, Stemmer, Trainer
from semsim.sources import Source

DEFAULT_RATES = {"skipgram": 0.025, "cbow": 0.05}
DEFAULT_HOLDS = {"skipgram": 0.0, "cbow": 0.6}
"""CBOW is slow to leave its start: by then a falling rate would have left little of a short run."""


@attrs.frozen(kw_only=True)
class ModelShape:
    architecture: Architecture = choice("single", "how the inputs work together")
    inputs: list[Decomposer] = choice(["word"], "what stands for a word: itself, its n-grams, its stem...")
    dim: int = option(300, "the width of the hidden vector", at_least=1, at_most=100_000)
    outputs: float = option(
        0.0, "add the words' output vectors to the final ones, at this share of their size", at_least=0, at_most=100
    )

    def __attrs_post_init__(self) -> None:
        wanted = self.architecture.input_count
        if not self.inputs or wanted not in (None, len(self.inputs)):
            raise OptionError(f"this architecture takes {wanted or 'one or more'} of `inputs`, not {len(self.inputs)}")

    @property
    def stemmer(self) -> Stemmer | None:
        """The first that the inputs use."""
        return next((part for part in walk(self.inputs) if isinstance(part, Stemmer)), None)


@attrs.frozen(kw_only=True)
class Training:
    objective: Literal["skipgram", "cbow"] = option("skipgram", "what predicts what")
    loss: Literal["negative", "hierarchical"] = option("negative", "negative sampling or hierarchical softmax")
    window: int = option(10, "the largest distance to a context word", at_least=1, at_most=10_000)
    negative: int = option(10, "negatives for each prediction", at_least=0, at_most=10_000)
    sample: float = option(
        1e-3, "words with a larger share of the text are thinned; 0 keeps all", at_least=0, at_most=1
    )
    rate: float | Literal["auto"] = option("auto", "the first rate; auto is 0.025, or 0.05 for CBOW", above=0)
    hold: float | Literal["auto"] = option(
        "auto",
        "the share of the first epoch before the rate starts to fall; auto is 0, or 0.6 for CBOW",
        at_least=0,
        at_most=0.99,
    )
    min_count: int = option(5, "rarer words are left out", at_least=1)
    max_vocabulary: int | None = option(None, "keep only this many of the most frequent words", at_least=2)
    vocabulary: Source | None = choice(None, "use the words of this vocabulary.tsv, whatever their counts")
    start_from: Source | None = choice(None, "a run to train further, or vectors to start from")
    epochs: int = option(2, "passes over the corpus, in each phase", at_least=1, at_most=1_000_000)
    threads: int | Literal["auto"] = option("auto", "auto is every available core", at_least=1, at_most=1024)
    seed: int = option(1, "with one thread, the same seed gives the same bytes", at_least=0)
    trainer: Trainer = choice("sgd", "what executes the plan")
    device: Literal["cpu"] = option("cpu", "where to train")
    checkpoint_minutes: float = option(10.0, "the time between checkpoints", above=0)
    curve_points: int = option(0, "evaluate this many times during training", at_least=0, at_most=1000)

    def __attrs_post_init__(self) -> None:
        if self.loss == "negative" and self.negative == 0:
            raise OptionError("`negative` must be at least 1, unless `loss` is hierarchical")

    @property
    def first_rate(self) -> float:
        return DEFAULT_RATES[self.objective] if self.rate == "auto" else self.rate

    @property
    def held_epochs(self) -> float:
        return DEFAULT_HOLDS[self.objective] if self.hold == "auto" else self.hold

    @property
    def thread_count(self) -> int:
        return available_cores() if self.threads == "auto" else self.threads


def available_cores() -> int:
    if share := os.environ.get("SEMSIM_CORES"):  # set by a cluster's worker, which may not have the machine to itself
        return int(share)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
