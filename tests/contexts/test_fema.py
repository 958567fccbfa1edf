from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import semsim
from semsim import SemsimError

THREE_AND_ENDING = {"model.inputs": ["word", {"ending": 1}], "training.window": 1}


def every_pair(**options):
    return {**THREE_AND_ENDING, "contexts": {"fema": {"predictors": 3, **options}}}


def test_each_feature_of_a_token_predicts_each_other_one(arranged, saved):
    run = arranged("fema", saved("a.txt", "to je on\nne\n" * 40), every_pair())
    tokens = [
        "word=to ending=o word+1=je",
        "word=je ending=e word-1=to word+1=on",
        "word=on ending=n word-1=je",
        "word=ne ending=e",
    ]
    drawn = Counter(
        (feature, f"{step.outputs[0].pieces.name}={predicted}")
        for chunk in run.schedule
        for step in run.steps
        for feature, predicted in run.drawn(step, chunk)
    )
    assert drawn == Counter([pair for token in tokens for pair in permutations(token.split(), 2)] * 40)
    # Negatives come from a step's output table, and so from the predicted feature's template.
    assert [step.outputs[0].pieces.name for step in run.steps] == ["word", "ending", "word-1", "word+1"]


def test_fewer_predictors_are_an_even_sample(arranged, saved):
    path = saved("a.txt", "to je on\n" * 900)
    every, some = (arranged("fema", path, every_pair(predictors=count)).pairs() for count in (3, 1))
    assert some.keys() == every.keys()
    assert all(some[pair] == pytest.approx(count / 3, rel=0.2) for pair, count in every.items())


def test_an_input_is_the_shared_row_plus_a_row_for_each_attribute(arranged, saved):
    files = [saved(f"{word}.txt", f"{word}\n" * 70) for word in ("aa", "bb", "cc", "dd")]
    attributes = {"old": [files[0], files[3], files[1]], "news": files[1]}
    pairs = arranged("fema", files, every_pair(attributes=attributes)).pairs()
    assert {output: (rows, count) for (rows, output), count in pairs.items() if rows.startswith("word=")} == {
        "a": ("word=aa+word=aa in 'old'", 70),
        "b": ("word=bb+word=bb in 'old'+word=bb in 'news'", 70),
        "c": ("word=cc", 70),
        "d": ("word=dd+word=dd in 'old'", 70),
    }


def test_each_entry_of_the_corpus_is_a_domain_and_only_shared_rows_are_kept(arranged, saved):
    run = arranged("fema", [saved("a.txt", "to je"), saved("b.txt", "je on")], THREE_AND_ENDING)
    weights = run.random_weights()
    rows = dict(zip(run.plan.tables[0].pieces.names, weights["input.feature"], strict=True))
    assert len(rows) == 3 * 4 * 3
    expected = [
        np.concatenate(
            [rows[f"word={word}"], rows[f"ending={word[-1]}"], rows[f"word-1={word}"], rows[f"word+1={word}"]]
        )
        for word in run.vocabulary.words
    ]
    np.testing.assert_array_equal(run.plan.vectors(weights), expected)


def test_an_unseen_word_keeps_its_affixes(saved, tmp_path):
    settings = {**THREE_AND_ENDING, "model.dim": 4, "training.sample": 0}
    results = semsim.run("fema", saved("a.txt", "to je on\n" * 50), tmp_path / "run", settings).results
    model = semsim.load(tmp_path / "run")
    assert model["ne"].tolist() == [0] * 4 + model["je"][4:8].tolist() + [0] * 8
    assert results["training"]["counted_epochs"] == 1


def test_refusals(arranged, saved):
    files = [saved(f"{number}.txt", "to je on") for number in range(17)]
    with pytest.raises(SemsimError, match="at most 16 domains"):
        arranged("fema", files)
    with pytest.raises(SemsimError, match=r"1\.txt, which is not in the corpus"):
        arranged("fema", files[0], every_pair(attributes={"old": files[1]}))
    with pytest.raises(SemsimError, match="one piece, and ngram does not"):
        arranged("fema", files[0], {"model.inputs": [{"ngram": 2}]})
