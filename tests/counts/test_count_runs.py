"""A count model's run is a run like any other."""

import csv
import random

import numpy as np
import pytest

import semsim
from semsim.memory import peak_megabytes

LEARNING = ["lsa", "ppmi-svd", "glove"]
METHODS = ["hal", *LEARNING]
QUICK = {"model.dim": 12, "training.threads": 1, "training.window": 3}


@pytest.fixture(scope="module")
def pairs(topics, tmp_path_factory):
    rows = [f"{one[0]}\t{other[1]}\t{int(one is other)}\n" for one in topics for other in topics[:4]]
    path = tmp_path_factory.mktemp("pairs") / "pairs.tsv"
    path.write_text("".join(rows), encoding="utf-8")
    return path


@pytest.mark.parametrize("recipe", LEARNING)
def test_learns_topics(recipe, topics):
    rng, words = random.Random(0), [word for topic in topics for word in topic]
    lines = [rng.sample(rng.choice(topics), 8) + rng.sample(words, 2) for _ in range(3000)]
    model = semsim.run(recipe, lines, overrides={"model.dim": 12, "training.threads": 2})
    assert all(model.most_similar(word, topn=1)[0][0] in topic for topic in topics for word in topic)


@pytest.mark.parametrize("recipe", METHODS)
def test_saves_repeats_and_exports(recipe, topic_corpus, topics, tmp_path, cli):
    model = semsim.run(recipe, topic_corpus, tmp_path / "run", QUICK)
    again = semsim.run(tmp_path / "run" / "recipe.yaml")
    cli("export", tmp_path / "run", tmp_path / "vectors.bin", "--format", "word2vec-binary")
    for other in again, semsim.load(tmp_path / "run"), semsim.load(tmp_path / "vectors.bin"):
        assert other.index_to_key == model.index_to_key
        np.testing.assert_array_equal(other.vectors, model.vectors)
    assert cli("neighbors", tmp_path / "run", topics[0][0].upper()).stdout


@pytest.mark.parametrize("method", METHODS)
def test_a_tiny_corpus_with_a_lonely_word(method, run):
    model = run(method, ["a b c a", "b c d", "lonely"], 50)
    assert model.vectors.shape == (5, 50)
    assert np.isfinite(model.vectors).all()
    assert model["lonely"].any() == (method == "lsa")


def test_combines_with_a_trained_model(topic_corpus):
    model = semsim.run({"job": "combination", "parts": ["ppmi-svd", "word2vec"]}, topic_corpus, overrides=QUICK)
    assert model.vector_size == 24


def test_the_comparison_has_scores_time_and_memory(topic_corpus, pairs, tmp_path, cli):
    settings = [argument for key, value in QUICK.items() for argument in ("--set", f"{key}={value}")]
    printed = cli(
        "run", "compare-methods", "--corpus", topic_corpus, "--similarity", pairs, *settings, "--out", tmp_path
    )
    assert "peak MB" in printed.stdout
    rows = list(csv.DictReader((tmp_path / "comparison.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["variant"] for row in rows] == ["word2vec", *METHODS]
    assert all(float(row["Spearman"]) and float(row["seconds"]) > 0 and float(row["megabytes"]) > 0 for row in rows)


def test_the_peak_is_that_of_its_own_block():
    with peak_megabytes() as peak:
        before, held = peak(), np.ones(100_000_000, np.uint8)
        peak()
        del held
        assert peak() > before + 80
    with peak_megabytes() as later:
        assert later() < peak() - 80


def test_check_estimates_and_refuses(topic_corpus, cli):
    assert "of memory" in cli("check", "glove", "--corpus", topic_corpus).output
    assert "Did you mean 'glove'" in cli("check", "glove", "--set", "model.method=glov", status=2).output
