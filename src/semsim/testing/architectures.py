"""The check for architectures: train a small model."""

from collections.abc import Iterable, Sequence
from itertools import chain
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from semsim.loading import load
from semsim.model import Model
from semsim.protocols import Architecture
from semsim.registry import PluginSource
from semsim.runner import run
from semsim.testing.samples import ENDINGS, topic_lines, topics
from semsim.testing.subject import Subject

LEAST_SHARE_RIGHT = 0.9


def check_architecture(
    architecture: Any,
    inputs: Sequence[Any] | None = None,
    *,
    objective: str = "skipgram",
    plugins: Iterable[PluginSource] = (),
) -> None:
    """Its model learns the topics planted in a corpus, has finite vectors, and has the same after a reload.

    `inputs` are decomposers as a recipe lists them: by default, n-grams and then the word.
    """
    plugins = list(plugins)
    subject = Subject(Architecture, architecture, plugins)
    inputs = inputs or [*["ngram"] * ((subject.component.input_count or 2) - 1), "word"]
    recipe = {
        "model": {"architecture": architecture, "inputs": list(inputs), "dim": 24},
        "training": {"objective": objective, "window": 3, "sample": 0, "threads": 1},
    }
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        model = run(recipe, topic_lines(), folder, plugins=plugins)
        subject.require(np.isfinite(model.vectors).all(), "give finite vectors")
        reloaded = load(folder, registry=subject.registry)
        subject.require(np.array_equal(reloaded.vectors, model.vectors), "give the same vectors after a reload")
    share = _share_with_neighbour_in_topic(model)
    subject.require(
        share >= LEAST_SHARE_RIGHT, f"learn from context, but only {share:.0%} of words lie nearest their own topic"
    )


def _share_with_neighbour_in_topic(model: Model) -> float:
    """Words with one root are no neighbours here, since spelling alone would bring them together."""
    groups = topics()
    vectors = np.array([model.get_vector(word, norm=True) for word in chain.from_iterable(groups)])
    places = np.arange(len(vectors))
    topic, root = places // len(groups[0]), places // len(ENDINGS)
    nearest = np.where(root[:, None] == root, -np.inf, vectors @ vectors.T).argmax(axis=1)
    return float(np.mean(topic[nearest] == topic))
