import json

import attrs
import pytest

import semsim
from semsim import Component, hookimpl
from semsim.corpus.input import TextInput
from semsim.job import Job, Outcome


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


def test_text_in_place_of_the_recipe():
    with pytest.raises(semsim.SemsimError, match=r"got a list.*corpus=texts"):
        semsim.run([["a", "word"]] * 1000)


def test_token_lists_suit_a_job_without_a_tokenizer():
    @attrs.define(kw_only=True, slots=False)
    class Echo(TextInput, Job):
        def run(self, context):
            return Outcome("".join(self.corpus.item_lines()), {})

        def reopen(self, folder, registry):
            return None

    class Plugin:
        @hookimpl
        def semsim_jobs(self):
            return [Component("echo", Echo)]

    assert semsim.run({"job": "echo"}, [["Acme", "bought", "Zed"]], plugins=[Plugin()]) == "Acme bought Zed\n"
