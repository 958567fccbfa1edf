"""Which words have vectors, and what a saved model keeps."""

import mmap
import pickle
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import semsim
from semsim.frozen import Frozen
from semsim.model import MODEL, MODEL_FILE
from semsim.protocols import Stemmer
from semsim.queries.keys import PackedKeys
from semsim.recipes.building import build
from semsim.registry import installed
from semsim.storage import pack_strings


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.fixture(scope="module")
def models(random_model, ngram_run):
    return [random_model, semsim.load(ngram_run)]


@given(st.text() | st.text("kůňKŮŇ_ \n\u030a\ud800bač", max_size=6) | st.integers(-5, 10_000))
def test_a_word_is_in_a_model_exactly_when_it_has_a_vector(models, word):
    for model in models:
        if word in model:
            assert model[word].shape == (model.vector_size,)
        else:
            with pytest.raises(KeyError):
                model[word]


@given(st.lists(st.text("ab č", max_size=3), unique=True), st.lists(st.text("ab č\n", max_size=3), max_size=30))
def test_scanning_finds_what_the_index_finds(words, asked):
    keys = PackedKeys(pack_strings(words))
    assert [keys.find(word) for word in asked] == [words.index(word) if word in words else None for word in asked]


def test_imported_words_keep_their_case(random_model):
    assert [random_model.get_index(word) for word in ("Praha", "praha", "New York")] == [1, 2, 3]
    with pytest.raises(KeyError, match="Did you mean 'kůň'"):
        random_model["Kůň"]


def test_either_normal_form_finds_a_word_and_the_exact_one_wins():
    model = semsim.Model(["kůň", nfd("žena"), nfd("čaj"), "čaj", "sof\xadt"], np.eye(5, dtype=np.float32))
    assert [model.get_index(word) for word in (nfd("kůň"), "žena", nfd("čaj"), "čaj", "soft")] == [0, 1, 2, 3, 4]


def test_a_trained_model_spells_queries_as_its_corpus(ngram_model, topics):
    word = topics[0][0]
    assert ngram_model.get_index(nfd(word.upper())) == ngram_model.key_to_index[word]
    assert word not in dict(ngram_model.most_similar(word.upper()))


def test_an_unseen_word_is_the_sum_of_its_known_pieces_only(ngram_model, topics):
    word = topics[0][0]
    (table,) = ngram_model.composer.tables
    known = [f"<{word}"[at : at + 4] for at in range(4)]
    assert ngram_model.pieces(word + "xxxx") == known
    assert_allclose(ngram_model[word + "xxxx"][10:], sum(table.vectors[table.rows[piece]] for piece in known), 1e-5)
    assert not ngram_model.has_index_for(word + "xxxx")
    assert "xxxx" not in ngram_model


def test_only_pieces_that_occur_are_stored(ngram_model, ngram_run):
    pieces = {f"<{word}>"[at : at + 4] for word in ngram_model for at in range(len(word) - 1)}
    assert (ngram_run / MODEL_FILE).stat().st_size < (len(ngram_model) * 20 + len(pieces) * 10) * 4 + 8000


def test_a_model_opens_memory_mapped(ngram_model):
    owner = ngram_model.vectors
    while isinstance(owner, np.ndarray):
        owner = owner.base
    assert isinstance(owner, mmap.mmap)


@pytest.mark.parametrize("missing", ["tokenizer", "decomposer", "composer"])
def test_known_words_need_no_plugin(ngram_run, ngram_model, topics, tmp_path, missing):
    state, word = MODEL.load(ngram_run / MODEL_FILE), topics[0][0]
    part, key = {
        "tokenizer": (state["tokenizer"], "recipe"),
        "decomposer": (state["composer"]["state"]["tables"][0]["decomposer"], "recipe"),
        "composer": (state["composer"], "name"),
    }[missing]
    part[key] = "gone"
    MODEL.save(tmp_path / "first", state)
    semsim.load(tmp_path / "first").save(tmp_path / "again")
    model = semsim.load(tmp_path / "again")
    assert model.most_similar(word) == ngram_model.most_similar(word)
    model.export(tmp_path / "known.txt")
    assert word + "x" not in model
    with pytest.raises(KeyError, match=r"plugin that is not installed.*gone"):
        model[word + "x"]


def test_the_stemmer_is_stored(tmp_path):
    stemmer = Frozen.of(build(Stemmer, "snowball", installed(), language="en"), installed())
    semsim.Model(["a"], np.ones((1, 2), np.float32), stemmer=stemmer).save(tmp_path / "model")
    assert semsim.load(tmp_path / "model").stemmer.component.stem(["walking"]) == ["walk"]


@pytest.mark.parametrize(("precision", "error", "share"), [("float16", 2**-11, 0.51), ("int8", 1 / 253, 0.26)])
def test_lower_precision_is_smaller_and_near_at_any_scale(tmp_path, precision, error, share):
    vectors = (np.random.default_rng(0).normal(size=(5000, 300)) * np.logspace(-9, 9, 5000)[:, None]).astype("f4")
    vectors[1] = 0
    semsim.Model([str(row) for row in range(5000)], vectors).save(tmp_path / "model", precision=precision)
    model = semsim.load(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < share * vectors.nbytes
    from_codes = model["7"], model.most_similar("7", clip_start=5, topn=None)
    assert (abs(model.vectors - vectors) <= error * abs(vectors).max(axis=1, keepdims=True)).all()
    assert_array_equal(from_codes[0], model.vectors[7])
    assert_allclose(from_codes[1], model.most_similar("7", clip_start=5, topn=None), atol=1e-6)


def test_a_smaller_model_builds_the_dropped_words_from_pieces(ngram_model, tmp_path):
    dropped = ngram_model.index_to_key[-1]
    ngram_model.smaller(10).export(tmp_path / "small.safetensors", precision="int8")
    small = semsim.load(tmp_path / "small.safetensors")
    assert small.index_to_key == ngram_model.index_to_key[:10]
    assert small.similarity(dropped, ngram_model.composer.vector(dropped)) > 0.999
    assert dropped not in small.smaller(pieces=False)


def test_a_model_whose_parts_disagree_is_refused(ngram_run, tmp_path):
    state = MODEL.load(ngram_run / MODEL_FILE)
    MODEL.save(tmp_path / "model", state | {"vectors": state["vectors"][:5]})
    with pytest.raises(semsim.SemsimError, match="damaged"):
        semsim.load(tmp_path / "model")


def test_changing_a_words_vector_leaves_the_model(ngram_model, topics):
    word, before = topics[0][0], ngram_model.vectors.copy()
    total = ngram_model.wv[word]
    total += 1
    assert_array_equal(ngram_model.vectors, before)


def test_a_model_can_be_sent_to_another_process(train, ngram_model, topics):
    unseen = topics[0][0].upper() + "x"
    for model in train(), ngram_model:
        vector = model[unseen]
        assert_array_equal(pickle.loads(pickle.dumps(model))[unseen], vector)


def test_a_model_of_a_stemmer_alone_is_not_taken_for_vectors(cli, topic_corpus, tmp_path):
    semsim.run("stemming", topic_corpus, run := tmp_path / "run", {"stemmer": "snowball"})
    for command, *rest in ("export", tmp_path / "out.txt"), ("neighbors", "a"), ("eval", "--analogy=demo-cs-analogy"):
        assert "only a stemmer" in cli(command, run, *rest, status=2).stderr
    assert not (tmp_path / "out.txt").exists()


def test_a_tilde_may_start_a_name(random_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random_model.save("~$model")
    assert len(semsim.load("~$model")) == len(random_model)


def test_a_run_without_a_folder_still_tells_its_losses(train):
    first, second = (epoch["loss"] for epoch in train().results["training"]["epochs"])
    assert first > second > 0
