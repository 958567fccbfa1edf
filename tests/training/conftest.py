import numpy as np
import pytest

from semsim.context import Context
from semsim.embeddings.checkpoints import TrainingState
from semsim.embeddings.schedule import Schedule
from semsim.embeddings.vocabulary import count_vocabulary
from semsim.registry import installed
from semsim.runner import build_job


class Bench:
    """A recipe taken up to the point of training, with every table random."""

    def __init__(self, recipe, corpus, overrides, spread=0.3):
        job = build_job(recipe, str(corpus), {"training.threads": 1, **overrides}, installed())
        self.training = job.training
        self.corpus = job.prepare_corpus(Context())
        self.vocabulary = count_vocabulary(self.corpus, job.training.min_count)
        self.plan = job.plan(self.vocabulary.words, installed())
        self.weights = TrainingState.initial(self.plan, job.training).weights
        for number, table in enumerate(self.weights.values()):
            table[:] = np.random.default_rng(number).normal(0, spread / table.shape[1] ** 0.25, table.shape)
        self.schedule = Schedule(len(self.corpus.tokens), 1, job.training)
        self.use(self.plan.steps[0])

    def use(self, step):
        self.step = step
        self.train = self.training.trainer.prepare(step, self.weights, self.corpus, self.vocabulary, self.training)

    def copy_of_weights(self):
        return {name: table.astype(np.float64) for name, table in self.weights.items()}


@pytest.fixture
def bench():
    return Bench


@pytest.fixture(scope="session")
def zipf_corpus(tmp_path_factory):
    """Lines of many lengths, over words of very different frequencies and lengths."""
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdeěš"), rng.integers(1, 14))) for _ in range(80)]
    shares = 1 / np.arange(1, 81)
    lines = (" ".join(rng.choice(words, rng.integers(1, 40), p=shares / shares.sum())) for _ in range(150))
    path = tmp_path_factory.mktemp("zipf") / "zipf.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
