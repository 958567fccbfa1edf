import json

import pytest

import semsim


def test_a_model_comes_with_its_runs_results(quick, tmp_path):
    unsaved = semsim.run("word2vec", overrides=quick).results
    saved = semsim.run("word2vec", out=tmp_path, overrides=quick).results
    reopened = semsim.run("word2vec", out=tmp_path, overrides=quick, resume=True).results
    stored = json.loads((tmp_path / "results.json").read_text())
    assert unsaved["headline"] == saved["headline"] == reopened["headline"] == stored["headline"] != {}


@pytest.mark.parametrize(("as_text", "new_word"), [(" ".join, "nové"), (list, "Nové")])
def test_token_lists_train_a_run_further_with_its_own_tokenizer(as_text, new_word, small, tmp_path):
    semsim.run("word2vec", iter([as_text(["staré", "slovo"])] * 50), tmp_path, small)
    model = semsim.run("word2vec", [["Nové", "slovo"]] * 50, overrides={**small, "training.start_from": tmp_path})
    assert set(model.index_to_key) == {"staré", "slovo", new_word}
