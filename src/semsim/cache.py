"""Results of slow stages, kept on disk under a key of everything that they depend on."""

import hashlib
import inspect
import json
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from semsim.errors import SemsimError
from semsim.paths import user_path

DAY = 24 * 3600
KEEP_UNUSED_SECONDS = 14 * DAY
KEEP_UNFINISHED_SECONDS = 2 * DAY


def cache_root() -> Path:
    return user_path(os.environ.get("SEMSIM_CACHE") or user_cache_path("semsim")).absolute()


def stage_cache() -> Path:
    return cache_root() / "stages"


def digest(*parts: Any) -> str:
    """A key for JSON data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    """A key for a file's content. Times and sizes can stay the same through an edit."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_digest(defined: Any) -> str:
    """A key for the source of a class or function, with the rest of its package's folder."""
    try:
        path = Path(inspect.getfile(defined))
        files = sorted(path.parent.glob("*.py")) if (path.parent / "__init__.py").exists() else [path]
        return digest([file_digest(file) for file in files])
    except (OSError, TypeError):  # defined in a notebook: valid for this process alone
        return digest(id(defined), os.getpid(), time.time())


def cached(stage: str, key: str, fill: Callable[[Path], object]) -> Path:
    """The folder that `fill` wrote for `key`, now or in an earlier run.

    A folder appears only when whole, so runs can share the cache and a killed one leaves nothing wrong.
    """
    folder = stage_cache() / f"{stage}-{key}"
    if folder.is_dir():
        with suppress(OSError):
            folder.touch()
        return folder
    with scratch_folder() as unfinished:
        fill(Path(unfinished))
        for path in Path(unfinished).iterdir():
            if path.is_file():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        try:
            Path(unfinished).rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another run finished the same work first
                raise
    return folder


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    """A private folder beside the cache, since the system's temporary folder may live in memory."""
    try:
        stage_cache().mkdir(parents=True, exist_ok=True)
        _prune()
        return tempfile.TemporaryDirectory(prefix="unfinished-", dir=stage_cache(), ignore_cleanup_errors=True)
    except OSError as error:
        raise SemsimError(
            f"cannot write to the cache {cache_root()}: {error.strerror}. Set SEMSIM_CACHE to another folder."
        ) from error


def clear() -> None:
    for folder in stage_cache().glob("*"):
        with suppress(FileNotFoundError):  # a run has just finished with it
            _discard(folder)


def _prune() -> None:
    for folder in stage_cache().iterdir():
        keep = KEEP_UNFINISHED_SECONDS if folder.name.startswith("unfinished-") else KEEP_UNUSED_SECONDS
        with suppress(OSError):  # another run may be pruning too
            if time.time() - max(path.stat().st_mtime for path in (folder, *folder.iterdir())) > keep:
                _discard(folder)


def _discard(folder: Path) -> None:
    """It loses its name first, so that no run finds half an entry, even if this process is killed."""
    shutil.rmtree(folder.rename(folder.with_name(f"unfinished-{secrets.token_hex(8)}")))
