"""What goes on beside other work, at the start and the end of training."""

import numpy as np
import pytest

import semsim
from semsim.embeddings import checkpoints


def test_a_table_filled_in_blocks_holds_one_random_stream():
    values = np.zeros(2 * checkpoints.VALUES_AT_ONCE + 7, np.float32)
    checkpoints._fill_uniformly(values, [1, 0], 300)
    assert (values == (np.random.default_rng([1, 0]).random(len(values), np.float32) - 0.5) / 300).all()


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
