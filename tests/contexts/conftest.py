from collections import Counter

import numpy as np
import pytest

from semsim.context import Context
from semsim.embeddings.checkpoints import TrainingState
from semsim.embeddings.examples import Pairs
from semsim.embeddings.schedule import Schedule
from semsim.embeddings.vocabulary import count_vocabulary
from semsim.registry import installed
from semsim.runner import build_job

EVERYTHING = {"training.min_count": 1, "training.sample": 0, "training.epochs": 1, "model.dim": 8}


class Arranged:
    """A recipe taken up to its plan. By default no word is rare and none is thinned."""

    def __init__(self, recipe, corpus, overrides=None):
        job = build_job(recipe, corpus, EVERYTHING | (overrides or {}), installed())
        self.training = training = job.training
        material = job.contexts.read(job, training, Context(), fit=True)
        self.corpus = material.corpus
        self.vocabulary = count_vocabulary(self.corpus, training.min_count, trainable=material.trainable)
        self.plan = material.arrange(job.plan(self.vocabulary.words, installed()), self.vocabulary)
        self.steps = [step for step in self.plan.steps if isinstance(step.examples, Pairs)]
        self.schedule = Schedule(len(self.corpus.tokens), 1, training)

    def pairs(self):
        """How often the schedule draws each (input, output). An item or a bag is its rows' names, joined by +."""
        return Counter(pair for chunk in self.schedule for step in self.steps for pair in self.drawn(step, chunk))

    def drawn(self, step, chunk):
        drawn = step.examples.draw(chunk)
        sizes = np.ones(len(drawn.inputs), int) if drawn.sizes is None else drawn.sizes
        bags = [drawn.inputs[stop - size : stop] for size, stop in zip(sizes, sizes.cumsum(), strict=True)]
        for bag, output in zip(bags, drawn.outputs, strict=True):
            yield spell(step.inputs[0].table.pieces, bag), spell(step.outputs[0].pieces, [output])

    def random_weights(self):
        weights = TrainingState.initial(self.plan, self.training).weights
        for number, table in enumerate(weights.values()):
            table[:] = np.random.default_rng(number).normal(0, 0.3, table.shape)
        return weights


def spell(pieces, items):
    return "+".join(pieces.names[row] for item in items for row in pieces.ids[slice(*pieces.starts[item : item + 2])])


@pytest.fixture
def arranged():
    return Arranged


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return str(tmp_path / name)

    return save
