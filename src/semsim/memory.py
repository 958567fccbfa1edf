"""Watches how much memory the process holds."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

SECONDS_BETWEEN_LOOKS = 0.02


@contextmanager
def peak_megabytes() -> Iterator[Callable[[], int]]:
    """Yield a function that tells the most that was resident since the block began.

    It samples, because the system's own peak covers the whole life of the process, with a grid's earlier runs.
    """
    process, has_ended = psutil.Process(), threading.Event()
    peak = 0

    def look() -> int:
        nonlocal peak
        peak = max(process.memory_info().rss, peak)
        return round(peak / 1e6)

    def watch() -> None:
        while not has_ended.wait(SECONDS_BETWEEN_LOOKS):
            look()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield look
    finally:
        has_ended.set()
        watcher.join()
