import random
from collections import Counter
from functools import partial

import pytest

import semsim
from semsim import SemsimError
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
    czech = [("b", "a"), ("a", "b")]
    english = [("en:x", "en:a"), ("en:a+en:y", "en:x"), ("en:x+en:z", "en:y"), ("en:y", "en:z")]
    # `a` is a quarter of the way through its line, which is at `x`; `b`, at three quarters, is at `z`.
    czech_from_english = [("en:a+en:y", "a"), ("en:y", "b")]
    english_from_czech = [("b", "en:a"), ("b", "en:x"), ("a", "en:y"), ("a", "en:z")]
    assert run.pairs() == dict.fromkeys(czech + english + czech_from_english + english_from_czech, 60)


def test_skipgram_takes_the_window_a_word_at_a_time(parallel):
    pairs = parallel("a b c", "x", objective="skipgram").pairs()
    assert pairs == Counter([("a", "en:x"), ("c", "en:x"), ("a", "b"), ("b", "a"), ("b", "c"), ("c", "b")])


def test_the_radius_is_drawn_evenly(parallel):
    pairs = parallel("a\n" * 600, "v w x y z\n" * 600, window=2).pairs()
    assert pairs["en:w+en:y", "a"] + pairs["en:v+en:w+en:y+en:z", "a"] == 600
    assert pairs["en:w+en:y", "a"] == pytest.approx(300, abs=40)


def test_empty_lines_shift_nothing(parallel):
    run = parallel("\ufeffa a\r\n\r\n$\r\nb\r\n\r\nc c\r\n\r\n\r\n", "x\ny\nw\n\n\nz")
    assert run.pairs() == {("a", "en:x"): 1, ("c", "en:z"): 1, ("a", "a"): 2, ("c", "c"): 2}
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


def test_lines_that_are_out_of_step_are_refused(parallel):
    lines = ["a " * size + "\n" for size in random.Random(0).choices(range(1, 30), k=300)]
    assert parallel("".join(lines), "".join(lines)).vocabulary.words == ["a", "en:a"]
    with pytest.raises(SemsimError, match=r"en.txt are out of step"):
        parallel("".join(lines[1:]), "".join(lines[:-1]))


def test_the_translation_must_be_plain_text_too(arranged, saved):
    with pytest.raises(SemsimError, match=r"need plain text.*en.jsonl is read as"):
        arranged("bilingual", saved("cs.txt", "a b"), {TRANSLATION: saved("en.jsonl", '{"text": "x y"}')})


@pytest.mark.parametrize("objective", ["cbow", "skipgram"])
def test_a_word_lies_nearest_its_translation(objective, small):
    model = semsim.run("bilingual", overrides={**small, "training.objective": objective})
    slots = [[entry.split("/") for entry in slot.split()] for slot in "|".join([QUALITIES, *SCENES]).split("|")]
    slot_of = {f"en:{english}": at for at, slot in enumerate(slots) for _, english in slot}
    # The words of one slot have the same contexts, so any of their translations will do.
    found = [
        slot_of[max(slot_of, key=partial(model.similarity, czech))] == at
        for at, slot in enumerate(slots)
        for czech, _ in slot
    ]
    assert sum(found) >= 0.9 * len(found)
