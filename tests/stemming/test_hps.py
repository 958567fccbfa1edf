import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

import semsim
from semsim.errors import SemsimError
from semsim.testing.samples import ENDINGS, topic_lines
from semsim_builtin.stemmers.hps.classifier import Features, SuffixClassifier, fit_softmax
from semsim_builtin.stemmers.hps.stemmer import Hps


@pytest.fixture(scope="module")
def fitted():
    return semsim.run("stemming", "demo-cs")


def test_features_are_shares_of_valid_cuts():
    pairs = [(stem, suffix) for stem in ("hrad", "sklad", "sad") for suffix in ("u", "em")] + [
        ("klu", ""),
        ("menu", ""),
    ]
    features = Features.count(pairs, 3)
    assert features.suffix_shares == {"u": 3 / 4, "em": 1}  # `klu` is too short to cut
    assert features.ngram_shares == {"d": 1, "ad": 1}
    lengths, no_cut, one, two, three = np.split(features.of(["ladu"])[0], [11, 14, 18, 22])
    assert lengths.tolist() == [0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]
    assert one.tolist() == [1, 1, 0, 3 / 4]
    assert not np.concatenate([no_cut, two, three]).any()


def test_softmax_weights_minimise_the_penalised_loss():
    rng = np.random.default_rng(0)
    rows = rng.random((200, 5))
    classes = (rows[:, :3] + rng.random((200, 3))).argmax(axis=1)

    def loss(weights):
        scores = rows @ weights.T
        return np.sum(np.log(np.exp(scores).sum(1)) - scores[np.arange(200), classes]) + np.sum(weights**2) / 200

    least = minimize(lambda weights: loss(weights.reshape(3, 5)), np.zeros(15)).fun
    assert least < 0.98 * loss(np.zeros((3, 5)))
    assert loss(fit_softmax(rows, classes, 3)) == pytest.approx(least, rel=2e-3)


@pytest.mark.parametrize(
    ("options", "stems"),
    [
        ({}, ["abc", "abcde", "abcd", "abcde", "abcdef"]),
        ({"passes": 1}, ["abc", "abcde", "abcd", "abcde", "abcdefgh"]),
        ({"min_stem": 3}, ["abc", "abc", "abcd", "abc", "abcdef"]),
    ],
)
def test_a_cut_that_leaves_too_little_is_not_made(monkeypatch, options, stems):
    monkeypatch.setattr(SuffixClassifier, "suffix_lengths", lambda _, words: [2] * len(words))
    hps = Hps(**options)
    hps.set_state(SuffixClassifier.fit([], 3).get_state())
    assert hps.stem(["ABC", "abcde", "abcdef", "abcdefg", "abcdefghij"]) == stems


def test_learns_planted_endings_for_unseen_roots():
    hps = semsim.run("stemming", topic_lines())
    assert hps.stem([f"gawox{ending}" for ending in ENDINGS]) == ["gawox"] * len(ENDINGS)


def test_letter_case_changes_nothing():
    mixed = [[word.upper() if at % 2 else word for at, word in enumerate(line)] for line in topic_lines()]
    lower, kept = (semsim.run("stemming", lines).get_state() for lines in (topic_lines(), mixed))
    assert lower["features"] == kept["features"]
    assert np.array_equal(lower["weights"], kept["weights"])


@pytest.mark.parametrize("lines", [[["a"]], [["hrad", "hradu"]], [["a", "b"]] * 50, [["slovo"]] * 50])
def test_a_corpus_that_teaches_nothing_leaves_words_whole(lines):
    hps = semsim.run("stemming", lines)
    assert hps.stem(["hradem", "nejkrásnějšími"]) == ["hradem", "nejkrásnějšími"]
    assert "stays whole" in hps.summary()


def test_unfitted():
    with pytest.raises(SemsimError, match="not been fitted"):
        Hps().stem(["hradem"])


@given(st.lists(st.text("aeiouhradmýchÁ", max_size=14)))
def test_a_stem_is_a_long_enough_prefix(fitted, words):
    for word, stem in zip(words, fitted.stem(words), strict=True):
        assert word.lower().startswith(stem)
        assert len(stem) >= max(min(len(word), 4), len(word) - 6)
