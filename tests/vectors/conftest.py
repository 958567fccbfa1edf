import numpy as np
import pytest

import semsim


@pytest.fixture(scope="session")
def random_model():
    """Like an imported model: it has no tokenizer."""
    rng = np.random.default_rng(0)
    keys = ["kůň", "Praha", "praha", "New_York", "a\N{NO-BREAK SPACE}b", "2024", *(f"w{n}" for n in range(9000))]
    return semsim.Model(keys, (rng.normal(size=(len(keys), 12)) * rng.uniform(0.1, 3, (len(keys), 1))).astype("f4"))


@pytest.fixture(scope="session")
def train(topic_corpus):
    def run(recipe="wordgramprojected", out=None, **overrides):
        settings = {"model.dim": 20, "training.threads": 1, "training.sample": 0, "training.window": 3}
        settings |= {key.replace("__", "."): value for key, value in overrides.items()}
        return semsim.run(recipe, corpus=topic_corpus, out=out, overrides=settings)

    return run


@pytest.fixture(scope="session")
def ngram_run(train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "ngram"
    train(out=folder)
    return folder


@pytest.fixture
def ngram_model(ngram_run):
    return semsim.load(ngram_run)


@pytest.fixture(params=["plain", "compiled"])
def either_parser(request, monkeypatch):
    """The way that small files are read, and the way that large ones are, across many blocks."""
    if request.param == "compiled":
        monkeypatch.setattr("semsim_builtin.formats.text_rows.WORTH_COMPILING_BYTES", 0)
        monkeypatch.setattr("semsim_builtin.formats.text_rows.BLOCK_BYTES", 3000)
