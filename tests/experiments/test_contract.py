"""What every bundled recipe for word vectors must do."""

import numpy as np
import pytest

import semsim
from semsim.recipes.files import bundled_recipes, read_recipe

RECIPES = {name: read_recipe(name) for name in bundled_recipes()}
VECTOR_RECIPES = {
    name: recipe for name, recipe in RECIPES.items() if recipe.get("job") in (None, "embeddings", "combination")
}
MODELS = [name for name, recipe in VECTOR_RECIPES.items() if "grid" not in recipe and "contexts" not in recipe]
MODELS.remove("best")  # its parts fix their own objectives and rates
ONE_OBJECTIVE = {"positional": ["cbow"], "cwindow": ["cbow"], "structured": ["skipgram"]}
LEARNT = 0.9


def topic_accuracy(model, paradigms):
    """How often the nearest other word with the same ending has the same topic. Chance is 7 in 31."""
    topic = np.repeat(np.arange(len(paradigms)), len(paradigms[0]))
    vectors = np.array([[model[word] for word in forms] for stems in paradigms for forms in stems]).swapaxes(0, 1)
    vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
    cosines = vectors @ vectors.swapaxes(1, 2) - 2 * np.eye(len(topic))
    return (topic[cosines.argmax(axis=-1)] == topic).mean()


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize(
    ("recipe", "objective"),
    [(name, objective) for name in MODELS for objective in ONE_OBJECTIVE.get(name, ["skipgram", "cbow"])],
)
def test_learns_topics_and_reloads(recipe, objective, loss, small, inflected_corpus, paradigms, tmp_path):
    settings = {**small, "training.objective": objective, "training.loss": loss, "training.epochs": 3}
    model = semsim.run(recipe, inflected_corpus, tmp_path, settings)
    assert np.isfinite(model.vectors).all()
    assert topic_accuracy(model, paradigms) > LEARNT

    reloaded, unseen = semsim.load(tmp_path), paradigms[0][0][0][:-1] + "ovi"
    assert reloaded.index_to_key == model.index_to_key
    np.testing.assert_array_equal(reloaded.vectors, model.vectors)
    assert (unseen in reloaded) == (unseen in model)
    if unseen in model:
        np.testing.assert_array_equal(reloaded[unseen], model[unseen])


@pytest.mark.parametrize("recipe", MODELS)
def test_untrained_tables_fail(recipe, small, inflected_corpus, paradigms):
    model = semsim.run(recipe, inflected_corpus, overrides={**small, "training.rate": 1e-12})
    assert topic_accuracy(model, paradigms) < LEARNT / 2


def test_best_learns_topics_and_has_vectors_for_unseen_words(small, inflected_corpus, paradigms, tmp_path):
    model = semsim.run("best", inflected_corpus, tmp_path, {**small, "dim": 30})
    assert model.vector_size == 30
    assert topic_accuracy(model, paradigms) > LEARNT
    forms = paradigms[0][0]
    assert semsim.load(tmp_path).most_similar(forms[0][:-1] + "ovi", topn=1)[0][0] in forms


def test_the_stem_models_see_real_suffixes(small, inflected_corpus, paradigms):
    model = semsim.run("stemfix", inflected_corpus, overrides=small)
    pieces = [model.composer.pieces(word) for word in paradigms[0][0]]
    assert len({stem for stem, _ in pieces}) == 1
    assert len({suffix for _, suffix in pieces}) == len(pieces)


def test_every_comparison_of_the_thesis_runs(quick):
    rows = semsim.run("compare-all", overrides={**quick, "training.curve_points": 1})
    assert [row["variant"] for row in rows if row["failures"] or row["analogy"] is None] == []
    epochs = {row["variant"]: row["epochs"] for row in rows if row["group"] == "Models and combinations"}
    assert epochs.pop("word2vec, 1 epoch") == 1
    assert set(epochs.values()) == {2}
    assert set(epochs) >= {name for name in MODELS if "-" in name}
    assert len(epochs) == 25

    included = {variant["recipe"] for variant in RECIPES["compare-all"]["grid"]["variants"]}
    assert included == {name for name in RECIPES if name.startswith("compare-")} - {"compare-all", "compare-methods"}


@pytest.mark.parametrize("name", RECIPES)
def test_starts_with_its_description(name):
    assert bundled_recipes()[name].read_text(encoding="utf-8").startswith("# ")
