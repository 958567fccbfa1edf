"""Queries give gensim's answers."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from semsim import Model, SemsimError
from semsim.queries.ranking import best_first

RAW = np.linspace(-1, 2, 12, dtype=np.float32)


@pytest.fixture(scope="module")
def peer(random_model):
    return random_model.to_gensim()


def assert_same(ours, theirs):
    if isinstance(theirs, list | tuple):
        assert len(ours) == len(theirs)
        for our, their in zip(ours, theirs, strict=True):
            assert_same(our, their)
    elif isinstance(theirs, str):
        assert ours == theirs
    else:
        assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    ("method", "arguments", "options"),
    [
        ("most_similar", ["kůň"], {}),
        ("most_similar", [7], {"topn": 3}),
        ("most_similar", [["w1", "w2"], ["w3"]], {"topn": 200}),
        ("most_similar", [], {"negative": "w3"}),
        ("most_similar", [[("w1", 0.3), "w2"], [("w3", -2.0), ("w4", 0.5)]], {}),
        ("most_similar", [RAW], {}),
        ("most_similar", [[RAW, "w1", (RAW**2, 0.1)]], {}),
        ("most_similar", [np.stack([RAW, RAW**2])], {}),
        ("most_similar", ["w1"], {"restrict_vocab": 20, "topn": 50}),
        ("most_similar", ["w150"], {"clip_start": 100, "clip_end": 300}),
        ("most_similar", ["w1"], {"topn": None}),
        ("most_similar", ["w1"], {"topn": 0}),
        ("most_similar_cosmul", [["w1", "w2"], ["w3"]], {}),
        ("most_similar_cosmul", ["w1"], {"topn": None}),
        ("similar_by_word", ["w1", 4], {}),
        ("similar_by_key", ["w1"], {"restrict_vocab": 99}),
        ("similar_by_vector", [RAW], {}),
        ("similarity", ["Praha", "praha"], {}),
        ("n_similarity", [["w1", "w2", "unknown"], ["w3", "w4"]], {}),
        ("distance", ["w1", "w2"], {}),
        ("distances", ["w1"], {}),
        ("distances", [RAW, ["w2", "w5"]], {}),
        ("doesnt_match", [["w1", "w2", "w3", "unknown", "w4"]], {}),
        ("rank_by_centrality", [["w1", "w2", "w3"]], {"use_norm": False}),
        ("most_similar_to_given", ["w1", ["w2", "w3", "w4"]], {}),
        ("closer_than", ["w1", "w2"], {}),
        ("rank", ["w1", "w2"], {}),
        ("get_vector", ["w1"], {"norm": True}),
        ("get_index", ["w1"], {}),
        ("get_index", ["unknown", -1], {}),
        ("get_mean_vector", [["w1", "unknown", "w2"], [2, 1, -1]], {}),
        ("get_mean_vector", [["w1", "w2"]], {"pre_normalize": False, "post_normalize": True}),
        ("get_normed_vectors", [], {}),
        ("__getitem__", [["w1", "w2"]], {}),
    ],
)
def test_answers_as_gensim(random_model, peer, method, arguments, options):
    assert_same(getattr(random_model, method)(*arguments, **options), getattr(peer, method)(*arguments, **options))


def test_a_batch_gives_the_single_answers(random_model):
    queries = [f"w{n}" for n in range(300)] + [["w1", ("w2", -1)], RAW]
    assert_same(
        list(random_model.most_similar_batch(queries, 3)), [random_model.most_similar(q, topn=3) for q in queries]
    )


def test_a_batch_holds_few_scores_at_once(random_model, monkeypatch):
    monkeypatch.setattr("semsim.queries.similarities.SCORES_AT_ONCE", 100_000)
    tracemalloc.start()
    answered = sum(1 for _ in random_model.most_similar_batch(range(1000), 1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answered == 1000
    assert peak < 1000 * len(random_model) * 4 / 10


@given(st.integers(0, 99), st.integers(0, 20_000), st.integers(1, 30), st.sampled_from([3, 10**6]))
def test_the_best_few_are_those_of_a_full_sort(seed, size, count, levels):
    scores = np.random.default_rng(seed).integers(levels, size=size).astype(np.float32)
    assert best_first(scores, count).tolist() == np.argsort(-scores, kind="stable")[:count].tolist()


def test_a_zero_vector_is_like_nothing():
    model = Model(["a", "zero", "b"], np.array([[1, 0], [0, 0], [-1, 0]], np.float32))
    assert model.most_similar("a") == [("zero", 0), ("b", -1)]
    assert model.similarity("zero", "a") == 0


def test_lengths_can_be_refreshed():
    model = Model(["a", "b"], np.array([[1, 0], [1, 0]], np.float32))
    model.most_similar("a")
    model.vectors[1] *= 5
    model.fill_norms(force=True)
    assert model.most_similar("a") == [("b", pytest.approx(1))]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda model: model.most_similar(), "at least one word"),
        (lambda model: model.most_similar(np.ones(3)), "12 finite numbers"),
        (lambda model: model.most_similar(RAW * np.nan), "12 finite numbers"),
        (lambda model: model.most_similar(["w1", "unknown"]), "'unknown' has no vector"),
        (lambda model: model.most_similar_cosmul([("w1", 2)]), "no weights"),
        (lambda model: model.doesnt_match(["x", "y"]), "none of these"),
    ],
)
def test_a_bad_query_says_why(random_model, ask, message):
    with pytest.raises(SemsimError, match=message):
        ask(random_model)


def test_words_that_are_left_out_are_named(random_model, caplog):
    random_model.doesnt_match(["w1", "w2", "w3", "unknown"])
    assert "unknown" in caplog.text


def test_a_sentence_is_the_mean_of_its_unit_vectors(ngram_model, topics):
    first, second = topics[0][:2]
    expected = np.mean([ngram_model[word] / np.linalg.norm(ngram_model[word]) for word in (first, second)], axis=0)
    assert_allclose(ngram_model.get_sentence_vector(f"{first.upper()}, xxxx {second}!"), expected, atol=1e-6)
    assert not ngram_model.get_sentence_vector("").any()


def test_classes_are_a_fixed_point_of_word2vecs_step(random_model):
    model = random_model.smaller(500)
    classes = np.array(list(model.word_classes(7, iterations=200).values()))
    centroids = np.array([model.vectors[classes == number].sum(axis=0) for number in range(7)])
    centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
    assert ((model.vectors @ centroids.T).argmax(axis=1) == classes).all()


def test_classes_follow_the_seed_and_none_is_empty(ngram_model):
    classes = ngram_model.word_classes(40, seed=3)
    assert classes == ngram_model.word_classes(40, seed=3) != ngram_model.word_classes(40, seed=4)
    assert set(classes.values()) == set(range(40))
    with pytest.raises(SemsimError, match="between 1 and the 96 words"):
        ngram_model.word_classes(97)
