"""A cluster gives what one machine gives."""

import json

import numpy as np
import psutil
import pytest

import semsim
from semsim.events import StageEnded, StageStarted
from semsim.registry import installed
from semsim.runner import build_job

MINED = ("couples.xml", "paraphrases.xml", "paraphrases.jsonl")


def results(folder):
    return json.loads((folder / "results.json").read_text())


def topic_accuracy(model, topics):
    nearest = [(model.most_similar(word, topn=1)[0][0], topic) for topic in topics for word in topic]
    return np.mean([word in topic for word, topic in nearest])


@pytest.mark.parametrize("tokenizer", ["partial", "complete"])
def test_the_encoded_corpus_is_the_same(cluster, fresh_cache, split_corpus, tokenizer):
    from semsim.cluster.connecting import connected

    def encoded(address):
        fresh_cache()
        job = build_job("word2vec", str(split_corpus), {"tokenizer": tokenizer}, installed())
        with connected(address, job, installed()) as context:
            return job.prepare_corpus(context)

    alone, shared = encoded(None), encoded(cluster.address)
    assert shared.folder != alone.folder
    assert (shared.key, shared.words) == (alone.key, alone.words)
    assert np.array_equal(shared.counts, alone.counts)
    assert np.array_equal(shared.tokens, alone.tokens)


def test_a_corpus_without_words_is_refused(cluster, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("\n \n")
    with pytest.raises(semsim.SemsimError, match="has no words"):
        semsim.run("word2vec", corpus=tmp_path, cluster=cluster.address)


@pytest.mark.parametrize("recipe", ["wordgramprojected", "phasewordgram"])
def test_training_passes_over_the_same_text_and_learns_as_much(cluster, topic_corpus, topics, small, tmp_path, recipe):
    overrides = small | {"training.epochs": 3}
    semsim.run(recipe, topic_corpus, tmp_path / "alone", overrides)
    model = semsim.run(recipe, topic_corpus, tmp_path / "shared", overrides, cluster=cluster.address)
    assert (tmp_path / "shared/vocabulary.tsv").read_bytes() == (tmp_path / "alone/vocabulary.tsv").read_bytes()
    assert topic_accuracy(model, topics) > 0.95
    alone, shared = (results(tmp_path / name)["training"]["epochs"] for name in ("alone", "shared"))
    assert [epoch["tokens"] for epoch in shared] == [epoch["tokens"] for epoch in alone]
    assert shared[-1]["loss"] == pytest.approx(alone[-1]["loss"], rel=0.02)
    rounds = results(tmp_path / "shared")["rounds"]
    assert sum(one["tokens"] for one in rounds) == sum(epoch["tokens"] for epoch in alone)
    assert all(one["workers"] == 2 and one["bytes"] > 0 for one in rounds)


def test_text_from_python_is_trained_on_the_cluster(cluster, topic_corpus, topics, small):
    lines = iter(topic_corpus.read_text(encoding="utf-8").splitlines())
    model = semsim.run("word2vec", lines, overrides=small | {"training.epochs": 3}, cluster=cluster.address)
    assert model.results["rounds"]
    assert topic_accuracy(model, topics) > 0.95


@pytest.mark.parametrize("recipe", ["paraphrases", "paraphrases-thesis"])
def test_couples_and_links_are_the_same(cluster, fresh_cache, monkeypatch, tmp_path, recipe):
    monkeypatch.setattr(installed().find("tagger", "capitals"), "shard_characters", 20_000)
    monkeypatch.setenv("SEMSIM_CORES", "1")  # the ranked miner trains vectors, which repeat only on one thread
    for name, address in (("alone", None), ("shared", cluster.address)):
        fresh_cache()
        assert len(semsim.run(recipe, out=tmp_path / name, cluster=address))
    for name in MINED:
        assert (tmp_path / "shared" / name).read_bytes() == (tmp_path / "alone" / name).read_bytes()


def test_a_grid_is_spread_over_the_workers(cluster, topic_corpus, small, events, tmp_path):
    variants = ["word2vec", "wordgramprojected", {"name": "wild", "training.rate": 1e6}, "ngram-word"]
    recipe = {"grid": {"variants": variants, "keep_models": True}}
    semsim.run(recipe, topic_corpus, tmp_path / "alone", small)
    rows = semsim.run(recipe, topic_corpus, tmp_path / "shared", small, cluster=cluster.address, plugins=[events])
    assert [row["runs"] for row in rows] == [1, 1, 0, 1]
    for name in ("word2vec", "wordgramprojected", "ngram-word"):
        alone, shared = (semsim.load(tmp_path / run / "variants" / name).vectors for run in ("alone", "shared"))
        assert np.array_equal(alone, shared)
    started, ended = (
        [event.stage for event in events.seen if type(event) is kind] for kind in (StageStarted, StageEnded)
    )
    assert "wordgramprojected: train" in started
    assert sorted(started) == sorted(ended)


def test_a_local_cluster_is_private_and_ends_with_the_run(topic_corpus, small, events):
    distributed = pytest.importorskip("distributed")
    this = psutil.Process()
    earlier, workers, ports = this.children(), [], []

    def look(event):
        if event == StageStarted("vocabulary"):
            workers.extend(set(this.children()) - set(earlier))
            sockets = [socket for process in (this, *workers) for socket in process.net_connections()]
            ports.extend(socket.laddr for socket in sockets if socket.status == psutil.CONN_LISTEN)
            scheduler = next(argument for argument in workers[0].cmdline() if argument.startswith("tls://"))
            with pytest.raises(OSError):
                distributed.Client(scheduler.replace("tls", "tcp"), timeout=0.5)

    events.on_event = look
    model = semsim.run("word2vec", topic_corpus, overrides=small, cluster="local:1", plugins=[events])
    assert model.results["rounds"]
    assert {port.ip for port in ports} == {"127.0.0.1"}
    assert not any(worker.is_running() for worker in workers)
