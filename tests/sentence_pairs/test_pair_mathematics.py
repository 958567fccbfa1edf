import numpy as np
import pytest
from pytest import approx

from semsim.sentence_pairs.logistic import Logistic, probability_of
from semsim.sentence_pairs.measuring import Measured
from semsim.sentence_pairs.pairs import Pair
from semsim.sentence_pairs.scores import Baselines, scores_of
from semsim_builtin.sentence_pairs.validation import Trial, folds_of


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(200, 5)) * [1, 10, 0.1, 1, 0] + 3
    return rows, rows[:, 0] + rows[:, 1] / 10 + rng.logistic(size=200) > 3


@pytest.mark.parametrize("penalty", [0.01, 1, 100])
def test_fit_equals_scikit_learn(sample, penalty):
    pytest.importorskip("sklearn")
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import scale

    rows, labels = sample
    reference = LogisticRegression(C=1 / penalty, tol=1e-10).fit(scale(rows), labels)
    model = Logistic.fit(rows, labels, penalty)
    assert model.weights == approx([*reference.coef_[0], *reference.intercept_], abs=1e-5)
    assert probability_of(model.log_odds(rows)) == approx(reference.predict_proba(scale(rows))[:, 1], abs=1e-5)


def test_scores_equal_scikit_learn(sample):
    metrics = pytest.importorskip("sklearn.metrics")
    margins, labels = sample[0][:, 0] - 3, sample[1]
    scores = scores_of(margins, labels)
    for name in ("accuracy", "precision", "recall", "f1"):
        assert scores[name] == approx(getattr(metrics, f"{name}_score")(labels, margins >= 0))


def test_with_a_tiny_penalty_each_group_gets_its_own_share():
    rows, labels = np.array([[0.0]] * 4 + [[1.0]] * 5), np.array([1, 0, 0, 0, 1, 1, 1, 1, 0], bool)
    model = Logistic.fit(rows, labels, 1e-9)
    assert probability_of(model.log_odds(np.array([[0.0], [1], [50]]))) == approx([1 / 4, 4 / 5, 4 / 5])


def test_separable_pairs_give_finite_weights():
    rows = np.arange(10.0)[:, None]
    assert ((Logistic.fit(rows, rows[:, 0] > 4, 1e-12).log_odds(rows) > 0) == (rows[:, 0] > 4)).all()


def test_scores_by_hand():
    scores = scores_of(np.array([1.0, -3, 4, 2]), np.array([True, True, True, False]))
    assert scores == approx(
        {"accuracy": 0.5, "error": 0.25, "precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3}
        | {"cws": (1 + 1 / 2 + 1 / 3 + 2 / 4) / 4}
    )
    always_no = scores_of(-np.ones(4), np.array([False, False, False, True]))
    assert (always_no["precision"], always_no["f1"], always_no["cws"]) == (None, 0, 0.75)


def test_baselines():
    overlaps, labels = np.array([0.1, 0.3, 0.3, 0.3, 0.5, 0.9]), np.array([0, 1, 0, 0, 1, 1], bool)
    assert Baselines.fit(overlaps, labels) == Baselines(True, approx(0.4))
    assert Baselines.fit(overlaps, np.zeros(6, bool)).margins(overlaps)["word overlap"].max() < 0


def test_folds_are_balanced_and_keep_a_repeated_pair_together():
    pairs = [Pair(f"a {number}", "b", number % 4 == 0) for number in range(40)]
    folds = folds_of([*pairs, Pair("B", "a 7.", False)])
    assert folds[-1] == folds[7]
    assert np.bincount(folds[:40:4]).tolist() == [2] * 5
    assert folds_of(pairs[::-1]).tolist() == folds[:40][::-1].tolist()


def test_held_out_pairs_are_not_learnt():
    rng = np.random.default_rng(0)
    labels, noise = rng.random(100) < 0.5, rng.normal(size=(100, 70))
    pairs = [Pair(str(at), "x", label) for at, label in enumerate(labels)]
    training, used = Measured(pairs, [], noise, noise[:, 0]), np.ones(70, bool)
    trial = Trial.of(training, used, folds_of(pairs), [0.01])
    assert np.mean((trial.log_odds(training) > 0) == labels) == 1
    assert np.mean((trial.held_out > 0) == labels) < 0.65
    assert Trial.of(training, used, folds_of(pairs), [0.01, 1000, 1]).penalty == 1000
