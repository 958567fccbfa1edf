"""Worker processes that need no `if __name__ == "__main__"` in the user's script, and fork no threads."""

import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from importlib.machinery import PathFinder

from semsim.errors import SemsimError

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@contextmanager
def worker_pool(workers: int, components: Iterable[object]) -> Iterator[Executor]:
    """A pool that can run `components`."""
    import cloudpickle
    import loky

    for module in {type(component).__module__ for component in components} - {"__main__"}:
        if module in sys.modules and not PathFinder.find_spec(module.partition(".")[0]):
            cloudpickle.register_pickle_by_value(sys.modules[module])  # a worker cannot import a --plugin file
    pool = loky.ProcessPoolExecutor(workers, env=ONE_THREAD)
    try:
        yield pool
    except BrokenExecutor as error:
        raise SemsimError("a worker process was killed, perhaps for lack of memory. Try fewer `threads`.") from error
    finally:
        pool.shutdown(kill_workers=True)
