"""Whole runs, and what stops them."""

import json
import os
import subprocess
import sys

import numpy as np
import psutil
import pytest

import semsim
from semsim.embeddings.checkpoints import CHECKPOINT
from semsim.embeddings.schedule import Tally
from semsim.registry import installed


def test_one_thread_and_a_seed_give_the_same_bytes(topic_corpus, small, tmp_path):
    for name, seed in ("first", 5), ("again", 5), ("other", 6):
        semsim.run("wordgramprojected", topic_corpus, tmp_path / name, small | {"training.seed": seed})
    first, again, other = ((tmp_path / name / "model.safetensors").read_bytes() for name in ("first", "again", "other"))
    assert first == again != other


@pytest.mark.parametrize("threads", [1, 3])
def test_a_run_reports_every_token_of_one_long_line_and_a_falling_loss(topic_corpus, small, tmp_path, threads):
    tokens = topic_corpus.read_text(encoding="utf-8").split()
    semsim.run("word2vec", [tokens], tmp_path / "run", small | {"training.threads": threads})
    epochs = json.loads((tmp_path / "run" / "results.json").read_text())["training"]["epochs"]
    assert [epoch["tokens"] for epoch in epochs] == [len(tokens)] * 2
    assert 0 < epochs[1]["loss"] < epochs[0]["loss"] < 11 * np.log(2)


@pytest.mark.parametrize("objective", ["skipgram", "cbow"])
@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize(
    "words", [["a", "b"], ["x" * 3000, "ha" * 2000, str(7**3000), "short", "words"]], ids=["two", "long"]
)
def test_odd_vocabularies_train_at_the_default_rate(words, objective, loss):
    lines = np.random.default_rng(0).choice(words, (100, 12)).tolist()
    options = {"model.dim": 8, "training": {"objective": objective, "loss": loss, "sample": 0}}
    assert np.abs(semsim.run("wordgramprojected", lines, overrides=options).vectors).max() < 100


def test_the_loss_keeps_counting_past_the_precision_of_float32(bench, topic_corpus, small):
    bench = bench("word2vec", topic_corpus, small)
    tally = bench.train(bench.schedule[0])
    assert Tally(loss=2.0**36).plus(tally).loss - 2**36 == pytest.approx(tally.loss)


def test_the_demo_runs_and_says_how_to_go_on(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli("run", "wordgramprojected", "--set", "model.dim=32")
    assert "scores mean nothing" in result.stderr and "--corpus" in result.stderr
    assert "questions seen" in result.stdout and "\x1b" not in result.output
    names = {path.name for path in (tmp_path / "runs" / "wordgramprojected").iterdir()}
    assert names >= {"recipe.yaml", "model.safetensors", "results.json", "report.html"}


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        (None, [], "no file matches"),
        (b"", [], "is empty"),
        (b"\n $ * \n", [], "is empty"),
        ("a b\npříliš".encode("cp1250"), [], "line 2: this is not utf-8"),
        (b"a " * 50, [], "at least 2 words"),
        (b"a\nb\n" * 50, [], "nothing was trained"),
        (b"a b " + b"x" * 10_001, [], "longer than 10,000 bytes"),
        (b"a b " * 50, ["training.threads=-1"], "training.threads: must be at least 1"),
        (b"a b " * 50, ["training.windw=3"], "Did you mean 'window'?"),
        (b"a b c d a c " * 3000, ["training.rate=10"], "Lower training.rate"),
        (b"a b c d a c " * 3000, ["training.rate=1e30", "training.loss=hierarchical"], "Lower training.rate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_names_its_cause_and_leaves_no_model(cli, tmp_path, text, settings, cause):
    if text is not None:
        (tmp_path / "corpus.txt").write_bytes(text)
    settings = [part for setting in ["training.sample=0", *settings] for part in ("--set", setting)]
    result = cli("run", "word2vec", "--corpus", tmp_path / "corpus.txt", "--out", tmp_path / "run", *settings, status=2)
    assert cause in result.stderr
    assert not (tmp_path / "run").exists()


def test_a_model_too_large_for_memory_or_disk_is_refused(topic_corpus, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(semsim.SemsimError, match=r"needs 77 MB of memory"):
        patch.setattr(psutil, "virtual_memory", lambda real=psutil.virtual_memory: real()._replace(available=10**7))
        semsim.run("word2vec", topic_corpus, overrides={"model.dim": 100_000})
    monkeypatch.setattr("shutil.disk_usage", lambda path: psutil.disk_usage(str(path))._replace(free=10**7))
    with pytest.raises(semsim.SemsimError, match="of disk"):
        semsim.run("word2vec", topic_corpus, tmp_path / "run", {"model.dim": 100_000})


def test_the_vocabulary_is_saved_capped_and_read_back(tmp_path, small):
    lines = [["a"] * 4 + ["b"] * 3 + ["c"] * 2 + ["d"]] * 10
    semsim.run("word2vec", lines, tmp_path / "run", small | {"training.max_vocabulary": 3})
    assert (tmp_path / "run" / "vocabulary.tsv").read_text() == "a\t40\nb\t30\nc\t20\n"
    listed = {"training.vocabulary": tmp_path / "run" / "vocabulary.tsv"}
    assert semsim.run("word2vec", [["d"] * 9 + ["c", "c", "a"]], overrides=small | listed).index_to_key == ["c", "a"]


def test_a_second_run_compiles_nothing(topic_corpus, small, tmp_path):
    script = f"""
import numba.core.event, semsim
with numba.core.event.install_recorder("numba:compile") as recorder:
    for loss in "negative", "hierarchical":
        semsim.run("wordgramprojected", {str(topic_corpus)!r}, overrides={small!r} | {{"training.loss": loss}})
print(len(recorder.buffer))
"""
    for number in range(2):
        environment = os.environ | {"SEMSIM_CACHE": str(tmp_path / str(number))}
        compiled = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert compiled == "0\n"


def test_the_headline_model_on_real_czech_beats_words_alone(shared_data):
    corpus = shared_data / "cs" / "general" / "mlp_books.txt.gz"
    questions = shared_data / "cs" / "analogy" / "czech_emb_corpus_no_phrase.txt"
    words, subwords = (
        semsim.run(recipe, corpus, overrides={"model.dim": 100}).evaluate(analogy=questions)["analogy"][0]["total"]
        for recipe in ("word2vec", "wordgramprojected")
    )
    assert subwords > words + 0.2


def test_output_vectors_are_centred_scaled_and_added(topic_corpus, small, tmp_path):
    model = semsim.run("word2vec", topic_corpus, tmp_path, small | {"model.outputs": 0.5})
    weights = CHECKPOINT.load(tmp_path / "checkpoint.safetensors")["weights"]
    own, centred = weights["input.word"], weights["output.word"] - weights["output.word"].mean(axis=0)
    expected = own + 0.5 * centred * np.linalg.norm(own) / np.linalg.norm(centred)
    np.testing.assert_allclose(model.vectors, expected, atol=1e-5)
    unsaved = semsim.run("word2vec", topic_corpus, overrides=small | {"model.outputs": 0.5})
    np.testing.assert_array_equal(unsaved.vectors, model.vectors)


@pytest.mark.parametrize(
    ("recipe", "loss"), [("word2vec", "hierarchical"), ("ngramonly", "negative"), ("cwindow", "negative")]
)
def test_output_vectors_that_are_not_a_words_own_are_refused(recipe, loss, topic_corpus):
    with pytest.raises(semsim.SemsimError, match=r"model\.outputs needs"):
        semsim.run(recipe, topic_corpus, overrides={"model.outputs": 1, "training.loss": loss})


def test_predicting_pieces_that_no_word_has_is_refused(topic_corpus, small, monkeypatch):
    monkeypatch.setattr(installed().find("decomposer", "ngram"), "pieces", lambda *_: [])
    with pytest.raises(semsim.SemsimError, match="no word has any ngram pieces"):
        semsim.run("ngramonly", topic_corpus, overrides=small)
