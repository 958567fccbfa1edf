"""Reads analogy questions in word2vec's format: `: section` lines, then four words a line."""

import attrs

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.sheets import Sheet
from semsim.textfiles import TextFile

EXPECTED = "four words, or `: section`"
ONLY_SECTION = "all"


@attrs.frozen
class Questions:
    words: list[str]
    """Four for each question: a is to b as c is to d."""
    section_names: list[str]
    section_sizes: list[int]
    header_lines: list[int]


def read_questions(file: TextFile) -> Questions:
    sheet = Sheet.with_rows(file, lambda cells: _is_heading(cells) or _is_question(cells), EXPECTED)
    words: list[str] = []
    names: list[str] = []
    sizes: list[int] = []
    for row in sheet.rows:
        if _is_heading(row.cells):
            if words and not names:
                remedy = "Put `: name` above them, or `#` before a title or header."
                raise sheet.error(row, f"the first section starts after lines of four words. {remedy}")
            names.append(" ".join(normalize(sheet.separator.join(row.cells))[1:].split()))
            sizes.append(0)
        elif _is_question(row.cells):
            words += row.cells
            if sizes:
                sizes[-1] += 1
        elif not row[0].startswith("#"):
            raise sheet.error(row, f"expected {EXPECTED}, got {len(row.cells) if all(row.cells) else 'an empty cell'}")
    if not words:
        raise SemsimError(f"{file} holds no questions")
    return Questions(words, names or [ONLY_SECTION], sizes or [len(words) // 4], [row.line for row in sheet.above])


def _is_heading(cells: list[str]) -> bool:
    """`:name` is one too, but `:) :( good bad` is a question."""
    return cells[0].startswith(":") and (cells[0].split()[0] == ":" or len(cells) != 4)


def _is_question(cells: list[str]) -> bool:
    return len(cells) == 4 and all(cells) and cells[0] != "#"
