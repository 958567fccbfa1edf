"""What every kind of contexts must do in a whole run."""

import pickle

import numpy as np
import pytest

import semsim
from semsim import SemsimError
from semsim.embeddings.checkpoints import TrainingState
from semsim.embeddings.examples import Pairs

RECIPES = ["dependency", "bilingual", "fema", "rcm", "rcm-joint"]
QUICK = {"model.dim": 12, "training.threads": 1, "training.epochs": 2, "training.sample": 0, "evaluate": []}


@pytest.fixture
def settings(saved):
    """For each recipe, what makes it run on the demo's short sentences."""
    related = {"corpus": "demo-parallel-cs", "contexts.rcm.path": saved("r.txt", "kuchař číšník\nřidič pilot")}
    own = {"fema": {"corpus": "demo-parallel-cs"}, "rcm": related, "rcm-joint": related}
    return {recipe: QUICK | own.get(recipe, {}) for recipe in RECIPES}


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize("recipe", RECIPES)
def test_learns_and_reloads(recipe, loss, settings, tmp_path):
    model = semsim.run(recipe, out=tmp_path / "run", overrides={**settings[recipe], "training.loss": loss})
    np.testing.assert_array_equal(semsim.load(tmp_path / "run").vectors, model.vectors)
    for word, alike, other in ("polévku", "omáčku", "motor"), ("čte", "opisuje", "myje"), ("strom", "růži", "kolo"):
        assert model.similarity(word, alike) > model.similarity(word, other) + 0.05


@pytest.mark.parametrize("recipe", ["dependency", "bilingual", "rcm-joint"])
def test_subword_inputs(recipe, settings):
    shape = {"model.architecture": "projected", "model.inputs": ["word", "ngram"]}
    model = semsim.run(recipe, overrides=settings[recipe] | shape)
    assert model.similarity("polévka", "polévku") > model.similarity("polévka", "motor")


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_plan_draws_the_same_in_another_process(recipe, settings, arranged):
    run = arranged(recipe, None, settings[recipe] | {"training.sample": 1e-3})
    copies = [step for step in pickle.loads(pickle.dumps(run.plan)).steps if isinstance(step.examples, Pairs)]
    for step, copy in zip(run.steps, copies, strict=True):
        assert list(run.drawn(step, run.schedule[3])) == list(run.drawn(copy, run.schedule[3])) != []


@pytest.mark.parametrize("recipe", ["dependency", "bilingual", "fema"])
def test_frequent_words_are_thinned(recipe, settings, arranged):
    runs = [arranged(recipe, None, settings[recipe] | {"training.sample": sample}) for sample in (0, 1e-3)]
    every, thinned = (len(run.steps[0].examples.draw(run.schedule[0]).outputs) for run in runs)
    assert 0 < thinned < every / 2


def test_a_run_is_not_resumed_after_its_relations_change(settings, saved, tmp_path, monkeypatch):
    save = TrainingState.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    overrides = {**settings["rcm"], "training.checkpoint_minutes": 1e-9}
    monkeypatch.setattr(TrainingState, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        semsim.run("rcm", out=tmp_path / "run", overrides=overrides)
    saved("r.txt", "kuchař pilot\nřidič číšník")
    with pytest.raises(SemsimError, match="cannot resume"):
        semsim.run("rcm", out=tmp_path / "run", overrides=overrides, resume=True)


@pytest.mark.parametrize(
    ("recipe", "setting", "message"),
    [
        ("dependency", "training.objective=cbow", "must be skipgram"),
        ("dependency", "model={architecture: complete, inputs: [word, ngram]}", "predicts words, and not pieces"),
        ("dependency", "model.outputs=0.5", "model.outputs must be 0"),
        ("bilingual", "stages=[phrases]", "take no `stages`"),
        ("bilingual", f"corpus={__file__}", "translation is still the demo's"),
        ("rcm", f"corpus={__file__}", "path is still the demo's"),
        ("rcm", "contexts.rcm.phases=[text]", "needs `joint` or `relations`"),
        ("fema", "model.architecture=basic", "separated"),
        ("fema", "training.window=10", "5 at most"),
    ],
)
def test_check_refuses(recipe, setting, message, cli):
    assert message in cli("check", recipe, "--set", setting, status=2).stderr
