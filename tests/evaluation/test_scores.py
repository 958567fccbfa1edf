"""Scores against gensim, plain numpy and scipy."""

import itertools

import numpy as np
import pytest
import scipy.stats
from gensim.models import KeyedVectors
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semsim import Model
from semsim.embeddings.evaluation import score
from semsim.protocols import Evaluator
from semsim.recipes.building import build
from semsim.registry import installed
from semsim_builtin.evaluators import solving
from semsim_builtin.evaluators.statistics import correlation_interval, paired_variance, share_interval


def planted(seed, others, dim=16):
    """A model where x0 : y0 :: x1 : y1 roughly holds, with some words in a second case, and its questions."""
    rng = np.random.default_rng(seed)
    xs = rng.normal(size=(14, dim))
    ys = xs + rng.normal(size=dim) + 0.7 * rng.normal(size=xs.shape)
    keys = [f"{letter}{at}" for letter in "xy" for at in range(14)] + [f"Y{at}" for at in range(5)] + ["X0"]
    keys += [f"w{at}" for at in range(others)]
    twins = np.vstack([ys[:5], xs[:1]]) + 0.5 * rng.normal(size=(6, dim))
    vectors = np.vstack([xs, ys, twins, rng.normal(size=(others, dim))]).astype(np.float32)
    order = rng.permutation(len(keys))
    questions = [[f"x{i}", f"y{i}", f"x{j}", f"y{j}"] for i, j in itertools.product(range(15), repeat=2)]
    return Model([keys[at] for at in order], vectors[order]), questions


def in_gensim(model):
    vectors = KeyedVectors(model.vector_size)
    vectors.add_vectors(model.index_to_key, model.vectors)
    return vectors


def as_text(questions):
    """Three sections, two of them with one name."""
    lines = [" ".join(question) for question in questions]
    return "\n".join([": same", *lines[:60], ": same", *lines[60:100], ": gram-x", *lines[100:]])


@pytest.mark.parametrize("fold_case", [True, False])
@pytest.mark.parametrize("limit", [None, 1400])
def test_gensim_gives_our_analogy_scores(write, limit, fold_case):
    model, questions = planted(0, 1500)
    path = write(as_text(questions))
    total, sections = in_gensim(model).evaluate_word_analogies(path, limit or len(model), fold_case)
    (ours,) = score(model, analogy=path, limit=limit, fold_case=fold_case)["analogy"]
    counts = [(len(part["correct"]), len(part["correct"] + part["incorrect"])) for part in sections[:-1]]
    assert [(part["correct"], part["seen"]) for part in ours["sections"]] == counts
    assert 0.1 < ours["total"] == total < 0.9
    assert ours["semantic"] == (counts[0][0] + counts[1][0]) / (counts[0][1] + counts[1][1])
    assert ours["syntactic"] == counts[2][0] / counts[2][1]
    assert ours["section_mean"] == pytest.approx(np.mean([right / seen for right, seen in counts if seen]))


@pytest.mark.parametrize("limit", [None, 90])
def test_gensim_and_scipy_give_our_correlations(write, limit):
    model, questions = planted(1, 100)
    rng = np.random.default_rng(0)
    path = write("".join(f"{b.upper()}\t{c}\t{rng.integers(6)}\n" for _, b, c, _ in questions))
    pearson, spearman, unseen = in_gensim(model).evaluate_word_pairs(path, restrict_vocab=limit or len(model))
    (ours,) = score(model, similarity=path, limit=limit)["similarity"]
    assert (ours["pearson"], ours["spearman"]) == pytest.approx((pearson[0], spearman[0]), abs=1e-6)
    assert 100 * (1 - ours["seen"] / ours["pairs"]) == pytest.approx(unseen)
    assert ours["intervals"]["pearson"] == pytest.approx(pearson.confidence_interval(), abs=1e-5)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 999), st.integers(0, 300), st.sampled_from([1, 7, 64]), st.sampled_from(list(solving.METHODS)))
def test_pruning_changes_no_answer(write, monkeypatch, seed, others, block_rows, method):
    monkeypatch.setattr(solving, "BLOCK_ROWS", block_rows)
    model, questions = planted(seed, others)
    questions = [question for question in questions if "x14" not in question]
    units = model.vectors / np.linalg.norm(model.vectors.astype(float), axis=1, keepdims=True)
    folded = np.char.lower(model.index_to_key)
    right = 0
    for question in questions:
        a, b, c = (units @ units[np.argmax(folded == word)] for word in question[:3])
        scores = b - a + c if method == "3cosadd" else (1 + b) / 2 * (1 + c) / 2 / ((1 + a) / 2 + 1e-6)
        scores[np.isin(folded, question[:3])] = -np.inf
        right += folded[scores.argmax()] == question[3]
    (ours,) = score(model, analogy=write(as_text(questions)), method=method)["analogy"]
    assert ours["total"] == right / len(questions)


def test_threads_change_no_answer(write, monkeypatch):
    """Many questions and small blocks, so that threads often read the flags that others are clearing."""
    model, questions = planted(3, 400)
    test = build(Evaluator, {"analogy": write(as_text(questions * 100))}, installed())
    monkeypatch.setattr(solving, "BLOCK_ROWS", 4)
    monkeypatch.setattr(solving, "available_cores", lambda: 1)
    alone = test.evaluate(model)
    monkeypatch.setattr(solving, "available_cores", lambda: 8)
    assert all(test.evaluate(model) == alone for _ in range(5))


@pytest.mark.filterwarnings("ignore:Call to deprecated")
def test_3cosmul_is_gensims(write):
    model, questions = planted(2, 500)
    questions = [question for question in questions if "x14" not in question]
    best = in_gensim(model).most_similar_cosmul
    right = sum(best([b, c], [a], topn=1)[0][0] == d for a, b, c, d in questions)
    (ours,) = score(model, analogy=write(as_text(questions)), method="3cosmul", fold_case=False)["analogy"]
    assert ours["total"] == right / len(questions) > 0


@pytest.mark.parametrize("value", [0, 1])
def test_vectors_that_are_all_alike_score_nothing(write, value):
    model = Model(list("abcde"), np.full((5, 3), value, np.float32))
    scores = score(model, analogy=write("a b c d"), similarity=write("a b 1\nc d 2\na e 3", "pairs.txt"))
    assert scores["analogy"][0]["total"] == 0
    assert scores["similarity"][0]["spearman"] is scores["similarity"][0]["pearson"] is None


def test_share_interval_is_wilsons():
    for right in (0, 7, 20):
        expected = scipy.stats.binomtest(right, 20).proportion_ci(method="wilson")
        assert share_interval(right / 20, 20) == pytest.approx(expected, abs=1e-6)


def test_a_perfect_correlation_has_an_interval():
    assert correlation_interval(-1.0, 10, of_ranks=True) == [-1, -1]


def test_intervals_allow_for_shared_word_pairs():
    """A question is right when both its pairs are good, so the true accuracy is 0.6²."""
    rng = np.random.default_rng(0)
    pairs = np.array(list(itertools.permutations(range(40), 2)))
    covered = []
    for _ in range(1000):
        right = (rng.random(40) < 0.6)[pairs].all(axis=1)
        share = right.mean()
        ours = share_interval(share, share * (1 - share) / paired_variance(right, pairs))
        covered.append([low <= 0.36 <= high for low, high in (ours, share_interval(share, len(right)))])
    with_pairs, as_independent = np.mean(covered, axis=0)
    assert 0.9 < with_pairs < 0.99
    assert as_independent < 0.5
