import re
from pathlib import Path

import attrs

from semsim.errors import SemsimError
from semsim.model import Model
from semsim.registry import Registry
from semsim.storage import write_text
from semsim.vector_files import VectorFormat, created
from semsim_builtin.formats.rows import check_writable
from semsim_builtin.formats.text_rows import write_lines

VECTORS, WORDS, CONFIG = "vectors.tsv", "metadata.tsv", "projector_config.pbtxt"
# The projector passes over a blank line, which would shift every later label.
BLANK_OR_TABBED = re.compile(r"[\t\n\r]|^[\s\ufeff]*$")


@attrs.frozen
class Projector(VectorFormat):
    """A folder for TensorBoard's embedding projector: `tensorboard --logdir FOLDER`."""

    def outputs(self, path: Path) -> list[Path]:
        return [path / name for name in (VECTORS, WORDS, CONFIG)]

    def write(self, model: Model, path: Path, registry: Registry) -> None:
        check_writable(model, BLANK_OR_TABBED)
        try:
            path.mkdir(exist_ok=True)
        except OSError as error:
            raise SemsimError(f"cannot make the folder {path}: {error.strerror}") from error
        with created(path / WORDS) as words, created(path / VECTORS) as vectors:
            words.write("".join(f"{key}\n" for key in model.index_to_key).encode())
            words.flush()
            write_lines(vectors, model.vectors, separator="\t")
        write_text(
            path / CONFIG,
            f'embeddings {{\n  tensor_name: "words"\n  tensor_path: "{VECTORS}"\n  metadata_path: "{WORDS}"\n}}\n',
        )
