"""The choice of which inputs make up a word's final vector."""

from collections.abc import Sequence
from typing import Literal

from semsim.embeddings.plan import Table
from semsim.errors import OptionError

Final = Literal["all", "word"]
FINAL_HELP = "the inputs in a word's final vector"


def final_tables(tables: Sequence[Table], final: Final) -> Sequence[Table]:
    chosen = [table for table in tables if final == "all" or table.pieces.are_words]
    if not chosen:
        raise OptionError("`final: word` needs `word` among model.inputs")
    return chosen
