"""Each count model, on a case worked out from its definition."""

import random
from math import log

import numpy as np
import pytest
from scipy import sparse

from semsim import SemsimError
from semsim_builtin.count_models.products import GramMatrix
from semsim_builtin.count_models.regression import EMPTY, Regression, are_empty, descend, draw_cells


def assert_svd_of(vectors, matrix, power, dim=None, atol=1e-3):
    """The columns' signs are free, so the words' products are compared."""
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    expected = (left * values**power)[:, :dim]
    np.testing.assert_allclose(vectors @ vectors.T, expected @ expected.T, atol=atol)


def random_lines(words=12, lines=60):
    rng = random.Random(3)
    return [" ".join(f"w{rng.randrange(1 + rng.randrange(words))}" for _ in range(8)) for _ in range(lines)]


def test_hal_gives_the_table_of_its_paper(run):
    words = ["barn", "fell", "horse", "past", "raced", "the"]
    before = np.array(  # a window of five: a neighbour counts 5, and the fifth word back 1
        [
            [0, 0, 2, 4, 3, 6],
            [5, 0, 1, 3, 2, 4],
            [0, 0, 0, 0, 0, 5],
            [0, 0, 4, 0, 5, 3],
            [0, 0, 5, 0, 0, 4],
            [0, 0, 3, 5, 4, 2],
        ]
    )
    whole = np.hstack([before, before.T])
    for dim in (12, 3):
        kept = whole[:, np.argsort(-whole.var(axis=0))[:dim]]
        expected = kept / np.linalg.norm(kept, axis=1, keepdims=True).clip(min=1)
        vectors = run("hal", ["The horse raced past the barn fell"], dim, window=5)[words]
        np.testing.assert_allclose(vectors @ vectors.T, expected @ expected.T, atol=1e-6)


def test_ppmi_by_hand(run):
    """The pairs are ab twice, ac and cd. Out of 8, a has 3, b 2, c 2 and d 1."""
    ab, ac, cd = log(2 * 8 / (3 * 2)), log(8 / (3 * 2)), log(8 / (2 * 1))
    ppmi = [[0, ab, ac, 0], [ab, 0, 0, 0], [ac, 0, 0, cd], [0, 0, cd, 0]]
    model = run({"ppmi-svd": {"smoothing": 1}}, ["a b a c d"], 4, window=1)
    assert_svd_of(model[list("abcd")], ppmi, 0.5)


@pytest.mark.parametrize("shift", [1, 1.3])
@pytest.mark.parametrize("power", [0, 0.5, 1])
def test_ppmi_smoothed_shifted_and_truncated(shift, power, run, by_definition):
    lines = random_lines()
    model = run({"ppmi-svd": {"shift": shift, "singular_power": power}}, lines, 4, window=3)
    counts = by_definition(lines, model.index_to_key, 3, lambda distance: 4 - distance)
    counts += counts.T
    contexts = counts.sum(axis=0) ** 0.75
    ratios = counts / counts.sum(axis=1, keepdims=True) / (contexts / contexts.sum())
    assert_svd_of(model.vectors, np.log(np.maximum(ratios / shift, 1)), power, 4)


ENTROPY_OF_A = -(2 / 3 * log(2 / 3) + 1 / 3 * log(1 / 3))
LSA_CASES = {
    "none": [[2, 1, 0], [1, 1, 1], [0, 0, 1]],
    "tf-idf": [[2 * log(3 / 2), log(3 / 2), 0], [0, 0, 0], [0, 0, log(3)]],
    "log-entropy": np.log1p([[2, 1, 0], [1, 1, 1], [0, 0, 1]]) * [[1 - ENTROPY_OF_A / log(3)], [0], [1]],
}


@pytest.mark.parametrize("weighting", LSA_CASES)
def test_lsa_by_hand(weighting, run):
    model = run({"lsa": {"weighting": weighting}}, ["a a b", "a b", "b c"], 3)
    assert_svd_of(model[list("abc")], LSA_CASES[weighting], 1)


@pytest.mark.parametrize(
    ("text", "documents", "found"),
    [
        ("a b\nb c\nc d\nd a\n", "auto", "4 lines"),
        ("a b\nb c\n\nc d\n\nd a\n", "auto", "3 documents"),
        ("a b\nb c\n\nc d\nd a\n", "auto", "4 lines"),
        ("a b\nb c\n\nc d\nd a\n", "marked", "2 documents"),
        ("a b\nb c\n\nc d\n\nd a\n", "lines", "4 lines"),
    ],
)
def test_lsa_takes_lines_where_too_few_documents_are_marked(text, documents, found, run, tmp_path):
    (path := tmp_path / "text.txt").write_text(text)
    assert run({"lsa": {"documents": documents}}, path).results["training"]["contexts"] == found


def test_lsa_refuses_one_document(run):
    with pytest.raises(SemsimError, match="several documents"):
        run("lsa", ["a b c"])


def test_iterations_reach_the_exact_svd_of_a_larger_matrix(run):
    lines = random_lines(400, 500)
    model = run({"lsa": {"weighting": "none", "iterations": 12}}, lines, 10, threads=2)
    counts = np.array([[line.split().count(word) for line in lines] for word in model.index_to_key])
    assert_svd_of(model.vectors, counts, 1, 10, atol=0.02)


@pytest.mark.parametrize("width", [1, 64, 70])
def test_products_agree_with_numpy(width, monkeypatch):
    monkeypatch.setattr("semsim_builtin.count_models.products.CELLS_A_TASK", 7)
    rng = np.random.default_rng(0)
    matrix = rng.random((30, 50), np.float32) * (rng.random((30, 50)) < rng.random((30, 1)) ** 3)
    dense = rng.random((30, width), np.float32)
    np.testing.assert_allclose(GramMatrix(sparse.csr_array(matrix), 2).times(dense), matrix @ matrix.T @ dense, 1e-5)


def test_a_glove_step_by_hand():
    """The error is 1·3 + 2·(-1) + 0.5 + 0.25 - 0.75 = 1, so at a weight of 0.5 the gradient is 0.5."""
    vectors, scalars = np.float32([[[1, 2]], [[3, -1]]]), np.float32([[[0.5, 1, 1]], [[0.25, 1, 1]]])
    loss = descend(vectors, scalars, np.int64([0]), np.int32([0]), np.float32([0.75]), np.float32([0.5]), 0.1)
    assert loss == pytest.approx(0.5)
    word, context = np.array([1, 2]), np.array([3, -1])
    expected = [word - 0.05 * context / (1 + 0.25 * 5) ** 0.5, context - 0.05 * word / (1 + 0.25 * 2.5) ** 0.5]
    np.testing.assert_allclose(vectors[:, 0], expected, rtol=1e-5)
    np.testing.assert_allclose(scalars[:, 0, 0], np.array([0.5, 0.25]) - 0.05 / 1.25**0.5, rtol=1e-5)


def test_a_glove_step_on_an_empty_cell():
    """The guess is 1·2 - 1 - 1 = 0, where the slope of ln(1 + exp(guess)) is a half."""
    vectors, scalars = np.float32([[[1]], [[2]]]), np.float32([[[-1, 1, 1]], [[-1, 1, 1]]])
    assert descend(vectors, scalars, np.int64([0]), np.int32([0]), np.float32([EMPTY]), np.float32([1]), 0.1) == 0
    np.testing.assert_allclose(vectors.ravel(), [1 - 0.05 * 2 / 2**0.5, 2 - 0.05 * 1 / 1.25**0.5], rtol=1e-5)


def test_finds_the_empty_cells():
    is_filled = (np.random.default_rng(0).random((20, 20)) < np.linspace(0, 1, 20)[:, None]) | np.eye(20, dtype=bool)
    matrix, (rows, columns) = sparse.csr_array(is_filled), np.indices((20, 20)).reshape(2, -1)
    assert (are_empty(rows, columns.astype(np.int32), matrix.indptr, matrix.indices) != is_filled.ravel()).all()


@pytest.mark.parametrize("least", [0, 0.3, 1])
def test_sampling_keeps_each_cells_expected_weight(least):
    weights, totals = np.float32([0.01, 1, 0.2, 0.3, 0.05, 0.7]), np.zeros(6)
    for offset in (np.arange(1000) + 0.5) / 1000:
        rows, cells = draw_cells(np.int64([1, 0]), np.int32([0, 2, 6]), weights, least * 1.0, offset)
        assert rows.tolist() == (cells >= 2).tolist()
        totals[cells] += np.maximum(weights[cells], least)
    np.testing.assert_allclose(totals / 1000, weights, atol=2e-3)


@pytest.mark.parametrize("sample", [0, 0.1])
def test_glove_fits_the_logarithms_of_the_counts(sample, run, by_definition, monkeypatch):
    fits, start = [], Regression.start
    monkeypatch.setattr(Regression, "start", lambda *arguments: fits.append(start(*arguments)) or fits[0])
    options = {
        "weighting": "harmonic",
        "x_max": 15,
        "sample": sample,
        "epochs": 300,
        "rate": 0.2,
        "least_weight": 0.2,
        "negative": 0,
    }
    model = run({"glove": options}, lines := random_lines(6, 30), 8, window=3)
    counts = by_definition(lines, model.index_to_key, 3, lambda distance: 1 / distance)
    counts += counts.T
    kept = np.minimum((sample or 1) * counts.sum() / counts.sum(axis=0), 1) ** 0.5
    (words, contexts), biases, seen = fits[0].vectors, fits[0].scalars[..., 0], counts > 0
    np.testing.assert_allclose(fits[0].weights, np.minimum(counts * np.outer(kept, kept) / 15, 1)[seen] ** 0.75, 1e-5)
    fitted = words @ contexts.T + biases[0, :, None] + biases[1]
    np.testing.assert_allclose(fitted[seen], np.log(counts[seen]), atol=0.05)
    np.testing.assert_array_equal(model.vectors, words + contexts)


def test_glove_says_when_it_diverges(run):
    with pytest.raises(SemsimError, match="diverged"):
        run({"glove": {"rate": 1e6}}, random_lines())
