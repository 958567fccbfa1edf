"""Paths as users type them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """With `~` expanded. pathlib's own method raises for a name such as `~$notes.txt`, which is no user's home."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def split_worksheet(path: Path) -> tuple[Path, str | None]:
    """The file and the worksheet in `scores.xlsx#Round 2`. Any other path names no worksheet."""
    stem, mark, worksheet = path.name.partition(".xlsx#")
    return (path.with_name(f"{stem}.xlsx"), worksheet) if mark and not os.path.lexists(path) else (path, None)
