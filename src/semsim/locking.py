"""Keeps two processes from writing to one folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from semsim.errors import SemsimError

LOCK = ".semsim-lock"


@contextmanager
def claimed(folder: Path, writer: str) -> Iterator[None]:
    """Make the folder if need be, and remove it again if it stays empty. `writer` names the caller to the user."""
    existed = folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK, blocking=False)
        lock.acquire()
    except Timeout as error:
        raise SemsimError(f"another {writer} is writing to {folder}") from error
    except OSError as error:
        raise SemsimError(f"cannot write to {folder}: {error.strerror}. Choose another --out.") from error
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / LOCK).unlink()
        lock.release()
        if not existed:
            with suppress(OSError):
                folder.rmdir()
