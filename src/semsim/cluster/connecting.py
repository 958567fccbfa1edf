"""Turns the address given with `--cluster` into a cluster that is known to be fit for the job."""

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

from semsim.context import Context
from semsim.errors import OptionError, SemsimError
from semsim.job import Job
from semsim.registry import Registry

LOCAL = re.compile(r"local(?::(\d+))?")
REMOTE = re.compile(r"((tcp|tls)://)?(?!local:)[^\s/]+:\d{1,5}")
MOST_LOCAL_WORKERS = 64


@contextmanager
def connected(address: str | None, job: Job, registry: Registry) -> Iterator[Context]:
    """A context for the job, with no cluster if there is no address."""
    if address is None:
        yield Context(registry)
        return
    local_count = _local_count(address)
    if not (find_spec("distributed") and find_spec("cryptography")):
        raise SemsimError("a cluster needs Dask: pip install 'semsim-nlp[cluster]'")
    from distributed.utils import silence_logging_cmgr

    from semsim.cluster.client import Cluster
    from semsim.cluster.local import local_cluster
    from semsim.cluster.requirements import Requirements

    with ExitStack() as stack:
        stack.enter_context(silence_logging_cmgr(logging.CRITICAL + 1))  # each fault is reported once, as an error
        with Context(registry).stage("connect") as progress:
            requirements = stack.enter_context(Requirements.of(job, registry))
            security = None
            if local_count is not None:
                address, security = stack.enter_context(local_cluster(local_count))
            cluster = stack.enter_context(Cluster.at(address, security, requirements))
            team = cluster.team()
            progress.summary = f"workers: {len(team)}, threads: {sum(worker.threads for worker in team)}"
        context = Context(registry, cluster=cluster)
        yield context
        if not cluster.was_used:
            context.notify("The cluster was not used: this run had no work that can be shared out.")


def _local_count(address: str) -> int | None:
    """How many workers to start here: 0 for as many as suit the machine, and None for no local cluster."""
    if local := LOCAL.fullmatch(str(address)):
        if local[1] and not 1 <= int(local[1]) <= MOST_LOCAL_WORKERS:
            raise OptionError(f"a local cluster has 1 to {MOST_LOCAL_WORKERS} workers, not {local[1]}")
        return int(local[1] or 0)
    if not REMOTE.fullmatch(str(address)):
        raise OptionError(
            f"the cluster must be local, local:WORKERS or an address such as tcp://host:8786, not {address!r}"
        )
    return None
