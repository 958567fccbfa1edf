"""A cluster on this machine. It listens on 127.0.0.1 alone, and TLS keeps the machine's other users out."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import dask
from distributed import LocalCluster, Security
from distributed.deploy.utils import nprocesses_nthreads

from semsim.embeddings.settings import available_cores
from semsim.workers import ONE_THREAD, ClusterError

LOOPBACK = "127.0.0.1"
WORKER_SETTINGS = {
    "DASK_DISTRIBUTED__WORKER__HTTP__ROUTES": "[]",
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",  # only the dashboard reads it
}


@contextmanager
def local_cluster(count: int) -> Iterator[tuple[str, Security]]:
    """Yield the address and keys of a new cluster. A `count` of 0 leaves the number of workers to Dask."""
    cores = available_cores()
    count = count or nprocesses_nthreads(cores)[0]
    security = Security.temporary()
    with ExitStack() as stack:
        private = Path(stack.enter_context(TemporaryDirectory(prefix="semsim-cluster-")))
        (private / "key").write_text(security.tls_worker_key)
        (private / "certificate").write_text(security.tls_worker_cert)
        # Dask always opens a port for HTTP, even with no dashboard. With no routes it serves nothing.
        with dask.config.set({"distributed.scheduler.http.routes": []}):
            scheduler = LocalCluster(
                n_workers=0,
                host=LOOPBACK,
                protocol="tls",
                security=security,
                dashboard_address=f"{LOOPBACK}:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=False,
            )
        stack.enter_context(scheduler)
        workers: list[subprocess.Popen[bytes]] = []
        stack.callback(_end, workers)
        workers.extend(_start(scheduler.scheduler_address, max(cores // count, 1), private) for _ in range(count))
        while len(scheduler.scheduler.workers) < count:
            if any(worker.poll() is not None for worker in workers):
                last_words = (private / "log").read_text(errors="replace").strip().rpartition("\n")[2]
                raise ClusterError(f"a local worker did not start: {last_words}")
            time.sleep(0.02)
        yield scheduler.scheduler_address, security


def _start(address: str, threads: int, private: Path) -> "subprocess.Popen[bytes]":
    """By Dask's command: its own way to start processes would run the user's script again in each."""
    options = {
        "host": LOOPBACK,
        "dashboard-address": f"{LOOPBACK}:0",
        "nthreads": threads,
        "memory-limit": 0,
        "death-timeout": 60,
        "local-directory": private,
        "tls-ca-file": private / "certificate",
        "tls-cert": private / "certificate",
        "tls-key": private / "key",
    }
    command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", address, "--no-nanny", "--no-dashboard"]
    with (private / "log").open("ab") as log:
        return subprocess.Popen(
            [*command, *(f"--{name}={value}" for name, value in options.items())],
            env=os.environ | ONE_THREAD | WORKER_SETTINGS,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,  # Ctrl-C is for the run, which lets them finish their round
        )


def _end(workers: "list[subprocess.Popen[bytes]]") -> None:
    for worker in workers:
        worker.kill()  # they hold nothing that is still wanted
    for worker in workers:
        worker.wait()
