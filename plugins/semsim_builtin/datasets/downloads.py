"""Data sets that are downloaded once, or found in a local folder."""

import os
from abc import abstractmethod
from importlib.metadata import version
from pathlib import Path
from typing import Any

import attrs

from semsim.cache import cache_root, file_digest
from semsim.errors import SemsimError
from semsim.paths import user_path
from semsim.sources import Catalogue, Description

CHUNK_BYTES = 1 << 18
TIMEOUT_SECONDS = 30


@attrs.frozen
class Download:
    description: Description
    sha256: str | None = None
    """None for a file that its publisher keeps renewing."""
    start: bytes = b""
    """Without a checksum, the first bytes tell the file from a login page served in its place."""

    @property
    def file_name(self) -> str:
        return self.description.url.rpartition("/")[2]

    @property
    def url(self) -> str:
        mirror = os.environ.get("SEMSIM_MIRROR")
        return f"{mirror.rstrip('/')}/{self.file_name}" if mirror else self.description.url


class Downloaded(Catalogue):
    @abstractmethod
    def download_of(self, name: str) -> Download: ...

    def describe(self, name: str) -> Description:
        return self.download_of(name).description

    def is_at_hand(self, name: str) -> bool:
        return bool(_copies(self.download_of(name)))

    def fetch(self, name: str) -> Path:
        download = self.download_of(name)
        copies = _copies(download) or [_retrieve(name, download)]
        for path in copies:
            if download.sha256 is None or file_digest(path) == download.sha256:
                return path
        raise SemsimError(
            f"{copies[0]} is not the published {name}: its checksum differs. "
            "Give its path to use it as it is, or move it away to have it downloaded."
        )


def data_folder() -> Path:
    return user_path(os.environ.get("SEMSIM_DATA") or cache_root() / "data")


def _copies(download: Download) -> list[Path]:
    """The files of that name, at any depth."""
    return sorted(path for path in data_folder().rglob(download.file_name) if path.is_file())


def _retrieve(name: str, download: Download) -> Path:
    import pooch

    def fetch_checked(url: str, target: str, _: object) -> None:
        headers = {"User-Agent": f"semsim/{version('semsim-nlp')}"}  # Wikimedia refuses anonymous clients
        with _Bar(name) as bar:
            pooch.HTTPDownloader(bar, CHUNK_BYTES, timeout=TIMEOUT_SECONDS, headers=headers)(url, target, None)
        with Path(target).open("rb") as file:
            if file.read(len(download.start)) != download.start:
                raise ValueError("unexpected content")

    folder, file_name = data_folder(), download.file_name
    store = pooch.Pooch(folder, "", registry={file_name: download.sha256}, urls={file_name: download.url})
    try:
        return Path(store.fetch(file_name, downloader=fetch_checked))
    except (OSError, ValueError) as error:  # requests' errors are OSErrors, and pooch's for a checksum a ValueError
        raise SemsimError(
            f"cannot download {name}: {_reason(error)}. Fetch\n  {download.url}\nand put it in\n  {folder}\n"
            "or in a folder that SEMSIM_DATA names."
        ) from error


def _reason(error: Exception) -> str:
    if not isinstance(error, OSError):
        return "the server sent another file than the published one"
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code} {response.reason}"
    return error.strerror or "the connection failed"


class _Bar:
    """pooch's progress protocol, shown by rich on a terminal."""

    def __init__(self, name: str) -> None:
        from rich.console import Console
        from rich.progress import DownloadColumn, Progress

        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), DownloadColumn())
        self._progress = Progress(*columns, console=console, transient=True, disable=not console.is_interactive)
        self._task = self._progress.add_task(name)
        self.total = 0

    def __enter__(self) -> "_Bar":
        self._progress.start()
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def update(self, size: int) -> None:
        self._progress.update(self._task, advance=size, total=self.total or None)

    def reset(self) -> None:
        self._progress.reset(self._task)

    def close(self) -> None:
        self._progress.stop()
