"""The shared pass, against plain loops."""

import random
from types import SimpleNamespace

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semsim
from semsim import Component, SemsimError, hookimpl
from semsim.counts.contexts import Documents
from semsim.counts.counter import Counter
from semsim.counts.protocol import CountModel

LINES = st.lists(st.lists(st.sampled_from("aaabbcdefg"), min_size=1, max_size=12).map(" ".join), max_size=8)


class Spy:
    """A plugin whose count model keeps the counts that it is given."""

    def __init__(self, by_line=None):
        spy = self

        @attrs.frozen
        class Keeper(CountModel):
            def contexts(self, corpus, dim, settings):
                return (
                    super().contexts(corpus, dim, settings)
                    if by_line is None
                    else Documents.of(corpus, by_line=by_line)
                )

            def vectors(self, counts, dim, settings, progress):
                spy.counts = counts
                return np.ones((counts.size.words, dim), np.float32)

        self.component = Component("spy", Keeper)

    @hookimpl
    def semsim_count_models(self):
        return [self.component]


def spied(lines, by_line=None, **training):
    spy = Spy(by_line)
    overrides = {"model.method": "spy", "training": {"min_count": 1, **training}}
    return semsim.run("counts", lines, overrides=overrides, plugins=[spy]).index_to_key, spy.counts


def zipfian_lines(words, lines):
    rng = random.Random(0)
    names, weights = [f"w{rank}" for rank in range(words)], [1 / (rank + 1) for rank in range(words)]
    tokens = rng.choices(names, weights, k=20 * lines)
    return [" ".join(tokens[start : start + 20]) for start in range(0, len(tokens), 20)]


@given(lines=LINES, window=st.integers(1, 6), min_count=st.integers(1, 3), threads=st.integers(1, 3))
def test_windows(lines, window, min_count, threads, by_definition):
    lines = [*lines, "a b a b a b"]
    words, counts = spied(lines, window=window, min_count=min_count, threads=threads)
    weights = {"flat": lambda _: 1, "linear": lambda at: window + 1 - at, "harmonic": lambda at: 1 / at}
    for name, weight in weights.items():
        expected = by_definition(lines, words, window, weight)
        np.testing.assert_allclose(counts.matrix(name).toarray(), expected, rtol=1e-6)
        np.testing.assert_allclose(counts.symmetric(name).toarray(), expected + expected.T, rtol=1e-6)


@given(lines=LINES, min_count=st.integers(1, 3))
def test_lines_as_documents(lines, min_count):
    lines = [*lines, "a b a b a b"]
    words, counts = spied(lines, by_line=True, min_count=min_count)
    assert counts.matrix().toarray().tolist() == [[line.split().count(word) for line in lines] for word in words]


def test_rows_that_come_in_many_batches(by_definition, monkeypatch):
    monkeypatch.setattr("semsim.counts.contexts.CELLS_AT_ONCE", 50)
    lines = zipfian_lines(200, 100)
    words, counts = spied(lines, window=3)
    assert counts.matrix().has_sorted_indices
    np.testing.assert_array_equal(counts.matrix().toarray(), by_definition(lines, words, 3, lambda _: 1))


def test_the_window_models_share_one_pass(run, monkeypatch):
    passes, count = [], Counter._all_rows
    monkeypatch.setattr(Counter, "_all_rows", lambda *arguments: passes.append(1) or count(*arguments))
    lines = zipfian_lines(31, 20)
    first = run("ppmi-svd", lines)
    for method in ("glove", "hal"):
        run(method, lines, threads=2)
    np.testing.assert_array_equal(run("ppmi-svd", lines).vectors, first.vectors)
    assert len(passes) == 1
    run("hal", lines, window=2), run("hal", lines, max_vocabulary=9), run("hal", lines[1:])
    assert len(passes) == 4


def test_the_size_is_known_before_the_pass(monkeypatch):
    sizes = []
    monkeypatch.setattr(CountModel, "memory", lambda _, size, dim: sizes.append(size) or 0)
    spied(zipfian_lines(3000, 3000))
    estimate, truth = sizes
    assert estimate.cells == pytest.approx(truth.cells, rel=0.2)


@pytest.mark.parametrize("method", ["hal", "lsa", "ppmi-svd", "glove"])
def test_too_little_memory_is_refused_before_the_pass(method, run, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10_000))
    monkeypatch.setattr(Counter, "_all_rows", lambda *_: pytest.fail("counted"))
    with pytest.raises(SemsimError, match=r"of memory.*max_vocabulary"):
        run(method, zipfian_lines(300, 101))


def test_a_word_a_line_is_refused(run):
    with pytest.raises(SemsimError, match="no line of the corpus has two"):
        run("hal", [["a"], ["b"], ["a"]])
