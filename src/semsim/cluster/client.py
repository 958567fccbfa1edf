"""A run's connection to a Dask scheduler. Whatever it waits for, it notices when a worker or the scheduler is lost."""

import asyncio
import concurrent.futures
import json
import secrets
import time
import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

import attrs
import cloudpickle
import distributed

from semsim import events
from semsim.cluster import tasks
from semsim.cluster.requirements import Requirements
from semsim.cluster.tasks import Worker, WorkerLostError
from semsim.workers import SHARDS_A_WORKER, ClusterError, Result, Workers

SECONDS_TO_CONNECT = 5
SECONDS_WITHOUT_WORKERS = 15
SECONDS_BETWEEN_LOOKS = 0.2
TLS_SETTINGS = ", ".join(f"DASK_DISTRIBUTED__COMM__TLS__{key}" for key in ("CA_FILE", "CLIENT__CERT", "CLIENT__KEY"))


@attrs.frozen(eq=False)
class Task:
    """Its result stays on its worker for as long as this object lives."""

    future: distributed.Future[Any]
    worker: Worker | None

    def is_done(self) -> bool:
        return self.future.done()

    def cancel(self) -> None:
        self.future.release()


@attrs.define(eq=False)
class Cluster(Workers):
    address: str
    requirements: Requirements
    _client: distributed.Client
    topic: str = attrs.field(factory=lambda: f"semsim-{secrets.token_hex(8)}")
    """Where a `tasks.Reporter` sends events."""
    was_used: bool = False
    _reports: deque[str] = attrs.field(factory=deque)
    _deserted_since: float | None = None

    @classmethod
    @contextmanager
    def at(cls, address: str, security: distributed.Security | None, requirements: Requirements) -> Iterator[Self]:
        if address.startswith("tls://") and not (security or _has_own_keys()):
            raise ClusterError(f"{address} needs this machine's keys. Name their files in {TLS_SETTINGS}.")
        try:
            client = distributed.Client(address, security=security, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except Exception as error:  # also those of TLS, and of a service that is not Dask
            raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error.__cause__ or error}") from error
        try:
            cluster = cls(address, requirements, client)
            with cluster._talking():
                client.subscribe_topic(cluster.topic, lambda stamped: cluster._reports.append(stamped[1]))
                try:
                    client.run_on_scheduler(bool, [tasks.call])
                except ImportError as error:
                    raise ClusterError(f"the scheduler at {address} lacks semsim: {error}") from error
            yield cluster
        finally:
            client.close()

    @property
    def shard_count(self) -> int:
        return SHARDS_A_WORKER * max(sum(self.threads_by_address().values()), 1)

    def start(self, call: Callable[[], Result]) -> Callable[[], Result]:
        task = self.submit(call)
        return lambda: self.results([task])[0]

    def threads_by_address(self) -> dict[str, int]:
        """The workers that are there now. Having none for long is an error."""
        with self._talking():
            threads: dict[str, int] = self._client.nthreads()
        self._deserted_since = None if threads else self._deserted_since or time.monotonic()
        if self._deserted_since and time.monotonic() - self._deserted_since > SECONDS_WITHOUT_WORKERS:
            raise ClusterError(f"the scheduler at {self.address} has had no workers for {SECONDS_WITHOUT_WORKERS} s")
        return threads

    def team(self) -> list[Worker]:
        """Every worker, once each has shown that it is fit for the run."""
        while not self.threads_by_address():
            time.sleep(SECONDS_BETWEEN_LOOKS)
        self._renew_mark()
        with self._talking():
            answers = self._client.run(tasks.enrol, self.requirements, on_error="return")
        present = self.threads_by_address()
        for address, answer in answers.items():
            if isinstance(answer, ClusterError):
                raise answer
            if isinstance(answer, Exception) and address in present:
                raise ClusterError(f"the worker {address} cannot take part: {answer}") from answer
        return [answers[address] for address in sorted(answers.keys() & present.keys())] or self.team()

    def is_whole(self, team: Collection[Worker]) -> bool:
        """Whether no worker has come or gone since `team` was formed."""
        return bool(team) and self.threads_by_address().keys() == {worker.address for worker in team}

    def submit(self, function: Callable[..., Any], *inputs: Task, on: Worker | None = None) -> Task:
        """Call `function` with the results of `inputs`. If `on` names a worker, the call is never made twice."""
        self.was_used = True
        self._renew_mark()
        arguments = self.requirements, on and on.incarnation, cloudpickle.dumps(function)
        with self._talking(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self._client.submit(
                tasks.call,
                *arguments,
                *(task.future for task in inputs),
                key=f"semsim-{secrets.token_hex(16)}",
                workers=[on.address] if on else None,
            )
        return Task(future, on)

    def results(self, awaited: Sequence[Task]) -> list[Any]:
        """Raises what a task raised, or `WorkerLostError` if one was meant for a worker that is gone."""

        async def gather() -> Any:
            return await self._client.gather([task.future for task in awaited], direct=True, asynchronous=True)

        with self._talking():
            fetching = asyncio.run_coroutine_threadsafe(gather(), self._client.loop.asyncio_loop)
        try:
            while not concurrent.futures.wait([fetching], SECONDS_BETWEEN_LOOKS).done:
                if {task.worker.address for task in awaited if task.worker} - self.threads_by_address().keys():
                    raise WorkerLostError("a worker was lost")
            return list(fetching.result())
        except distributed.KilledWorker as error:
            raise ClusterError("one shard has killed several workers, perhaps for lack of memory") from error
        except concurrent.futures.CancelledError as error:
            raise self._lost() from error
        except Exception:
            self.threads_by_address()  # a lost scheduler shows in many ways, and this names it
            raise
        finally:
            for task in () if fetching.done() else awaited:  # cancelling the fetch itself makes asyncio print errors
                task.cancel()

    def reports(self) -> Iterator[tuple[str, events.Event]]:
        """The events that have come from workers since the last call, each with its sender."""
        while self._reports:
            sender, kind, fields = json.loads(self._reports.popleft())
            yield sender, getattr(events, kind)(**fields)

    def _renew_mark(self) -> None:
        """A worker may join days later, when the cache has long pruned an idle folder."""
        self.requirements.mark.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def _talking(self) -> Iterator[None]:
        if self._client.status != "running":
            raise self._lost()
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError) or self._client.status != "running":
                raise self._lost() from error
            raise

    def _lost(self) -> ClusterError:
        return ClusterError(f"lost the Dask scheduler at {self.address}")


def _has_own_keys() -> bool:
    settings = distributed.Security()
    return bool(settings.tls_ca_file and settings.tls_client_cert)
