"""fastText's .bin, against gensim and, where it is installed, fastText itself."""

import gzip
import struct

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_model, load_facebook_vectors
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import semsim
from semsim import SemsimError
from semsim_builtin.formats.fasttext import layout
from semsim_builtin.formats.fasttext.buckets import Ngrams, hashes_of

UNSEEN = ["žluťoučký", "чрезвычайнейший", "governmentality", "ab"]


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


@pytest.fixture(scope="module")
def exported(ngram_run, tmp_path_factory):
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    semsim.load(ngram_run).export(path, "fasttext")
    return path


@pytest.fixture(params=["gensim", "fasttext", "semsim"])
def opened_by_peer(request):
    if request.param == "fasttext":
        return pytest.importorskip("fasttext").load_model
    return semsim.load if request.param == "semsim" else lambda path: load_facebook_model(path).wv


def test_the_hash_extends_each_bytes_sign():
    assert hashes_of(["kůň"]).tolist() == [2183213939]


@given(st.lists(st.text(min_size=1, max_size=8), min_size=1, max_size=4), st.integers(1, 4), st.integers(0, 3))
def test_ngrams_hash_as_in_gensim(words, shortest, more):
    expected = [ft_ngram_hashes(word, shortest, shortest + more, 2_000_000) for word in words]
    ngrams = Ngrams([word.encode() for word in words], shortest, shortest + more)
    assert ngrams.counts.tolist() == list(map(len, expected))
    assert (ngrams.hashes() % 2_000_000).tolist() == [bucket for buckets in expected for bucket in buckets]


@pytest.mark.parametrize("name", ["crime-and-punishment.bin", "lee_fasttext_new.bin"])
def test_real_files_give_gensims_vectors(shared_data, tmp_path, name):
    path = shared_data / "en/formats" / name
    peer = load_facebook_vectors(str(path))
    (tmp_path / "packed").write_bytes(gzip.compress(path.read_bytes()))
    semsim.load(path).save(tmp_path / "own")
    semsim.load(path).export(tmp_path / "again", "fasttext")
    for model in map(semsim.load, [path, *tmp_path.iterdir()]):
        assert model.index_to_key == peer.index_to_key
        assert_allclose(model.vectors, peer.vectors, atol=1e-5)
        assert_allclose(model[UNSEEN], peer[UNSEEN], atol=1e-6)


@pytest.mark.parametrize("name", ["lee_fasttext.bin", "non_ascii_fasttext.bin", "cp852_fasttext.bin"])
def test_the_old_layout_is_refused(shared_data, name):
    with pytest.raises(SemsimError, match="predates version 11"):
        semsim.load(shared_data / "en/formats" / name)


def test_an_export_keeps_known_words_and_the_direction_of_unseen_ones(ngram_model, exported, opened_by_peer):
    peer = opened_by_peer(str(exported))
    assert_allclose([peer[word] for word in ngram_model], ngram_model.vectors, atol=1e-5)
    for word in ngram_model:
        unseen = word[:-1] + "ův"
        assert cosine(peer[unseen], ngram_model[unseen]) > 0.9999
        assert 0.5 < np.linalg.norm(peer[unseen]) / np.linalg.norm(ngram_model[unseen]) < 1


def test_unknown_ngrams_add_nothing_to_an_export(exported):
    assert not load_facebook_vectors(str(exported))["xxxxx"].any()
    assert "xxxxx" not in semsim.load(exported)


def test_several_sizes_of_ngram_are_expressed(train, tmp_path):
    model = train(model__architecture="basic", model__inputs=[{"ngram": 3}, {"ngram": {"size": 5, "max_size": 6}}])
    model.export(tmp_path / "model.bin", "fasttext")
    peer = load_facebook_vectors(str(tmp_path / "model.bin"))
    assert np.median([cosine(peer[word + "m"], model[word + "m"]) for word in model]) > 0.9999


def test_collisions_are_reported_and_spare_known_words(ngram_model, tmp_path, caplog):
    ngram_model.export(tmp_path / "model.bin", "fasttext", buckets=100)
    assert "n-grams share a bucket" in caplog.text
    assert_allclose(load_facebook_vectors(str(tmp_path / "model.bin")).vectors, ngram_model.vectors, atol=1e-5)


@pytest.mark.parametrize(
    ("second_input", "message"),
    [("word", "has none"), ({"ngram": {"bounded": False}}, "cannot express"), ("stem", "cannot express.*stem")],
)
def test_what_fasttext_cannot_express_is_refused(train, tmp_path, second_input, message):
    model = train(model__inputs=["word", second_input], stemmer={"snowball": {"language": "en"}})
    with pytest.raises(SemsimError, match=message):
        model.export(tmp_path / "model.bin", "fasttext")


def with_header(content, **changes):
    header = layout.Header(*layout.HEADER.unpack_from(content))._replace(**changes)
    return layout.HEADER.pack(*header) + content[layout.HEADER.size :]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[:50], "is cut"),
        (lambda content: content[:300], "is cut"),
        (lambda content: content[:5000], r"row \d+: the file is cut"),
        (lambda content: gzip.compress(content[:5000]), r"row \d+: the file is cut"),
        (lambda content: content[:56] + struct.pack("<2i", 2, 2) + content[56:], "floret"),
        (lambda content: with_header(content, version=13), "version 13"),
        (lambda content: with_header(content, pruned=0), "quantized"),
        (lambda content: with_header(content, dim=2**30), "1 to 100,000 numbers"),
        (lambda content: with_header(content, words=2**30, entries=2**30), "the file is cut"),
        (lambda content: with_header(content, buckets=2**30), "damaged"),
        (lambda content: with_header(content, longest=2**30), "limit of 100"),
        (lambda content: content[:20_000] + b"\xff" * 8 + content[20_008:], "NaN"),
    ],
)
def test_a_damaged_file_is_refused(exported, tmp_path, damage, message):
    (tmp_path / "model.bin").write_bytes(damage(exported.read_bytes()))
    with pytest.raises(SemsimError, match=message):
        semsim.load(tmp_path / "model.bin")


def test_a_classifiers_words_are_read_without_its_labels(tmp_path):
    fasttext = pytest.importorskip("fasttext")
    (tmp_path / "text").write_text("__label__a kůň a pes\n__label__b pes a kočka\n" * 50, encoding="utf-8")
    peer = fasttext.train_supervised(str(tmp_path / "text"), dim=4, minn=2, maxn=3, bucket=50, thread=10, verbose=0)
    peer.save_model(str(tmp_path / "model.bin"))
    model = semsim.load(tmp_path / "model.bin")
    assert model.index_to_key == peer.words
    assert_allclose(model[["kůň", "koně"]], [peer["kůň"], peer["koně"]], atol=1e-6)


def test_gensims_fasttext_keeps_its_unseen_words():
    peer = FastText([["kůň", "koně", "pes"]] * 5, vector_size=4, bucket=99, workers=1)
    assert_allclose(semsim.Model.from_gensim(peer)[UNSEEN], peer.wv[UNSEEN], atol=1e-6)
