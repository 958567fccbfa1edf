"""Each measure against its definition."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from semsim import SemsimError
from semsim.sentence_pairs.batch import Batch, Lexicon, words_of
from semsim.sentence_pairs.features import Feature, columns_of
from semsim.sentence_pairs.pairs import Pair
from semsim.sentence_pairs.units import Units
from semsim_builtin.sentence_pairs.links import Links
from semsim_builtin.sentence_pairs.surface import Details, Order, Overlap, common_subsequence
from semsim_builtin.sentence_pairs.vectors import Vectors

RARITY = math.log(2)
sequences = st.lists(st.integers(0, 3), max_size=9)


@given(st.lists(st.tuples(sequences, sequences), min_size=1, max_size=5), st.integers(1, 4))
def test_an_ngram_is_found_only_in_its_own_pair(pairs, size):
    sentences = [sentence for pair in pairs for sentence in pair]
    grams = [[each[at : at + size] for at in range(len(each) - size + 1)] for each in sentences]
    units = Units.of(np.array([item for each in sentences for item in each]), list(map(len, sentences))).ngrams(size)
    assert units.found.tolist() == [gram in grams[at ^ 1] for at, own in enumerate(grams) for gram in own]
    assert units.total().ravel().tolist() == list(map(len, grams))


@given(sequences, sequences)
def test_common_subsequence_equals_the_table(first, second):
    table = np.zeros((len(first) + 1, len(second) + 1), int)
    for i, j in np.ndindex(len(first), len(second)):
        table[i + 1, j + 1] = table[i, j] + 1 if first[i] == second[j] else max(table[i, j + 1], table[i + 1, j])
    assert common_subsequence(first, second) == table[-1, -1]


def test_words():
    assert words_of("Didn’t pay\N{NO-BREAK SPACE}$1,200.50, Nova\u0301k?") == ["Did", "n't", "pay", "1,200.50", "Novák"]


def test_rarity_counts_pairs():
    lexicon = Lexicon("en", None).counted([Pair("A a b", "a"), Pair("c", "a")])
    assert lexicon.counts == {"a": 2, "b": 1, "c": 1}
    assert [lexicon.rarity(word) for word in "az"] == approx([math.log(12 / 7), math.log(12 / 5)])


def test_overlap(measure):
    measured = measure(Overlap(), "The dogs chased a cat.", "the dog chased")
    assert measured["words"] == approx([2 / 5, 2 / 3])
    assert [measured[f"{size}-grams"] for size in (1, 2, 3, 4)] == [[3 / 5, 1], [2 / 4, 1], [1 / 3, 1], [0, 1]]
    assert measured["content"] == approx([2 / 3, 1])
    assert measured["missing"] == approx([math.sqrt(2 * RARITY), 0])
    assert measure(Overlap(), "Cats", "cat")["letters"] == approx([2 / 4, 2 / 3])


def test_order(measure):
    measured = measure(Order(), "red green blue, one of two", "blue red green of")
    assert measured["subsequence"] == approx([3 / 6, 3 / 4])
    assert measured["found stretch"] == approx([3 / 6, 1])
    assert measured["missing stretch"] == approx([math.sqrt(2), 0])  # a shared `of` does not end it


def test_details(measure):
    measured = measure(Details(), "The firm Orbex didn't pay 1,000 or 2.5", "Talmon and Orbex paid 1000")
    assert measured == {
        "missing numbers": [1, 0],
        "shared numbers": [1, 1],
        "missing names": [0, 1],
        "shared names": [1, 1],
        "negation": 1,
    }


def test_vectors(measure, vector_file):
    measured = measure(Vectors(model=vector_file), "Orbex bought", "Orbex acquired it")
    assert measured["cosine"] == measured["cosine of the missing"] == approx(0.8, abs=1e-3)
    assert measured["nearest"] == approx([1.8 / 2, 1.8 / 3], abs=1e-3)
    assert measured["nearest to the missing"] == approx([0.8, 0.4], abs=1e-3)
    assert measured["distance"] == approx([math.sqrt(0.2 * RARITY), math.sqrt(1.2 * RARITY)], abs=1e-3)
    assert measure(Vectors(model=vector_file), "bought sold lost", "bought")["cosine"] == approx(-0.8, abs=1e-3)


@pytest.mark.parametrize(
    ("first", "second", "top", "linked"),
    [
        ("X bought Y", "X acquires Y", None, 1),
        ("X is buying Y", "X acquired Y", None, 1),
        ("X rose", "X fell", None, 0),
        ("bought acquired", "X acquired", None, 0),
        ("its units", "its division", None, 1),
        ("its units", "its division", 1, 0),
    ],
)
def test_links(measure, link_file, first, second, top, linked):
    assert measure(Links(run=link_file, top=top), first, second)["linked"] == [linked, linked]


def test_sentences_without_words_have_finite_measures(measure, vector_file, link_file):
    for feature in (Overlap(), Order(), Details(), Vectors(model=vector_file), Links(run=link_file)):
        measure(feature, "a", "b")
        columns = columns_of(feature, Batch([Pair("...", "?")], Lexicon("en", None)), symmetric=True)
        assert np.isfinite(list(columns.values())).all()


def test_a_plugin_that_gives_nan_is_named():
    class Broken(Feature):
        def measure(self, batch):
            return {"odd": [math.nan]}

    with pytest.raises(SemsimError, match=r"Broken .* 'odd'"):
        columns_of(Broken(), Batch([Pair("a", "b")], Lexicon("en", None)), symmetric=True)


def test_a_contraction_in_capitals_is_a_negation(measure):
    assert measure(Details(), "THEY DON’T SELL", "They sell")["negation"] == 1
