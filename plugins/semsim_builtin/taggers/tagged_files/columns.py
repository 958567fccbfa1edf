import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Literal

import attrs

from semsim.errors import OptionError, SemsimError
from semsim.mining.entity_types import PDT_PRIORITY
from semsim.mining.protocols import TaggedReader
from semsim.mining.tagged import SENTENCE_END, TaggedText, Token
from semsim.options import option
from semsim.textfiles import TextFile
from semsim.treebanks import Word
from semsim_builtin.taggers.tagged_files.common import LABEL, from_pdt, labelled

Role = Literal["form", "lemma", "tag", "entity", "skip"]

USED_ROLES: tuple[Role, ...] = ("form", "lemma", "tag", "entity")
STRUCTURE = re.compile(r"</?([A-Za-z]\w*)(\s[^\t]*)?/?>")
SENTENCE_LIMITS = ("s", "p", "doc", "text")
COMMENT = re.compile(r"# ?[\w.]+( ?=.*| [^\t]+ [^\t]+ [^\t]+ [^\t]+)")
SAMPLE_LINES = 2000
BLOCKS_IN_A_PART = 40
FEWEST_ROWS = 3
MOST_ROWS = 0.9
"""The share of a column's cells that tells what the column is."""


@attrs.frozen
class Columns(TaggedReader):
    """A token a line, as in CoNLL and vertical files. An empty line, `<s>` or `<p>` ends a sentence.

    Entities come from IOB, BIOES or BILOU labels, or without those from PDT's lemma suffixes.
    """

    suffixes = (".conll", ".iob", ".iob2", ".bio", ".vert", ".vrt")

    columns: list[Role] = option([], "what each column holds; by default the content decides")
    priority: str = option(PDT_PRIORITY, "of a word's several PDT types, the earliest here wins")

    def __attrs_post_init__(self) -> None:
        named = Counter(role for role in self.columns if role != "skip")
        if self.columns and (named["form"] != 1 or named.total() > len(named)):
            raise OptionError("`columns` must have `form`, and nothing but `skip` twice")

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        rows = _sample(file.head.split("\n")[:-1])
        is_conllu = bool(rows) and len(rows[0]) == len(Word._fields) and rows[0][0].isdecimal()
        if len(rows) < FEWEST_ROWS or is_conllu or not _mostly([" " not in row[0] for row in rows]):
            return False
        has_pdt_tags = any(_mostly([len(cell) == 15 and "-" in cell for cell in cells]) for cells in _columns(rows))
        return has_pdt_tags or "entity" in _roles(rows)

    def read_tagged(self, file: TextFile) -> Iterator[TaggedText]:
        roles, first_line = self.columns, 1
        lines: list[str] = []

        def parse(line: str) -> Token | None:
            if not (cells := _cells(line)):
                return SENTENCE_END if _ends_sentence(line.strip()) else None
            if len(cells) != len(roles):
                if line.startswith("#"):
                    return None
                place = f"{file}, line {first_line + lines.index(line)}"
                raise SemsimError(f"{place}: expected {len(roles)} columns ({', '.join(roles)}), found {len(cells)}")
            form, lemma, tag, label = pick([*cells, ""])
            is_header = first_line == 1 and line == lines[0] and not LABEL.fullmatch(label or "O")
            if not form or (is_header and not self.columns):
                return None
            return labelled(form, lemma, tag, label) if "entity" in roles else from_pdt(form, lemma, tag, self.priority)

        def tracked(blocks: Iterable[list[str]]) -> Iterator[list[str]]:
            nonlocal lines, first_line
            for block in blocks:
                first_line, lines = first_line + len(lines), block
                yield block

        rest = _blocks(file)
        for first in rest:
            roles = roles or _roles(_sample(first[:SAMPLE_LINES]))
            pick = itemgetter(*(roles.index(role) if role in roles else -1 for role in USED_ROLES))
            blocks = tracked(chain([first], islice(rest, BLOCKS_IN_A_PART)))
            yield TaggedText.of_items(chain.from_iterable(blocks), parse)


def _blocks(file: TextFile) -> Iterator[list[str]]:
    """The lines in lists that end where a sentence does."""
    held: list[str] = []
    for block in file.blocks():
        cut = max(block.rfind("\n\n"), block.rfind("\n</s>\n"))
        if cut >= 0:
            yield "".join(chain(held, [block[:cut]])).split("\n")
            held = []
        held.append(block[cut + 1 :])
    yield "".join(held).split("\n")


def _cells(line: str) -> list[str]:
    """Nothing for a line that is not a token's."""
    text = line.strip()
    if not text or (
        text[0] in "<-#" and (STRUCTURE.fullmatch(text) or COMMENT.fullmatch(text) or _ends_sentence(text))
    ):
        return []
    return list(map(str.strip, line.rstrip().split("\t"))) if "\t" in text else text.split()


def _ends_sentence(text: str) -> bool:
    structure = STRUCTURE.fullmatch(text)
    return not text or text.startswith("-DOCSTART-") or (structure is not None and structure[1] in SENTENCE_LIMITS)


def _sample(lines: Sequence[str]) -> list[list[str]]:
    """The rows of the usual width, or none if there is no such width."""
    rows = [cells for cells in map(_cells, lines) if cells]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    usual = [row for row in rows if len(row) == width]
    return usual if 2 * len(usual) > len(rows) else []


def _columns(rows: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    return list(zip(*rows, strict=True))


def _mostly(truths: Sequence[bool], share: float = MOST_ROWS) -> bool:
    return sum(truths) >= share * len(truths)


def _roles(rows: Sequence[Sequence[str]]) -> list[Role]:
    columns = _columns(rows[1:] or rows)  # the first may be a header
    roles: list[Role] = ["skip"] * len(columns)

    def assign(role: Role, candidates: Iterator[int]) -> None:
        if (at := next((at for at in candidates if roles[at] == "skip"), None)) is not None:
            roles[at] = role

    def are_labels(cells: Sequence[str]) -> bool:
        return _mostly([bool(LABEL.fullmatch(cell)) for cell in cells]) and not set(cells) <= {"_", "-", "0"}

    def are_lemmas(cells: Sequence[str]) -> bool:
        pairs = zip(cells, columns[roles.index("form")], strict=True)
        return _mostly([cell[:2].lower() == form[:2].lower() for cell, form in pairs], 0.5)

    if columns:
        is_numbered = len(columns) > 1 and all(map(str.isdecimal, columns[0]))
        rest = range(is_numbered + 1, len(columns))
        roles[is_numbered] = "form"
        assign("entity", (at for at in reversed(rest) if are_labels(columns[at])))
        assign("lemma", (at for at in rest if are_lemmas(columns[at])))
        assign("tag", (at for at in rest if not are_labels(columns[at])))
    return roles
