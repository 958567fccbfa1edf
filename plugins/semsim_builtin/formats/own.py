import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from semsim.errors import SemsimError
from semsim.model import Model, is_saved_model
from semsim.options import option
from semsim.queries.precision import Precision
from semsim.registry import Registry
from semsim.textfiles import COMPRESSION_SUFFIXES
from semsim.vector_files import VectorFile, VectorFormat


@attrs.frozen
class Semsim(VectorFormat):
    """One file that opens memory-mapped, and keeps the tokenizer and the pieces for unseen words."""

    suffixes = (".safetensors", ".semsim")

    precision: Precision = option("float32", "how each number is stored")

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_saved_model(head)

    @classmethod
    def read(cls, file: VectorFile) -> Model:
        if file.size is not None:
            return Model.open(file.path, file.registry)
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # the mapping outlives the file's name
            unpacked = Path(folder, file.path.stem)
            with file.open() as stream, unpacked.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            return Model.open(unpacked, file.registry)

    def write(self, model: Model, path: Path, registry: Registry) -> None:
        if path.suffix.lower() in COMPRESSION_SUFFIXES:
            raise SemsimError(f"a semsim model is not compressed, so that it opens at once. Drop {path.suffix}.")
        model.save(path, registry, precision=self.precision)
