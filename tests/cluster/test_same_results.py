"""A cluster gives what one machine gives."""

import json
import socket
import ssl
from contextlib import suppress

import numpy as np
import psutil
import pytest

import semsim
from semsim.events import Notice, StageEnded, StageStarted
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


@pytest.mark.parametrize("recipe", ["dependency", "bilingual", "rcm-joint"])
def test_other_contexts_are_trained_on_the_cluster(cluster, small, recipe):
    overrides = small | {"training.epochs": 1}
    alone, shared = (semsim.run(recipe, overrides=overrides, cluster=at).results for at in (None, cluster.address))
    tokens = sum(epoch["tokens"] for epoch in alone["training"]["epochs"])
    assert sum(one["tokens"] for one in shared["rounds"]) == tokens > 0


def test_the_parts_of_a_combination_are_trained_on_the_cluster(cluster, topic_corpus, small, tmp_path):
    recipe = {"job": "combination", "parts": ["word2vec", "positional"]}
    semsim.run(recipe, topic_corpus, tmp_path, small | {"training.epochs": 1}, cluster=cluster.address)
    assert [results(tmp_path / "parts" / part)["rounds"][0]["workers"] for part in recipe["parts"]] == [2, 2]


@pytest.mark.parametrize("grid", [{}, {"grid": {"repeats": 1}}])
def test_relative_paths_are_those_of_the_leader(cluster, split_corpus, topics, small, tmp_path, monkeypatch, grid):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEMSIM_CACHE", "cache")
    (tmp_path / "texts").symlink_to(split_corpus)
    (tmp_path / "words.txt").write_text("\n".join(topics[0]), encoding="utf-8")
    recipe = {"extends": "word2vec", "training": {"vocabulary": "words.txt", "epochs": 1}, **grid}
    semsim.run(recipe, "texts/*.txt", "out", small, cluster=cluster.address)
    (run,) = tmp_path.glob("out/variants/*/" if grid else "out")
    assert results(run)["training"]["words"] == len(topics[0])


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [("sentence-pairs", ["not used"]), ("ppmi-svd", ["only tokenizes", "not used"]), ("word2vec", [])],
)
def test_work_that_stays_on_the_leader_is_named(cluster, events, recipe, expected):
    semsim.run(recipe, cluster=cluster.address, plugins=[events])
    said = " ".join(event.text for event in events.seen if isinstance(event, Notice))
    assert [words for words in ("only tokenizes", "not used") if words in said] == expected


def listening(*processes):
    return {one.laddr for process in processes for one in process.net_connections() if one.status == psutil.CONN_LISTEN}


def answer_without_keys(port):
    """What a client with no certificate hears, other than HTTP's 404. A Dask service that lets it in speaks first."""
    with suppress(ConnectionError), socket.create_connection(port, timeout=20) as plain:
        plain.sendall(b"GET /health HTTP/1.0\r\n\r\n")
        if (answer := plain.recv(100)).startswith(b"HTTP"):
            return b"" if b" 404 " in answer else answer
    stranger = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    stranger.check_hostname, stranger.verify_mode = False, ssl.CERT_NONE
    try:
        with socket.create_connection(port, timeout=20) as plain, stranger.wrap_socket(plain) as secured:
            return secured.recv(1)
    except (ssl.SSLError, ConnectionError):
        return b""


def test_a_local_cluster_is_private_and_ends_with_the_run(topic_corpus, small, events):
    distributed = pytest.importorskip("distributed")
    this = psutil.Process()
    earlier, other_ports, workers, ports = this.children(), listening(this), [], []

    def look(event):
        if event == StageStarted("vocabulary"):
            workers.extend(set(this.children()) - set(earlier))
            ports.extend(listening(this, *workers) - other_ports)
            assert [answer_without_keys(port) for port in ports] == [b""] * len(ports)
            scheduler = next(argument for argument in workers[0].cmdline() if argument.startswith("tls://"))
            with pytest.raises(OSError):
                distributed.Client(scheduler.replace("tls", "tcp"), timeout=0.5)

    events.on_event = look
    model = semsim.run("word2vec", topic_corpus, overrides=small, cluster="local:1", plugins=[events])
    assert model.results["rounds"]
    assert {port.ip for port in ports} == {"127.0.0.1"}
    assert not any(worker.is_running() for worker in workers)
