"""Stopping, resuming, and training further."""

import errno
import random
import shlex
import signal
import time

import numpy as np
import pytest

import semsim
from semsim import storage
from semsim.embeddings.checkpoints import CHECKPOINT
from semsim.embeddings.job import EmbeddingJob
from semsim.events import StageAdvanced

OFTEN = {"training.checkpoint_minutes": 1e-5}


class At:
    """An observer that acts once, after some chunks."""

    def __init__(self, chunks, action):
        self.chunks, self.action = chunks, action

    @semsim.hookimpl
    def semsim_event(self, event):
        if isinstance(event, StageAdvanced) and event.stage == "train":
            self.chunks -= 1
            if self.chunks == 0:
                self.action()


def interrupt_at(chunks):
    return At(chunks, lambda: signal.raise_signal(signal.SIGINT))


def stored(run):
    return (run / "model.safetensors").read_bytes()


@pytest.mark.parametrize("recipe", ["wordgramprojected", "phasewordgram", "separatestemfix"])
def test_a_resumed_run_equals_an_unbroken_one(recipe, topic_corpus, small, tmp_path):
    semsim.run(recipe, topic_corpus, tmp_path / "whole", small)
    for chunks in (1, 62, 9, 30) if recipe != "separatestemfix" else (1, 30):
        with pytest.raises(KeyboardInterrupt):
            semsim.run(recipe, topic_corpus, tmp_path / "broken", small, resume=True, plugins=[interrupt_at(chunks)])
    with pytest.raises(semsim.SemsimError, match="no finished model"):
        semsim.load(tmp_path / "broken")
    semsim.run(recipe, topic_corpus, tmp_path / "broken", small, resume=True)
    assert stored(tmp_path / "broken") == stored(tmp_path / "whole")


def long_run(corpus, out, *extra, epochs=60):
    settings = ["model.dim=20", "training.threads=1", f"training.epochs={epochs}", "training.checkpoint_minutes=0.0005"]
    return ["run", "word2vec", "--corpus", corpus, "--out", out, *(f"--set={text}" for text in settings), *extra]


def wait_for_a_checkpoint(process, run):
    path = run / "unfinished" / "checkpoint.safetensors"
    before = path.stat().st_mtime_ns if path.exists() else None
    while process.poll() is None and (not path.exists() or path.stat().st_mtime_ns == before):
        time.sleep(0.005)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_prints_the_command_to_resume(number, cli, start_process, topic_corpus, tmp_path):
    process = start_process(*long_run(topic_corpus, tmp_path / "my run"))
    wait_for_a_checkpoint(process, tmp_path / "my run")
    process.send_signal(number)
    *_, command = process.communicate()[1].splitlines()
    assert process.returncode == 130
    cli(*shlex.split(command)[1:])
    cli(*long_run(topic_corpus, tmp_path / "whole"))
    assert stored(tmp_path / "my run") == stored(tmp_path / "whole")


def test_twenty_kills_lose_neither_the_earlier_run_nor_this_one(cli, start_process, topic_corpus, tmp_path):
    run, rng = tmp_path / "run", random.Random(0)
    cli(*long_run(topic_corpus, run, epochs=1))
    earlier = {path: path.read_bytes() for path in run.iterdir()}
    for kill in range(20):
        process = start_process(*long_run(topic_corpus, run, "--resume" if kill else "--overwrite", epochs=150))
        if kill % 2 == 0:
            wait_for_a_checkpoint(process, run)
        time.sleep(rng.uniform(0, 0.06 if kill % 2 == 0 else 0.3))  # in training or saving; or while starting up
        process.kill()
        assert process.wait() == -signal.SIGKILL, process.stderr.read()
        assert all(path.read_bytes() == content for path, content in earlier.items())
    cli(*long_run(topic_corpus, run, "--resume", epochs=150))
    cli(*long_run(topic_corpus, tmp_path / "whole", epochs=150))
    assert stored(run) == stored(tmp_path / "whole")


def test_a_full_disk_keeps_the_last_checkpoint(topic_corpus, small, tmp_path, monkeypatch):
    def write_half(arrays, path, metadata):
        path.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    semsim.run("word2vec", topic_corpus, tmp_path / "whole", small)
    with monkeypatch.context() as patch, pytest.raises(semsim.SemsimError, match="No space left"):
        fill_disk = At(50, lambda: patch.setattr(storage, "save_file", write_half))
        semsim.run("word2vec", topic_corpus, tmp_path / "run", small | OFTEN, plugins=[fill_disk])
    assert CHECKPOINT.load(tmp_path / "run" / "unfinished" / "checkpoint.safetensors")["chunks_done"] > 0
    semsim.run("word2vec", topic_corpus, tmp_path / "run", small, resume=True)
    assert stored(tmp_path / "run") == stored(tmp_path / "whole")


def test_divergence_keeps_the_last_good_checkpoint(topic_corpus, small, tmp_path, monkeypatch):
    from semsim_builtin.trainers.sgd import binding

    blow_up = At(50, lambda: monkeypatch.setattr(binding, "descend", lambda *_: (np.nan, 1, 1)))
    with pytest.raises(semsim.SemsimError, match="diverged"):
        semsim.run("word2vec", topic_corpus, tmp_path, small | OFTEN, plugins=[blow_up])
    checkpoint = CHECKPOINT.load(tmp_path / "unfinished" / "checkpoint.safetensors")
    assert checkpoint["chunks_done"] > 0 and np.isfinite(checkpoint["epochs"]).all()


def test_resuming_refuses_other_settings_or_other_text(topic_corpus, small, tmp_path):
    (corpus := tmp_path / "corpus.txt").write_bytes(topic_corpus.read_bytes())
    with pytest.raises(KeyboardInterrupt):
        semsim.run("word2vec", corpus, tmp_path / "run", small, plugins=[interrupt_at(5)])
    with pytest.raises(semsim.SemsimError, match="unfinished run"):
        semsim.run("word2vec", corpus, tmp_path / "run", small)
    with pytest.raises(semsim.SemsimError, match=r"training\.window was 3 and is now 4"):
        semsim.run("word2vec", corpus, tmp_path / "run", small | {"training.window": 4}, resume=True)
    corpus.write_bytes(topic_corpus.read_bytes() + b"more\n")
    with pytest.raises(semsim.SemsimError, match="changed since the checkpoint"):
        semsim.run("word2vec", corpus, tmp_path / "run", small, resume=True)


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize("recipe", ["word2vec", "wordgramprojected", "phasewordgram", "wordstemprojected"])
def test_training_further_places_a_new_word_and_keeps_the_old(recipe, loss, topics, topic_corpus, small, tmp_path):
    options = small | {"training.loss": loss, "training.epochs": 3}
    old = semsim.run(recipe, topic_corpus, tmp_path / "old", options)
    rng = random.Random(0)
    texts = [" ".join(rng.choices(topic, k=10)) for topic in [[*topics[0], "novinka"], *topics[1:4]] * 400]
    new = semsim.run(recipe, texts, tmp_path / "new", options | {"training.start_from": tmp_path / "old"})
    assert set(new.index_to_key) == {*old.index_to_key, "novinka"}
    assert new.most_similar("novinka")[0][0] in topics[0]
    for word in topics[-1]:  # not in the new text
        np.testing.assert_array_equal(new[word][:10], old[word][:10])
    assert new.counts.sum() == old.counts.sum() + 16_000


def test_a_cap_on_the_vocabulary_never_drops_old_words(small, tmp_path):
    semsim.run("word2vec", [["a", "b"] * 5], tmp_path, small)
    options = small | {"training.start_from": tmp_path, "training.max_vocabulary": 3}
    assert semsim.run("word2vec", [["c", "d"] * 50 + ["c", "a"]], overrides=options).index_to_key == ["c", "a", "b"]


def test_a_stop_during_scoring_loses_no_training(topic_corpus, small, tmp_path, monkeypatch):
    options = small | {"keep_checkpoint": False}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(EmbeddingJob, "_scored", lambda *_: signal.raise_signal(signal.SIGINT))
        semsim.run("word2vec", topic_corpus, tmp_path, options)
    semsim.run("word2vec", topic_corpus, tmp_path, options, resume=True, plugins=[At(1, pytest.fail)])
    assert not list(tmp_path.rglob("checkpoint*"))


def test_a_stop_at_a_point_of_the_learning_curve_saves(topic_corpus, small, tmp_path, monkeypatch):
    monkeypatch.setattr("semsim.embeddings.job.evaluate", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        semsim.run("word2vec", topic_corpus, tmp_path, small | {"training.curve_points": 4})
    assert CHECKPOINT.load(tmp_path / "unfinished" / "checkpoint.safetensors")["chunks_done"] > 0


def test_training_further_needs_the_same_shape(topic_corpus, small, tmp_path):
    semsim.run("word2vec", topic_corpus, tmp_path, small)
    for change in {"model.dim": 21}, {"tokenizer": "complete"}, {"model.inputs": ["ngram"]}:
        with pytest.raises(semsim.SemsimError, match="Run its own recipe"):
            semsim.run("word2vec", topic_corpus, overrides=small | change | {"training.start_from": tmp_path})


def test_training_starts_from_given_vectors(topics, topic_corpus, small, tmp_path):
    word = topics[0][0]
    (path := tmp_path / "given.vec").write_text(f"2 3\n{word.title()} 0.1 0.2 0.3\nelsewhere 1 1 1\n", encoding="utf-8")
    options = small | {"training.start_from": path, "training.rate": 1e-9}
    np.testing.assert_allclose(
        semsim.run("word2vec", topic_corpus, overrides=options | {"model.dim": 3})[word], [0.1, 0.2, 0.3]
    )
    with pytest.raises(semsim.SemsimError, match="have 3 columns"):
        semsim.run("word2vec", topic_corpus, overrides=options)
