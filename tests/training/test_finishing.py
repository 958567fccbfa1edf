"""What goes on beside other work, at the start and the end of training."""

import numpy as np
import pytest

import semsim
from semsim.embeddings import checkpoints
from semsim.registry import installed
from semsim.runner import build_job


def test_a_table_filled_in_blocks_holds_one_random_stream():
    values = np.zeros(2 * checkpoints.VALUES_AT_ONCE + 7, np.float32)
    checkpoints._fill_uniformly(values, [1, 0], 300)
    assert (values == (np.random.default_rng([1, 0]).random(len(values), np.float32) - 0.5) / 300).all()


@pytest.mark.parametrize(
    ("recipe", "objective", "limit"),
    [("word2vec", "cbow", 0.5 / 10), ("word2vec", "skipgram", 0.5 / 100), ("wordgramprojected", "cbow", 0.5 / 100)],
)
def test_only_cbow_on_whole_words_starts_wide(recipe, objective, limit):
    job = build_job(recipe, None, {"model.dim": 100, "training.objective": objective}, installed())
    plan = job.plan([f"slovo{number}" for number in range(50)], installed())
    weights = checkpoints.TrainingState.initial(plan, job.training).weights
    assert abs(weights["input.word"]).max() == pytest.approx(limit, rel=0.01)
    assert not weights["output.word"].any()


def test_a_last_checkpoint_that_cannot_be_written_fails_the_run(topic_corpus, small, tmp_path, monkeypatch):
    def fail(*_):
        raise semsim.SemsimError("no room")

    monkeypatch.setattr(checkpoints.TrainingState, "save", fail)
    with pytest.raises(semsim.SemsimError, match="no room"):
        semsim.run("word2vec", topic_corpus, tmp_path, small)
    assert not (tmp_path / "results.json").exists()


@pytest.mark.parametrize("recipe", ["word2vec", "wordgramprojected"])
def test_the_last_checkpoint_has_the_output_tables_too(recipe, topic_corpus, small, tmp_path):
    semsim.run(recipe, topic_corpus, tmp_path, small)
    assert checkpoints.CHECKPOINT.load(tmp_path / checkpoints.CHECKPOINT_FILE)["weights"]["output.word"].any()
