"""Opens a model from whatever a user points at."""

from pathlib import Path

from semsim.errors import SemsimError
from semsim.model import MODEL_FILE, Model
from semsim.registry import Registry


def load(path: str | Path, *, registry: Registry | None = None) -> Model:
    """Open a run folder or a saved model, memory-mapped."""
    path = Path(path).expanduser()
    if path.is_dir():
        if not (path / MODEL_FILE).is_file():
            raise SemsimError(f"{path} holds no finished model")
        path /= MODEL_FILE
    return Model.open(path, registry)
