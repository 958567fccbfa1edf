"""Opens a model from whatever a user points at."""

from pathlib import Path

from semsim.errors import OptionError, SemsimError
from semsim.model import MODEL_FILE, Model, is_saved_model
from semsim.paths import user_path
from semsim.registry import Registry, installed


def load(
    path: str | Path,
    *,
    format: str | None = None,
    limit: int | None = None,
    encoding: str = "utf-8",
    unicode_errors: str = "strict",
    registry: Registry | None = None,
) -> Model:
    """Open a run folder or a saved model, memory-mapped, or read another tool's file, which may be compressed.

    The content tells the `format`. `limit` keeps the first words only. `encoding` and `unicode_errors` are for the
    words in other tools' files, as in `bytes.decode`.
    """
    path = model_file(path)
    if limit is not None and limit < 1:
        raise OptionError(f"a model needs at least one word, not {limit}")
    if format is None and is_saved_model(_start_of(path)):  # needs no plugin, so looks for none
        model = Model.open(path, registry)
    else:
        from semsim.textfiles import check_encoding
        from semsim.vector_files import VectorFile
        from semsim.vector_files.choosing import format_to_read

        check_encoding(encoding)
        file = VectorFile(path, registry or installed(), limit, encoding, unicode_errors)
        model = format_to_read(file, format).read(file)
    return model.smaller(limit) if limit and limit < len(model) else model


def model_file(path: str | Path) -> Path:
    path = user_path(path)
    if path.is_dir():
        if (path / "paraphrases.xml").is_file() and not (path / MODEL_FILE).is_file():
            raise SemsimError(
                f"{path} holds mined paraphrases, not vectors. Try `semsim paraphrases`, or in Python"
                " `semsim.mining.result.Paraphrases.open`."
            )
        if (path / "classifier.safetensors").is_file() and not (path / MODEL_FILE).is_file():
            raise SemsimError(
                f"{path} holds a sentence-pair classifier, not vectors. Try `semsim sentences`, or in Python"
                " `semsim.sentence_pairs.PairClassifier.open`."
            )
        if not (path / MODEL_FILE).is_file():
            raise SemsimError(f"{path} holds no finished model")
        return path / MODEL_FILE
    if not path.is_file():
        raise SemsimError(f"{path} is not a regular file" if path.exists() else f"{path} does not exist")
    return path


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(64)
    except OSError as error:
        raise SemsimError(f"cannot read {path}: {error.strerror}") from error
