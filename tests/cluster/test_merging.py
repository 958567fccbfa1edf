"""The arithmetic of shards and rounds, which needs no cluster."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim.mining.couples import Mentions, find_couples
from semsim.mining.tagged import TaggedText, Token
from semsim.workers import InProcess
from semsim_builtin.trainers.parallel.changes import Changes
from semsim_builtin.trainers.parallel.trainer import Parallel

TOKENS = [Token(form, form, entity=entity) for form in "ab" for entity in ("", "", "ORG", "PER", "PERSON")]


def moved(deltas, rule, stripes=1):
    """The change to a table, once every worker's has been found, merged and applied."""
    before = np.random.default_rng(0).normal(size=deltas.shape[1:]).astype(np.float32)
    afters, table, copy = (before + deltas).astype(np.float32), before.copy(), before.copy()
    for stripe in range(stripes):
        Changes.merged([Changes.between(before, after, stripe, stripes) for after in afters], rule).add_to(table, copy)
    assert np.array_equal(table, copy, equal_nan=True)
    return table - before


@given(st.integers(1, 5), st.integers(1, 9), st.integers(1, 70), st.integers(1, 4), st.integers(0, 99))
def test_merging_agrees_with_numpy(workers, rows, width, stripes, seed):
    rng = np.random.default_rng(seed)
    deltas = (rng.normal(size=(workers, rows, width)) + rng.normal(size=width)) * (rng.random((workers, rows, 1)) < 0.6)
    total = deltas.sum(axis=0)
    agreement = (total**2).sum(axis=1) / np.maximum((deltas**2).sum(axis=(0, 2)), 1e-30)
    close = {"abs": workers * np.abs(deltas).max() / 50 + 1e-6}
    assert moved(deltas, "agreement", stripes) == pytest.approx(total / np.maximum(agreement, 1)[:, None], **close)
    assert moved(deltas, "mean", stripes) == pytest.approx(total / workers, **close)


def test_unrelated_changes_add_up_and_equal_ones_count_once():
    assert moved(np.eye(3)[:, None], "agreement") == pytest.approx(np.ones((1, 3)), abs=1e-5)
    assert moved(np.ones((3, 1, 3)), "agreement") == pytest.approx(np.ones((1, 3)), abs=1e-5)


def test_only_changed_rows_travel():
    before, after = np.zeros((2, 6, 10), np.float32)
    after[[1, 4], 9] = -1e-12, 1e12
    changes = Changes.between(before, after)
    assert changes.rows.tolist() == [1, 4]
    assert changes.nbytes == 2 * (10 + 8)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_divergence_is_not_rounded_away(value):
    assert not np.isfinite(moved(np.array([[[1, value]], [[1, 1]]]), "agreement")).any()


@given(st.integers(1, 10**6), st.integers(1, 64), st.integers(1, 100))
def test_rounds_give_the_workers_equal_shares(total, workers, rounds):
    trainer = Parallel(trainer=None, rounds=rounds)
    first, last = (trainer.round_size(done, total, workers) for done in (0, total))
    assert first % workers == last % workers == 0
    assert 0 < first <= last <= total / rounds + workers


@given(st.lists(st.lists(st.sampled_from(TOKENS), max_size=12), max_size=12), st.integers(2, 20), st.booleans())
def test_couples_do_not_depend_on_the_shards(sentences, count, join_adjacent):
    def couples(workers):
        found = find_couples(text, Mentions.of(text, {}), 3, join_adjacent=join_adjacent, workers=workers)
        return [(one.domain, one.places, one.opens, one.closes, one.length) for one in found]

    text, sharded = TaggedText.of_sentences(sentences), InProcess()
    sharded.shard_count = count
    assert couples(sharded) == couples(InProcess())
