"""Paths as users type them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """With `~` expanded. pathlib's own method raises for a name such as `~$notes.txt`, which is no user's home."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
