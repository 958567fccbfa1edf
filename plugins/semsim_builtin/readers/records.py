"""Files of records, of which some fields hold text. Each record is a document."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from semsim.errors import SemsimError
from semsim.options import inherited, option
from semsim.protocols import Reader
from semsim.sheets import Sheet, column_key
from semsim.textfiles import BYTE_ORDER_MARK, TextFile

DEFAULT_FIELDS = ["text"]
SEPARATORS = ("\t", ";", ",")
MOST_FIELDS_LISTED = 30
NAME_THE_FIELD = "Name the one with the text in the `text_field` option."
CAUSES_OF_UNEVEN_ROWS = "Remove titles and footers, and quote texts that hold separators or line breaks."
JSON_START = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')


@attrs.frozen
class JsonLines(Reader):
    """A JSON object a line."""

    suffixes = (".jsonl", ".ndjson", ".json")

    text_field: list[str | int] = inherited("the fields to read, such as `text` or `article.body`")

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        return bool(JSON_START.match(file.head))

    def read(self, file: TextFile) -> Iterator[str]:
        names = list(map(str, self.text_field or DEFAULT_FIELDS))
        for number, line in enumerate(file.lines(), 1):
            if line := line.lstrip(BYTE_ORDER_MARK).strip():  # joined files keep their marks
                try:
                    record = _parse(line)
                    yield _document([_text(record, name) for name in names])
                except SemsimError as error:
                    raise SemsimError(f"{file}, line {number}: {error}") from error


@attrs.frozen
class Table(Reader):
    """A table with commas, semicolons or tabs between its cells."""

    suffixes = (".csv", ".tsv")

    text_field: list[str | int] = inherited("the columns to read: names, or numbers from 1 if there is no header")
    quoted: bool = option(True, "a cell may stand in quotes; turn this off if quotes are only part of the text")

    def read(self, file: TextFile) -> Iterator[str]:
        fields = self.text_field or DEFAULT_FIELDS
        names = [field for field in fields if isinstance(field, str)]
        sheet = (
            self._under_header(file, names) if names else Sheet.whole(file, separators=SEPARATORS, quoted=self.quoted)
        )
        columns = [sheet.column(field) for field in fields]
        width, last = len(sheet.header), max(columns)
        try:
            for row in sheet.rows:
                width = width or row.width
                if row.width <= last:
                    raise sheet.error(row, f"the row ends before {sheet.name(last)}. {CAUSES_OF_UNEVEN_ROWS}")
                if len(row.cells) > width:
                    raise sheet.error(
                        row, f"{len(row.cells)} cells, but the first row has {width}. {CAUSES_OF_UNEVEN_ROWS}"
                    )
                yield _document([row[column] for column in columns])
        except SemsimError as error:
            if self.quoted and "broken quotes" in str(error):
                raise SemsimError(f"{error} If no cell is quoted, set `reader: {{csv: {{quoted: false}}}}`.") from error
            raise

    def _under_header(self, file: TextFile, names: list[str]) -> Sheet:
        try:
            sheet = Sheet.with_header(file, names, quoted=self.quoted, separators=SEPARATORS)
        except SemsimError as error:
            if "no header names" in str(error):
                raise SemsimError(f"{error}. {NAME_THE_FIELD}") from error
            raise
        for row in sheet.above[:-1]:  # the true header, if a cell below it only happens to read `text`
            if len(row.cells) >= max(len(sheet.header), 2):
                raise sheet.error(row, _missing(names[0], row.cells))
        return sheet


def _parse(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise SemsimError(_not_an_object(line, f" ({getattr(error, 'msg', error)})")) from error
    if not isinstance(record, dict):
        raise SemsimError(_not_an_object(line, ""))
    return record


def _not_an_object(line: str, reason: str) -> str:
    advice = " A JSON array can be converted with: jq -c '.[]'" if line.startswith("[") else ""
    return f"expected one JSON object a line, got {line[:60]!r}{reason}.{advice}"


def _text(record: dict[str, Any], name: str) -> str:
    value = record[name] if name in record else _nested(record, name)
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        are_tokens = not any(" " in item.strip() for item in value)
        return (" " if are_tokens else "\n").join(value)
    raise SemsimError(f"the field {name!r} must hold a text or a list of them, got {value!r:.60}")


def _nested(record: dict[str, Any], name: str) -> Any:
    """Follow a dotted name, in any letter case."""
    value: Any = record
    for step in name.split("."):
        keys = list(value) if isinstance(value, dict) else []
        found = [step] if step in keys else [key for key in keys if column_key(key) == column_key(step)]
        if len(found) != 1:
            raise SemsimError(_missing(name, keys or record))
        value = value[found[0]]
    return value


def _missing(name: str, fields: Iterable[str]) -> str:
    listed = ", ".join(field[:40] for field in list(fields)[:MOST_FIELDS_LISTED])
    return f"no field {name!r}. The fields are: {listed or '(none)'}. {NAME_THE_FIELD}"


def _document(texts: list[str]) -> str:
    """An empty line inside a record must not end the document."""
    text = "\n".join(texts)
    if "\n" in text or "\r" in text:
        text = "\n".join(filter(str.strip, text.replace("\r", "\n").split("\n")))
    return text + "\n\n"
