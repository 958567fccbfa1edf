"""Reads pairs of sentences from a table such as MSRP's, from JSON lines, or from RTE's XML."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import Any

import attrs

from semsim.errors import OptionError, SemsimError
from semsim.sentence_pairs.columns import is_other_header, label_columns, may_be_header, named_columns, sentence_columns
from semsim.sentence_pairs.pairs import Pair, checked_pair
from semsim.sheets import SAMPLE_LINES, Row, Sheet
from semsim.textfiles import TextFile, check_encoding
from semsim.workbooks import Workbook, table_file
from semsim.xml_files import children

QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
JSON_START = re.compile(r'\s*\{\s*"')
JSON_LIST_START = re.compile(r'\s*\[\s*[\[{]\s*"')
XML_START = re.compile(r"\s*<(\?xml|!DOCTYPE|entailment-corpus)")
NAME_THEM = "Name them in the `columns` option: first,second,label."

Placed = tuple[str, list[Any]]
"""A place in the file, and the arguments of `checked_pair`."""


@attrs.frozen
class PairFormat:
    columns: Sequence[str | int] = attrs.field(default=())
    """Names, or numbers from 1, of the two sentences and the label. Without them the file must leave no doubt."""
    encoding: str = "utf-8"

    @columns.validator
    def _check(self, _: object, columns: Sequence[str | int]) -> None:
        check_encoding(self.encoding)
        if len(columns) not in (0, 2, 3) or len(set(columns)) < len(columns) or 0 in columns:
            raise OptionError("columns: give two sentences and perhaps a label, by name or by number from 1")

    def read(self, path: Path, *, labelled: bool) -> Iterator[Pair]:
        file = table_file(path, self.encoding)
        if file.suffix == ".xml" or XML_START.match(file.head):
            records = _rte(file)
        elif JSON_LIST_START.match(file.head):
            raise SemsimError(f"{file} is one JSON list. Save it as JSON lines, with an object a line.")
        elif file.suffix == ".jsonl" or JSON_START.match(file.head):
            records = self._json_lines(file, labelled)
        else:
            records = self._table(file, labelled)
        place = ""
        for place, cells in records:
            try:
                yield checked_pair(*cells, labelled=labelled)
            except SemsimError as error:
                raise SemsimError(f"{file}, {place}: {error}") from error
        if not place:
            raise SemsimError(f"{file} holds no pairs")

    def _json_lines(self, file: TextFile, labelled: bool) -> Iterator[Placed]:
        layouts: dict[tuple[str, ...], list[int]] = {}
        for number, line in enumerate(file.lines(), 1):
            if not line.strip():
                continue
            try:
                names, values = zip(*json.loads(line).items(), strict=True)
            except (ValueError, AttributeError, RecursionError) as error:
                raise SemsimError(f"{file}, line {number}: expected a JSON object, got {line[:60]!r}") from error
            if names not in layouts:
                layouts[names] = named_columns(names, self.columns)
            if not 0 < max(layouts[names], default=0) < len(values):
                raise SemsimError(f"{file}, line {number}: which of {', '.join(names):.200} are the pair? {NAME_THEM}")
            if labelled and len(layouts[names]) == 2 < len(values):
                raise SemsimError(f"{file}, line {number}: which of {', '.join(names):.200} is the label? {NAME_THEM}")
            yield f"line {number}", [values[at] for at in layouts[names]]

    def _table(self, file: TextFile, labelled: bool) -> Iterator[Placed]:
        tabbed = _is_tabbed(file)
        sheet = Sheet.whole(file, separators=["\t"] if tabbed else [";", ","], quoted=not tabbed)
        rows = map(_unquoted, sheet.rows) if tabbed else sheet.rows
        sample = list(islice(rows, SAMPLE_LINES))
        header, body = self._header_and_body(sheet, sample)
        if not body:
            return
        columns = self._columns(sheet, header, body, labelled)
        width = len(header) or max(mode(len(row.cells) for row in body), max(columns) + 1)
        for row in chain(body, rows):
            if len(row.cells) > width:
                remedy = "A sentence may not hold a tab." if tabbed else "Quote a sentence that holds the separator."
                raise sheet.error(row, f"{len(row.cells)} cells in a table of {width} columns. {remedy}")
            yield f"line {row.line}", [row[column] for column in columns]

    def _header_and_body(self, sheet: Sheet, sample: list[Row]) -> tuple[list[str], list[Row]]:
        """Titles are passed over only above a header, where they cannot be damaged pairs."""
        for at, row in enumerate(sample):
            if named_columns(row.cells, self.columns):
                if stray := next((above for above in sample[:at] if len(above.cells) >= len(row.cells)), None):
                    raise sheet.error(stray, f"this looks like a pair, but the header is below it, in line {row.line}")
                return row.cells, sample[at + 1 :]
        if names := [name for name in self.columns if isinstance(name, str)]:
            raise SemsimError(f"{sheet.file}: no header names {', '.join(map(repr, names))}")
        start = next((at for at, row in enumerate(sample) if len(row.cells) > 1), None)
        if start is not None and is_other_header(sample[start:]):
            return sample[start].cells, sample[start + 1 :]
        if start != 0 and sample:
            between = "a tab" if sheet.file.is_stream else "a tab, a comma or a semicolon"
            raise sheet.error(sample[0], f"expected two sentences with {between} between them. A title needs a header.")
        if sample and not self.columns and may_be_header(sample):
            cells = ",".join(sample[0].cells)
            raise sheet.error(sample[0], f"is this a header? If so, set `columns` to {cells!r:.100}; if not, to 1,2.")
        return [], sample

    def _columns(self, sheet: Sheet, header: list[str], body: list[Row], labelled: bool) -> list[int]:
        numbered = [name - 1 for name in self.columns if isinstance(name, int)]
        columns = named_columns(header, self.columns) or numbered or sentence_columns(body)
        if not (self.columns or named_columns(header, ())) and len(columns) != 2:
            raise sheet.error(body[0], f"expected two columns of sentences, found {len(columns)}. {NAME_THEM}")
        if labelled and len(columns) == 2:
            if len(labels := label_columns(body)) != 1:
                raise sheet.error(
                    body[0], f"expected one column of 1 and 0 as labels, found {len(labels)}. {NAME_THEM}"
                )
            return [*columns, *labels]
        return columns


def _rte(file: TextFile) -> Iterator[Placed]:
    for number, pair in enumerate(children(file, "entailment-corpus"), 1):
        texts = [" ".join("".join(part.itertext()) for part in pair.iter(tag)) for tag in "th"]
        label = pair.get("value", pair.get("entailment"))
        yield (
            f"pair {pair.get('id', number)}",
            [*(" ".join(text.split()) for text in texts), label, pair.get("task", "")],
        )


def _is_tabbed(file: TextFile) -> bool:
    """Between tabs, quotes are part of the text, as in MSRP."""
    lines = [line for line in file.head.splitlines() if line.strip()]
    return file.is_stream or isinstance(file, Workbook) or 3 * sum("\t" in line for line in lines) >= len(lines)


def _unquoted(row: Row) -> Row:
    """But for those that a spreadsheet put around a whole cell."""
    cells = [quoted[1].replace('""', '"') if (quoted := QUOTED_CELL.fullmatch(cell)) else cell for cell in row.cells]
    return row if cells == row.cells else Row.of(row.line, cells)
