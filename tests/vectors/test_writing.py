"""Exports load in the tools that they are for."""

import io
import os
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

import semsim
from semsim import Model, SemsimError
from semsim_builtin.formats.text_rows import _parse_plain, write_lines


@pytest.mark.parametrize(
    ("name", "format", "options"),
    [
        ("vectors.txt", None, {}),
        ("vectors.vec.gz", None, {}),
        ("vectors.bin", None, {"binary": True}),
        ("vectors.txt", "glove", {"no_header": True}),
    ],
)
def test_gensim_reads_the_very_same_vectors(random_model, tmp_path, name, format, options):
    random_model.export(tmp_path / name, format)
    peer = KeyedVectors.load_word2vec_format(str(tmp_path / name), **options)
    assert peer.index_to_key == random_model.index_to_key
    assert_array_equal(peer.vectors, random_model.vectors)


@pytest.mark.parametrize("binary", [False, True])
def test_gensims_files_give_the_very_same_vectors(random_model, tmp_path, either_parser, binary):
    random_model.smaller(2000).to_gensim().save_word2vec_format(str(tmp_path / "vectors"), binary=binary)
    assert_array_equal(semsim.load(tmp_path / "vectors").vectors, random_model.vectors[:2000])


@given(arrays(np.float32, (3, 20), elements=st.floats(width=32, allow_nan=False, allow_infinity=False)))
def test_text_loses_no_bit(vectors):
    check_text_round_trip(vectors)


def test_text_loses_no_bit_at_any_size_or_beside_a_power_of_ten():
    vectors = np.random.default_rng(0).integers(2**32, size=(3, 50_000), dtype=np.uint32).view(np.float32)
    check_text_round_trip(np.where(np.isfinite(vectors), vectors, 0))
    powers = np.logspace(-45, 38, 84).astype(np.float32)
    check_text_round_trip(np.array([np.nextafter(powers, 0), powers, np.nextafter(powers, np.inf)]))


def check_text_round_trip(vectors):
    stream = io.BytesIO()
    write_lines(stream, vectors, ["a", "b", "c"])
    text = stream.getvalue()
    assert_array_equal(np.array([line.split()[1:] for line in text.splitlines()], np.float32), vectors)
    assert_array_equal(_parse_plain(vectors.shape[1], text)[1], vectors)


def test_numbers_are_short(tmp_path):
    Model(["a"], np.array([[0.1, -0.00025, 0, 1, 12.5, 300, 1.5e-7]], np.float32)).save_word2vec_format(
        tmp_path / "vectors"
    )
    assert (tmp_path / "vectors").read_text() == "1 7\na 0.1 -0.00025 0 1 12.5 300 1.5e-07\n"


def test_spacy_reads_a_text_export(ngram_model, tmp_path):
    spacy = pytest.importorskip("spacy")
    ngram_model.export(tmp_path / "vectors.txt.gz")
    command = [sys.executable, "-m", "spacy", "init", "vectors", "cs", tmp_path / "vectors.txt.gz", tmp_path / "out"]
    subprocess.run(command, check=True, capture_output=True)
    vocabulary = spacy.load(tmp_path / "out").vocab
    assert_array_equal([vocabulary.get_vector(word) for word in ngram_model], ngram_model.vectors)


def test_projector_files_line_up(tmp_path):
    model = Model(["new york", "kůň"], np.array([[0.5, 1], [2, -3]], np.float32))
    model.export(tmp_path / "logs", "projector")
    assert (tmp_path / "logs/metadata.tsv").read_text(encoding="utf-8") == "new york\nkůň\n"
    assert (tmp_path / "logs/vectors.tsv").read_text() == "0.5\t1\n2\t-3\n"
    assert 'tensor_path: "vectors.tsv"' in (tmp_path / "logs/projector_config.pbtxt").read_text()
    with pytest.raises(SemsimError, match="exists"):
        model.export(tmp_path / "logs", "projector")


@pytest.mark.parametrize("format", ["word2vec-text", "word2vec-binary", "glove", "fasttext"])
@pytest.mark.parametrize(("key", "value"), [("new york", 1), ("a\nb", 1), ("a\tb", 1), ("", 1), ("fine", np.nan)])
def test_a_row_that_would_be_misread_is_refused(tmp_path, format, key, value):
    with pytest.raises(SemsimError, match="row 2"):
        Model(["a", key], np.array([[1], [value]], np.float32)).export(tmp_path / "vectors", format)
    assert not list(tmp_path.iterdir())


def test_a_failed_export_leaves_the_old_file(random_model, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "vectors.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(SemsimError, match="No space"):
        random_model.export(tmp_path / "vectors.txt", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_to_and_from_gensim_in_memory(ngram_model):
    peer = ngram_model.to_gensim()
    back = Model.from_gensim(peer)
    peer.unit_normalize_all()
    assert back.index_to_key == ngram_model.index_to_key
    assert_array_equal(back.vectors, ngram_model.vectors)
    assert_array_equal(back.counts, ngram_model.counts)
    assert not np.allclose(peer.vectors, ngram_model.vectors)
    trained = Word2Vec([["a", "b", "a"]], min_count=1, vector_size=4, workers=1)
    assert_array_equal(Model.from_gensim(trained)["b"], trained.wv["b"])
