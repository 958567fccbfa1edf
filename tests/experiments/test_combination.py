import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semsim
from semsim import Model, SemsimError
from semsim.experiments.vectors import combine


def unit(vector):
    return vector / (np.linalg.norm(vector) or 1)


def random_model(words, dim, seed):
    vectors = np.random.default_rng(seed).normal(size=(len(words), dim)).astype(np.float32)
    vectors[-1] = 0
    return Model(words, vectors)


words = st.lists(st.sampled_from("abcdefgh"), min_size=5, unique=True)


@given(words, words, st.floats(0.1, 10), st.floats(0, 10), st.sampled_from(["concat", "sum"]))
def test_matches_numpy(first_words, second_words, first_weight, second_weight, method):
    first, second = random_model(first_words, 4, 0), random_model(second_words, 4 if method == "sum" else 3, 1)
    combined = combine([first, second], method, [first_weight, second_weight])
    assert combined.index_to_key == [word for word in first_words if word in second_words]
    for word in combined.index_to_key:
        parts = first_weight * unit(first[word]), second_weight * unit(second[word])
        np.testing.assert_allclose(combined[word], sum(parts) if method == "sum" else np.hstack(parts), atol=1e-5)


@pytest.mark.parametrize(
    ("others", "options", "message"),
    [
        ([], {}, "at least two"),
        ([("ab", 2)], {"drop_axes": [0, 2]}, "below its width"),
        ([("ab", 2)], {"weights": [1]}, "one for each"),
        ([("ab", 2)], {"weights": [0, 0]}, "not all zero"),
        ([("ab", 2)], {"weights": [1, float("nan")]}, "not negative"),
        ([("ab", 2)], {"method": "concatenate"}, "Did you mean 'concat'"),
        ([("ab", 3)], {"method": "sum"}, "2 and 3 dimensions cannot be summed"),
        ([("xy", 2)], {}, "no word in common"),
    ],
)
def test_mistakes(others, options, message):
    with pytest.raises(SemsimError, match=message):
        combine([random_model(list(keys), dim, 0) for keys, dim in [("ab", 2), *others]], **options)


def test_a_recipe_equals_its_parts_trained_alone(quick, paradigms, tmp_path):
    quick |= {"training.seed": 7}
    combined = semsim.run("ngram-word", out=tmp_path, overrides={**quick, "weights": [2, 1]})
    ngram, word = (semsim.run(name, overrides={**quick, "training.epochs": 1}) for name in ("ngram", "word2vec"))
    np.testing.assert_array_equal(combined.vectors, combine([ngram, word], weights=[2, 1]).vectors)
    assert json.loads((tmp_path / "results.json").read_text())["training"]["counted_epochs"] == 2

    unseen = paradigms[0][0][0] + "x"
    expected = np.hstack([2 * unit(ngram[unseen]), np.zeros(20)])
    np.testing.assert_allclose(semsim.load(tmp_path)[unseen.upper()], expected, atol=1e-6)
    assert "qqqq" not in combined


def test_the_filled_recipe_gives_the_same_vectors(quick, tmp_path):
    parts = [{"recipe": "ngram", "model.inputs.0.ngram.size": 3, "model.dim": 10}, "word2vec"]
    first = semsim.run("ngram-word", out=tmp_path, overrides={**quick, "parts": parts})
    assert first.vector_size == 30
    np.testing.assert_array_equal(semsim.run(tmp_path / "recipe.yaml").vectors, first.vectors)


def test_a_stream_is_read_once(small, inflected_corpus):
    lines = (line.split() for line in inflected_corpus.read_text(encoding="utf-8").splitlines())
    assert len(semsim.run("ngram-word", lines, overrides=small)) == 128


def test_unequal_widths_are_refused_before_training(quick, stages):
    changes = {"method": "sum", "parts": ["word2vec", "separatestemfix"]}
    with pytest.raises(SemsimError, match="20 and 40 dimensions"):
        semsim.run("ngram-word", overrides=quick | changes, plugins=[stages])
    assert stages.started == []


def test_saved_models(cli, quick, questions, paradigms, tmp_path):
    semsim.run("ngram-word", out=tmp_path / "run", overrides=quick)
    parts = [tmp_path / "run/parts/ngram", tmp_path / "run/parts/word2vec"]
    options = ["--method", "sum", "--weight", 1, "--weight", 3, "--analogy", questions, "--out", tmp_path / "sum"]
    assert "Analogies" in cli("combine", *parts, *options).stdout
    summed = semsim.load(tmp_path / "sum")
    np.testing.assert_array_equal(summed.vectors, combine(parts, "sum", [1, 3]).vectors)
    assert not (tmp_path / "sum/parts").exists()
    assert "finished run" in cli("combine", *parts, *options, status=2).stderr

    parts = [{"saved": tmp_path / "sum"}, "ngram"]
    semsim.run({"job": "combination", "parts": parts}, out=tmp_path / "mixed", overrides=quick)
    halves = semsim.load(tmp_path / "mixed")[paradigms[0][0][0] + "x"].reshape(2, 20)
    np.testing.assert_allclose(np.linalg.norm(halves, axis=1), 1, atol=1e-6)


def test_settings_that_reach_no_part_are_refused(tmp_path):
    with pytest.raises(SemsimError, match="unknown key 'training'"):
        semsim.run({"job": "combination", "parts": [{"saved": tmp_path}] * 2, "training": {"epochs": 1}})


@pytest.mark.parametrize("dim", [3, 9, 50])
def test_centring_and_cutting_match_numpy(dim):
    words = [f"w{number}" for number in range(5000)]
    parts = [Model(words, random_model(words, width, width).vectors * np.arange(1, width + 1) + 2) for width in (4, 5)]
    directions = [np.apply_along_axis(unit, 1, part.vectors) for part in parts]
    first, second = (np.apply_along_axis(unit, 1, rows - rows.mean(axis=0)) for rows in directions)
    main = np.linalg.svd(second, full_matrices=False)[2][:1]
    second = np.apply_along_axis(unit, 1, second - second @ main.T @ main)
    left, values, _ = np.linalg.svd(np.hstack([2 * first, second]), full_matrices=False)
    expected = (left * values)[:50, :dim]
    vectors = combine(parts, weights=[2, 1], centre=True, drop_axes=[0, 1], dim=dim).vectors[:50]
    assert vectors.shape == expected.shape
    np.testing.assert_allclose(vectors @ vectors.T, expected @ expected.T, atol=1e-3)


def test_an_unseen_word_is_centred_and_cut_like_a_known_one(small, inflected_corpus, tmp_path):
    parts = [semsim.run("ngram", inflected_corpus, overrides=small | {"training.seed": seed}) for seed in (1, 2)]
    combine(parts, weights=[1, 0.5], centre=True, drop_axes=[2, 0], dim=5).save(tmp_path / "cut.semsim")
    model = semsim.load(tmp_path / "cut.semsim")
    word = model.index_to_key[3]
    np.testing.assert_allclose(model.composer.vector(word), model[word], atol=1e-5)


def test_pieces_that_parts_share_are_listed_once(small, inflected_corpus):
    part = semsim.run("ngram", inflected_corpus, overrides=small)
    word = part.index_to_key[0]
    assert combine([part, part]).pieces(word) == part.pieces(word) != []


def test_fasttext_says_why_it_cannot_hold_a_combination(small, inflected_corpus, tmp_path):
    with pytest.raises(SemsimError, match="which a combination's are not"):
        semsim.run("ngram-word", inflected_corpus, overrides=small).export(tmp_path / "model.bin", "fasttext")


@pytest.mark.parametrize("parts", [{}, {"parts": [{"recipe": "ngram", "model.dim": dim} for dim in (6, 9)]}])
def test_each_part_is_trained_further_from_its_own_checkpoint(quick, parts, tmp_path):
    first = semsim.run("ngram-word", out=tmp_path, overrides=quick | parts | {"keep_checkpoint": True})
    further = {"training.start_from": str(tmp_path), "training.rate": 1e-9}
    np.testing.assert_allclose(
        semsim.run("ngram-word", overrides=quick | parts | further).vectors, first.vectors, atol=1e-4
    )


def test_training_further_without_checkpoints_is_refused_at_once(quick, stages, tmp_path):
    semsim.run("ngram-word", out=tmp_path, overrides=quick)
    with pytest.raises(SemsimError, match=r"no checkpoint of the part ngram.*keep_checkpoint=true"):
        semsim.run("ngram-word", overrides=quick | {"training.start_from": str(tmp_path)}, plugins=[stages])
    assert stages.started == []


def test_a_setting_that_parts_overrule_is_pointed_out(cli, quick_arguments, tmp_path):
    parts = "parts=[word2vec, {recipe: ngram, training: {rate: 0.03}}]"
    settings = ["--set", parts, "--set", "training.rate=0.01", "--out", tmp_path / "run"]
    notices = " ".join(cli("run", "ngram-word", *quick_arguments, *settings).stderr.split())
    assert notices.count("does not reach") == 1 and "set parts.1.training.rate." in notices


def test_a_mistake_names_its_part():
    with pytest.raises(SemsimError, match=r"the part phrasing: model\.outputs needs"):
        semsim.run("best", overrides={"training.loss": "hierarchical"})
