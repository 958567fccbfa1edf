from collections import Counter

import pytest

import semsim
from semsim import SemsimError
from semsim.embeddings.examples import Windows
from semsim_builtin.datasets.demo.annotated import QUALITIES, SCENES

TRANSLATION = "contexts.bilingual.translation"


@pytest.fixture
def parallel(arranged, saved):
    def arrange(first, second, **training):
        settings = {f"training.{key}": value for key, value in {"window": 1, **training}.items()}
        return arranged("bilingual", saved("cs.txt", first), {TRANSLATION: saved("en.txt", second), **settings})

    return arrange


def test_the_four_predictions(parallel):
    run = parallel("a b\n" * 60, "a x y z\n" * 60)
    within, across = run.plan.steps
    assert within.examples == Windows()
    assert (within.inputs, within.outputs) == (across.inputs, across.outputs)
    assert "".join(run.corpus.text()).startswith("a b\nen:a en:x en:y en:z\n\na b\n")  # no window has both languages
    # `a` is a quarter of the way through its line, which is at `x`; `b`, at three quarters, is at `z`.
    expected = [("en:a+en:x+en:y", "a"), ("en:y+en:z", "b"), *(("a+b", f"en:{word}") for word in "axyz")]
    assert run.pairs() == dict.fromkeys(expected, 60)


def test_skipgram_takes_the_window_a_word_at_a_time(parallel):
    pairs = parallel("a b", "x", objective="skipgram").pairs()
    assert pairs == Counter([("en:x", "a"), ("en:x", "b"), ("a", "en:x"), ("b", "en:x")])


def test_the_radius_is_drawn_evenly(parallel):
    pairs = parallel("a\n" * 600, "v w x y z\n" * 600, window=2).pairs()
    assert pairs["en:w+en:x+en:y", "a"] + pairs["en:v+en:w+en:x+en:y+en:z", "a"] == 600
    assert pairs["en:w+en:x+en:y", "a"] == pytest.approx(300, abs=40)


def test_empty_lines_shift_nothing(parallel):
    run = parallel("\ufeffa\r\n\r\n$\r\nb\r\n\r\nc\r\n\r\n\r\n", "x\ny\nw\n\n\nz")
    assert run.pairs() == Counter([("en:x", "a"), ("a", "en:x"), ("en:z", "c"), ("c", "en:z")])
    assert {"b", "en:y", "en:w"} < set(run.vocabulary.words)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("a\nb\n", "x\n", "en.txt ends before line 2 of .*cs.txt"),
        ("a\n", "x\n\ny", "cs.txt ends before line 3 of .*en.txt"),
        ("a\n\n", "\nx\n", "no line has words both"),
    ],
)
def test_files_that_do_not_match(first, second, message, parallel):
    with pytest.raises(SemsimError, match=message):
        parallel(first, second)


@pytest.mark.parametrize("objective", ["cbow", "skipgram"])
def test_a_word_lies_nearest_its_translation(objective, small):
    model = semsim.run("bilingual", overrides={**small, "training.objective": objective})
    lexicon = dict(entry.split("/") for entry in " ".join([QUALITIES, *SCENES]).split() if entry != "|")
    found = [max(lexicon.values(), key=lambda other: model.similarity(word, f"en:{other}")) for word in lexicon]
    assert sum(map(str.__eq__, found, lexicon.values())) >= 0.75 * len(lexicon)  # chance is 1 in 36
