import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

ON_LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


class Loopback:
    """A real scheduler and workers, each a process of its own."""

    def __init__(self, folder):
        self.folder, self.workers = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("dask_scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def with_workers(self, count):
        from distributed import Client

        self.workers = [worker for worker in self.workers if worker.poll() is None]
        options = ["--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", self.folder]
        self.workers += [self._start("dask_worker", self.address, *options) for _ in range(count - len(self.workers))]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return self

    def stop(self):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def _start(self, program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *ON_LOOPBACK, *map(str, arguments)]
        environment = os.environ | {"OMP_NUM_THREADS": "1", "SEMSIM_CACHE": str(self.folder / "not-shared")}
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)


@pytest.fixture(scope="session")
def clusters(tmp_path_factory):
    pytest.importorskip("distributed")
    started = []
    yield lambda: started.append(Loopback(tmp_path_factory.mktemp("dask"))) or started[-1], started
    for cluster in started:
        cluster.stop()


@pytest.fixture
def start_cluster(clusters):
    """Gives a cluster with two workers. It serves test after test, and what one kills is started again."""
    start, started = clusters
    return lambda: (started[-1] if started and started[-1].scheduler.poll() is None else start()).with_workers(2)


@pytest.fixture
def cluster(start_cluster):
    return start_cluster()


@pytest.fixture
def fresh_cache(monkeypatch, tmp_path_factory):
    """Call it between runs, or the second would find the first one's work."""
    return lambda: monkeypatch.setenv("SEMSIM_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def faults():
    return Path(__file__).with_name("faults.py")


@pytest.fixture(scope="session")
def split_corpus(topic_corpus, tmp_path_factory):
    """Files of many sizes. Some have no words, one has no last line feed, and a late one brings new words."""
    folder, lines = tmp_path_factory.mktemp("files"), topic_corpus.read_text(encoding="utf-8").splitlines(True)
    texts = ["", *("".join(lines[start : start + 500]) for start in range(0, 4000, 500)), "\n" * 60_000]
    texts += ["Žluťoučký kůň,\n\n\núpěl " * 3000, "poslední slovo"]
    for number, text in enumerate(texts):
        (folder / f"{number:02}.txt").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def events():
    """An observer plugin that keeps what it sees. Set `on_event` to interfere."""
    from semsim import hookimpl

    class Events:
        def __init__(self):
            self.seen = []
            self.on_event = lambda event: None

        @hookimpl
        def semsim_event(self, event):
            self.seen.append(event)
            self.on_event(event)

    return Events()
