"""Where a stage's shards run: in this process, in others on this machine, or on a cluster."""

import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from functools import cached_property, partial
from importlib.machinery import PathFinder
from itertools import islice
from typing import TypeVar

import attrs

from semsim.errors import SemsimError

Shard = TypeVar("Shard")
Result = TypeVar("Result")

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
SHARDS_A_WORKER = 4
"""Enough that a slow shard leaves no worker idle for long."""


class ClusterError(SemsimError):
    """The cluster is at fault and the recipe is not, so the run can be resumed."""


class Workers(ABC):
    @property
    @abstractmethod
    def shard_count(self) -> int:
        """Into how many shards to cut work, and so how many are under way at once."""

    @abstractmethod
    def start(self, call: Callable[[], Result]) -> Callable[[], Result]:
        """Return a function that waits for the result. After a crash `call` may be made a second time."""

    def map(self, function: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        """The results, in order. The first shards start now, and the others are read as there is room for them."""
        starting = (self.start(partial(function, shard)) for shard in shards)
        started = deque(islice(starting, self.shard_count))

        def results() -> Iterator[Result]:
            while started:
                yield started.popleft()()
                started.extend(islice(starting, 1))

        return results()


class InProcess(Workers):
    shard_count = 1

    def start(self, call: Callable[[], Result]) -> Callable[[], Result]:
        return call


IN_PROCESS = InProcess()


@attrs.define(slots=False)
class Processes(Workers):
    """They need no `if __name__ == "__main__"` in the user's script, and fork no threads."""

    count: int
    components: Iterable[object]
    """Those that the shards will use."""

    @property
    def shard_count(self) -> int:
        return SHARDS_A_WORKER * self.count

    def start(self, call: Callable[[], Result]) -> Callable[[], Result]:
        return self._pool.submit(call).result

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if pool := vars(self).get("_pool"):
            pool.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise SemsimError(
                "a worker process was killed, perhaps for lack of memory. Try fewer `threads`."
            ) from error

    @cached_property
    def _pool(self) -> Executor:
        import cloudpickle
        import loky

        for module in {type(component).__module__ for component in self.components} - {"__main__"}:
            if module in sys.modules and not PathFinder.find_spec(module.partition(".")[0]):
                cloudpickle.register_pickle_by_value(sys.modules[module])  # a worker cannot import a --plugin file
        return loky.ProcessPoolExecutor(self.count, env=ONE_THREAD)
