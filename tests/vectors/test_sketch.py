"""Repeated queries go through int8 codes, and must give what a full scan gives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semsim
from semsim.queries import similarities
from semsim.queries.lookup import lengths, unit
from semsim.queries.precision import Quantized, reciprocal
from semsim.queries.sketch import Sketch


@given(st.integers(0, 1000), st.integers(1, 70), st.sampled_from([0, 3, 100]), st.integers(1, 400))
def test_the_shortlist_holds_the_nearest_rows(seed, dim, offset, count):
    rng = np.random.default_rng(seed)
    vectors = ((rng.standard_t(2, (300, dim)) + offset) * 10 ** rng.uniform(-5, 5, (300, 1))).astype(np.float32)
    vectors[20] = 0
    direction, rows = unit(vectors[0]), range(10, 290)
    nearest = 10 + np.argsort(-(unit(vectors[10:290]) @ direction))[:count]
    assert set(nearest) <= set(Sketch(vectors, reciprocal(lengths(vectors))).shortlist(direction, rows, count))


@pytest.fixture(params=["float32", "int8"])
def model(request, monkeypatch, tmp_path):
    monkeypatch.setattr(similarities, "FEWEST_SKETCHED_VALUES", 0)
    vectors = np.random.default_rng(0).standard_normal((3000, 50))
    semsim.Model([f"w{row}" for row in range(3000)], vectors).save(tmp_path / "model", precision=request.param)
    return semsim.load(tmp_path / "model")


def test_later_queries_give_what_a_scan_gives(model):
    words = model.index_to_key[:60]
    for word, scanned in zip(words, model.most_similar_batch(words, restrict_vocab=2500), strict=True):
        found = model.most_similar(word, restrict_vocab=2500)
        assert list(dict(found)) == list(dict(scanned)) and dict(found) == pytest.approx(dict(scanned), abs=1e-6)
    assert "_sketch" in vars(model)


def test_vectors_that_are_turned_in_place_keep_their_neighbours(model):
    before = [model.most_similar(word, topn=1)[0][0] for word in model.index_to_key[:30]]
    model.vectors[:] = model.vectors[:, ::-1].copy()
    assert [model.most_similar(word, topn=1)[0][0] for word in model.index_to_key[:30]] == before


def test_int8_codes_are_not_copied():
    vectors = Quantized.of(np.random.default_rng(0).standard_normal((30, 5), np.float32), "int8")
    assert Sketch(vectors, reciprocal(lengths(vectors[:])))._units.codes is vectors.codes
