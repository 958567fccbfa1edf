import csv
import json
import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import pearsonr

from semsim.judging.statistics import compare, compare_all, fleiss_kappa

WORDSIM = {
    "en/eval/wordsim353/set1.tab": ("\t", 3, (153, 13)),
    "en/eval/wordsim353/set2.tab": ("\t", 3, (200, 16)),
    "cs/similarity/WordSim353-cs.csv": (",", 14, (353, 25)),
}

tables = st.tuples(st.integers(2, 12), st.integers(2, 5)).flatmap(
    lambda shape: arrays(float, shape, elements=st.sampled_from([0, 1, 2.5, 5, math.nan]), fill=st.nothing())
)


def by_peers(scores, rounded=False):
    """The four measures by scipy, scikit-learn and statsmodels. The pooled kappa is Fleiss's for two judges."""
    metrics = pytest.importorskip("sklearn.metrics")
    raters = pytest.importorskip("statsmodels.stats.inter_rater")
    labels = np.unique(np.floor(scores + 0.5) if rounded else scores, return_inverse=True)[1].reshape(scores.shape)
    pairs = [list(pair) for pair in combinations(range(scores.shape[1]), 2)]
    return {
        "pearson": np.mean([pearsonr(*scores[:, pair].T)[0] for pair in pairs]),
        "cohen": np.mean([metrics.cohen_kappa_score(*labels[:, pair].T) for pair in pairs]),
        "pooled": np.mean([raters.fleiss_kappa(raters.aggregate_raters(labels[:, pair])[0]) for pair in pairs]),
        "fleiss": raters.fleiss_kappa(raters.aggregate_raters(labels)[0]),
    }


@pytest.mark.parametrize("rounded", [False, True])
@pytest.mark.parametrize("name", WORDSIM)
def test_wordsim_equals_the_peers(cli, shared_data, name, rounded):
    separator, first_judge, shape = WORDSIM[name]
    with (shared_data / name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter=separator))[1:]
    scores = np.array([[cell for cell in row[first_judge:] if cell] for row in rows], float)
    assert scores.shape == shape
    result = json.loads(cli("agreement", shared_data / name, "--json", *["--round"] * rounded).stdout)
    for key, expected in by_peers(scores, rounded).items():
        assert result[key] == pytest.approx(expected, abs=1e-12), key


def test_the_thesis_figures_are_those_of_the_first_wordsim_set_rounded(cli, shared_data):
    result = json.loads(cli("agreement", shared_data / "en/eval/wordsim353/set1.tab", "--json", "--round").stdout)
    assert (round(result["pearson"], 2), round(result["fleiss"], 2)) == (0.72, 0.12)


def test_random_scores_equal_the_peers(cli, write):
    rng = np.random.default_rng(0)
    scores = (rng.integers(0, 9, (60, 1)) + rng.integers(0, 3, (60, 4))) / 2
    sheet = write("scores.csv", "a,b,c,d\n" + "\n".join(",".join(map(str, row)) for row in scores))
    result = json.loads(cli("agreement", sheet, "--json").stdout)
    assert {key: result[key] for key in ("pearson", "cohen", "pooled", "fleiss")} == pytest.approx(by_peers(scores))


def test_the_pooled_kappa_follows_equation_6_7():
    a, b, c, d = 20, 5, 10, 15
    first, second = np.repeat([[1.0, 1], [0, 1], [1, 0], [0, 0]], [a, b, c, d], axis=0).T
    n = a + b + c + d
    by_chance = ((a + c + a + b) / (2 * n)) ** 2 + ((b + d + c + d) / (2 * n)) ** 2
    assert compare(first, second).pooled == pytest.approx(((a + d) / n - by_chance) / (1 - by_chance))
    assert compare(first, second).cohen == pytest.approx(0.4)


@given(tables)
def test_fleiss_with_gaps_equals_a_count_of_agreeing_pairs(scores):
    rows = [given for row in scores if len(given := row[~np.isnan(row)]) > 1]
    categories = {score for row in rows for score in row}
    if len(categories) < 2:
        assert math.isnan(fleiss_kappa(scores))
        return
    observed = np.mean([np.mean([a == b for a, b in combinations(row, 2)]) for row in rows])
    by_chance = sum(np.mean([np.mean(row == category) for row in rows]) ** 2 for category in categories)
    assert fleiss_kappa(scores) == pytest.approx((observed - by_chance) / (1 - by_chance), abs=1e-12)


@given(tables)
def test_two_judges_are_compared_on_their_common_items(scores):
    for (a, b), comparison in compare_all(scores).items():
        common = scores[:, [a, b]][~np.isnan(scores[:, [a, b]]).any(axis=1)]
        assert comparison.items == len(common)
        if len(common) > 1:
            assert comparison.pooled == pytest.approx(fleiss_kappa(common), nan_ok=True, abs=1e-12)


def test_what_is_not_defined_is_null(cli, write):
    result = json.loads(cli("agreement", write("same.csv", "item,a,b\nx,3,3\ny,3,3\nz,3,3\n"), "--json").stdout)
    assert [result[key] for key in ("pearson", "cohen", "pooled", "fleiss")] == [None] * 4
