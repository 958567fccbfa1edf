"""Nothing is lost or counted twice when a process dies, and an unfit cluster is named at once."""

import socket
import subprocess
import sys
import time

import attrs
import numpy as np
import pytest

import semsim
from semsim import SemsimError, cache
from semsim.cluster.connecting import connected
from semsim.embeddings.checkpoints import CHECKPOINT
from semsim.events import Notice, StageAdvanced
from semsim.experiments.inputs import INPUTS_FILE
from semsim.experiments.subruns import SubRun
from semsim.registry import installed
from semsim.run_folder import RunFolder
from semsim.runner import build_job
from semsim.workers import ClusterError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")


@pytest.fixture
def trap(tmp_path):
    (tmp_path / "trap").touch()
    return tmp_path / "trap"


def marking(trap, **options):
    trainer = {"marking": {"trap": str(trap), **options}}
    return {"model.dim": 4, "training.epochs": 1, "training.threads": 1, "training.trainer": trainer}


def chunks_trained_once(folder):
    """How many chunks the checkpoint counts, once its table is seen to hold each of them exactly once."""
    state = CHECKPOINT.load(folder / "checkpoint.safetensors")
    marks, done = state["weights"]["output.word"][:, 0], state["chunks_done"]
    assert marks == pytest.approx(1.0 * (np.arange(len(marks)) < done), abs=1e-5)
    assert sum(epoch[-1] for epoch in state["epochs"]) == done
    return done


def notices(events):
    return " ".join(event.text for event in events.seen if isinstance(event, Notice))


def test_a_worker_dies_in_a_shard(cluster, fresh_cache, faults, trap, split_corpus, small, tmp_path):
    overrides = small | {"tokenizer": {"fatal": str(trap)}}
    for name, address in (("shared", cluster.address), ("alone", None)):
        fresh_cache()
        semsim.run("word2vec", split_corpus, tmp_path / name, overrides, cluster=address, plugins=[faults])
        assert not trap.exists()
    assert sum(worker.poll() is None for worker in cluster.workers) == 1
    assert (tmp_path / "shared/vocabulary.tsv").read_bytes() == (tmp_path / "alone/vocabulary.tsv").read_bytes()


def test_a_worker_dies_in_a_round(cluster, faults, trap, topic_corpus, events, tmp_path):
    out = tmp_path / "out"
    model = semsim.run("word2vec", topic_corpus, out, marking(trap), cluster=cluster.address, plugins=[faults, events])
    assert "A worker was lost" in notices(events)
    assert chunks_trained_once(out) >= 64
    assert {one["workers"] for one in model.results["rounds"]} == {2, 1}


def test_a_worker_dies_in_a_run_of_a_grid(cluster, faults, trap, topic_corpus, events, tmp_path):
    recipe = {"extends": "word2vec", "grid": {"repeats": 3, "keep_models": True}, "keep_checkpoint": True}
    out, overrides = tmp_path / "out", marking(trap) | {"training.checkpoint_minutes": 1e-6}
    rows = semsim.run(recipe, topic_corpus, out, overrides, cluster=cluster.address, plugins=[faults, events])
    assert "lost its worker" in notices(events)
    assert rows[0]["runs"] == 3
    assert [chunks_trained_once(run.parent) >= 64 for run in out.glob("variants/*/results.json")] == [True] * 3


def test_ctrl_c_stops_and_saves_the_runs_on_the_workers(cluster, faults, topic_corpus, events, tmp_path):
    def interrupt(event):
        if isinstance(event, StageAdvanced) and event.stage.endswith("train"):
            raise KeyboardInterrupt

    recipe, out = {"extends": "word2vec", "grid": {"repeats": 1}, "keep_checkpoint": True}, tmp_path / "out"
    (brake := tmp_path / "brake").touch()
    arguments = recipe, topic_corpus, out, marking(tmp_path / "none", brake=str(brake)) | {"grid.keep_models": True}
    events.on_event = interrupt
    with pytest.raises(KeyboardInterrupt):
        semsim.run(*arguments, cluster=cluster.address, plugins=[faults, events])
    assert 0 < chunks_trained_once(next(out.glob("unfinished/variants/*/unfinished"))) < 64
    brake.unlink()
    semsim.run(*arguments, cluster=cluster.address, plugins=[faults], resume=True)
    assert chunks_trained_once(next(out.glob("variants/*/results.json")).parent) >= 64


def test_resumes_after_the_scheduler_dies(start_cluster, cli, faults, trap, topic_corpus, tmp_path):
    first, out = start_cluster(), tmp_path / "out"
    trap.write_text(str(first.scheduler.pid))
    settings = [f"--set={key}={value}" for key, value in marking(trap).items()]
    arguments = ["run", "word2vec", "--corpus", topic_corpus, "--plugin", faults, "--out", out, *settings]
    message = cli(*arguments, "--cluster", first.address, status=2).stderr
    assert "lost the Dask scheduler" in message
    assert "--resume" in message
    assert 0 < chunks_trained_once(out / "unfinished") <= 40
    cli(*arguments, "--cluster", start_cluster().address, "--resume")
    assert chunks_trained_once(out) >= 64


def test_an_unreachable_scheduler_is_named_within_seconds(cli, monkeypatch, tmp_path):
    pytest.importorskip("distributed")
    monkeypatch.setattr("semsim.cluster.client.SECONDS_TO_CONNECT", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address, started = f"127.0.0.1:{closed.getsockname()[1]}", time.monotonic()
        message = cli("run", "word2vec", "--cluster", address, "--out", tmp_path / "out", status=2).stderr
    assert f"cannot reach a Dask scheduler at {address}" in message
    assert time.monotonic() - started < 20
    assert not (tmp_path / "out").exists()


def test_tls_without_keys_names_the_settings(cluster, cli):
    message = cli("run", "word2vec", "--cluster", cluster.address.replace("tcp", "tls"), status=2).stderr
    assert "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT" in message


def test_a_worker_that_lacks_a_test_set_of_a_grid_is_blamed(cluster, topic_corpus, small, tmp_path):
    from semsim.experiments.spreading import Spread  # imports Dask

    (questions := tmp_path / "questions.txt").write_text(": a\nb c d e\n")
    recipe = {"extends": "word2vec", "grid": {"repeats": 1}, "evaluate": [{"analogy": str(questions)}]}
    with connected(cluster.address, job := build_job(recipe, str(topic_corpus), small, installed()), installed()) as on:
        runs = {SubRun("only", RunFolder(tmp_path / "only")): job.variants[0].jobs[0]}
        (tmp_path / INPUTS_FILE).touch()
        questions.unlink()
        with pytest.raises(ClusterError, match=r"a worker lacks something that only needs.*questions\.txt"):
            Spread(runs, on.cluster, on).wait_for(runs)


def test_a_worker_can_join_after_the_cache_is_pruned(cluster, fresh_cache, topic_corpus):
    fresh_cache()
    with connected(cluster.address, build_job("word2vec", str(topic_corpus), {}, installed()), installed()) as context:
        cache.clear()
        cluster.workers[0].kill()
        cluster.workers[0].wait()
        while len(context.cluster.threads_by_address()) > 1:
            time.sleep(0.05)
        cluster.with_workers(2)
        assert len(context.cluster.team()) == 2


def test_a_worker_that_lacks_a_plugin_is_named(cluster, faults, topic_corpus, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(faults.parent)
    only_here = __import__("faults")
    with pytest.raises(SemsimError, match=r"worker tcp://127\.0\.0\.1.* lacks the plugin with the trainer 'marking'"):
        semsim.run(
            "word2vec", topic_corpus, None, marking(tmp_path / "x"), cluster=cluster.address, plugins=[only_here]
        )


def test_each_difference_of_a_worker_is_named(topic_corpus, tmp_path):
    from semsim.cluster.requirements import Requirements

    differences = {
        "another version of semsim": {"core": "other"},
        "does not share the cache": {"mark": tmp_path / "none"},
        "lacks the corpus file": {"corpus_sizes": ((topic_corpus, 1),)},
        "lacks the plugin file": {"plugin_files": (tmp_path / "none.py",)},
        "another version of the trainer 'sgd'": {"components": (("trainer", "sgd", "other"),)},
    }
    with Requirements.of(build_job("compare-main", str(topic_corpus), {}, installed()), installed()) as requirements:
        requirements.meet()
        assert ("architecture", "projected") in [component[:2] for component in requirements.components]
        assert requirements.corpus_sizes == ((topic_corpus, topic_corpus.stat().st_size),)
        for message, change in differences.items():
            with pytest.raises(SemsimError, match=message):
                attrs.evolve(requirements, **change).meet()


@pytest.mark.parametrize("address", ["", "lokal", "local:0", "local:1000", "local:two", "http://127.0.0.1:1"])
def test_a_wrong_address_is_refused(cli, address):
    message = cli("run", "word2vec", "--cluster", address, status=2).stderr
    assert "the cluster must be local" in message or "a local cluster has 1 to" in message


def test_one_machine_needs_no_dask(topic_corpus):
    script = f"""
import sys; sys.modules["distributed"] = sys.modules["dask"] = None
import semsim
semsim.run("word2vec", {str(topic_corpus)!r}, overrides={{"model.dim": 4, "training.trainer": "parallel"}})
semsim.run("word2vec", cluster="local")
"""
    errors = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert errors.strip().endswith("pip install 'semsim-nlp[cluster]'")
