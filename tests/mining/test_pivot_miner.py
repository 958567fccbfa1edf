import unicodedata
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import semsim
from semsim import SemsimError
from semsim_builtin.miners.pivot.kernels import extract
from semsim_builtin.miners.pivot.phrase_table import pivoted

ENGLISH = ["car"] * 3 + ["automobile", "wagon", "car", "", "dog"]
CZECH = ["auto"] * 4 + ["vůz"] * 2 + ["", "pes"]


@pytest.fixture
def pivot(tmp_path):
    def run(english, czech, save=lambda text: text, **options):
        for name, lines in (("en.txt", english), ("cs.txt", czech)):
            (tmp_path / name).write_bytes(save("\n".join(lines)).encode())
        overrides = {"language": "en", "miner.pivot": {"translation": tmp_path / "cs.txt", **options}}
        return semsim.run("paraphrases-pivot", corpus=tmp_path / "en.txt", overrides=overrides)

    return run


def scores(mined):
    return {frozenset(link.phrases): link.score for link in mined}


def test_a_worked_case(pivot):
    # p(automobile | car) = 3/4 * 1/4 and p(wagon | car) = 1/4 * 1/2. The other way, they are 3/4 and 1/2.
    expected = {frozenset({"car", "automobile"}): 4 * 3 / 16, frozenset({"car", "wagon"}): 4 / 8}
    english, czech = ENGLISH * 4, CZECH * 4
    assert scores(pivot(english, czech)) == {pair: 4 * score for pair, score in expected.items()}
    assert list(scores(pivot(english, czech, min_probability=0.6))) == [{"car", "automobile"}]


def test_files_as_people_save_them(pivot):
    def save(text):
        return "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n") + "\r\n\r\n"

    assert scores(pivot(ENGLISH * 4, CZECH * 4, save)) == scores(pivot(ENGLISH * 4, CZECH * 4)) != {}


def test_lines_must_match(pivot):
    with pytest.raises(SemsimError, match=r"has 8 lines, but its translation, .*cs.txt, has 7"):
        pivot(ENGLISH, CZECH[1:])
    lines = ["word " * size for size in np.random.default_rng(0).integers(1, 30, 300)]
    with pytest.raises(SemsimError, match="out of step"):
        pivot(lines[1:], lines[:-1])
    assert not pivot(["word " * 300], ["slovo"])


@given(arrays(int, (5, 4), elements=st.integers(0, 5), fill=st.nothing()))
def test_probabilities_follow_the_definition(counts):
    to_foreign, back = counts / counts.sum(1, keepdims=True).clip(1), counts.T / counts.sum(0)[:, None].clip(1)
    chances = to_foreign @ back
    expected = {
        (a, b): counts[a].sum() * chances[a, b]
        for a, b in product(range(5), repeat=2)
        if a < b and max(chances[a, b], chances[b, a]) >= 0.2001
    }
    assert {(a, b): score for a, b, score in pivoted(sparse.csr_array(counts), 0.2001)} == pytest.approx(expected)


def phrase_pairs(forward, backward, longest):
    bounds = [np.array([[0, len(side)]]) for side in (forward, backward)]
    return set(map(tuple, extract(*bounds, np.int32(forward), np.int32(backward), longest).tolist()))


@given(st.permutations(range(6)), st.integers(1, 4))
def test_phrases_are_those_that_no_word_leads_out_of(order, longest):
    spans = [(start, order[start : start + size]) for start in range(6) for size in range(1, longest + 1)]
    expected = {(start, len(span), min(span), len(span)) for start, span in spans if np.ptp(span) < len(span)}
    assert phrase_pairs(order, np.argsort(order), longest) == expected


def test_a_link_of_one_direction_counts_if_it_touches_a_sure_one():
    # "has bought" is one word in the translation. The stray link from the last word is not taken.
    assert phrase_pairs([0, 0, 1, -1, 0], [1, 2], 2) == {(0, 2, 0, 1), (2, 1, 1, 1)}


def test_the_demo():
    found = semsim.run("paraphrases-pivot").paraphrases("bought")
    assert {each.phrase for each in found[:2]} == {"acquired", "purchased"}
    seen = found[0].evidence[0]
    assert seen.sentence[seen.start : seen.end] == found[0].phrase


def test_a_slip_late_in_the_text_is_found(pivot):
    lines = ["word " * size for size in np.random.default_rng(0).integers(1, 30, 800)]
    with pytest.raises(SemsimError, match=r"out of step.*lines 601 to 800"):
        pivot(lines, [*lines[:600], *lines[601:], "extra"])


def test_untranslated_and_huge_lines_are_not_a_slip(pivot):
    english = ["word " * size for size in np.random.default_rng(0).integers(1, 30, 600)] + ENGLISH * 4
    czech = ["slovo " * line.count(" ") * (at % 2) for at, line in enumerate(english[:600])] + CZECH * 4
    english[1] = "word " * 5000
    assert frozenset({"car", "automobile"}) in scores(pivot(english, czech))
