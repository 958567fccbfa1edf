"""Excel workbooks: read as tab-separated text for `semsim.sheets`, and written with their text kept as text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs

from semsim.characters import CONTROLS
from semsim.errors import SemsimError, unknown_name
from semsim.paths import split_worksheet
from semsim.storage import atomic_write
from semsim.textfiles import TextFile

Cell = str | float | None

SUFFIX = ".xlsx"
OTHER_WORKBOOKS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers")
MOST_UNPACKED_BYTES = 200_000_000
FORMULA_STARTS = ("=", "+", "-", "@")


def table_file(path: Path, encoding: str = "utf-8") -> TextFile:
    """A delimited file or a workbook. `scores.xlsx#Round 2` names one of several worksheets."""
    path, worksheet = split_worksheet(path)
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise SemsimError(f"{path}: semsim does not read {path.suffix} files; save it as {SUFFIX} or CSV")
    return Workbook(path, worksheet=worksheet) if path.suffix.lower() == SUFFIX else TextFile(path, encoding)


@attrs.define
class Workbook(TextFile):
    """A row is a line, so messages give the right row numbers. A formula reads as its last saved result."""

    worksheet: str | None = None

    def blocks(self) -> Iterator[str]:
        with self.reading():
            sheets = self._sheets
        if self.worksheet is not None and self.worksheet not in sheets:
            raise SemsimError(f"{self}: {unknown_name('worksheet', self.worksheet, sheets)}")
        tables = [name for name, rows in sheets.items() if sum(sum(map(bool, row)) > 1 for row in rows) > 1]
        if self.worksheet is None and len(tables) > 1:
            raise SemsimError(f"{self} has tables on {', '.join(tables)}. Name one, as in '{self}#{tables[0]}'.")
        text = io.StringIO()
        rows = sheets[self.worksheet or next(iter(tables or sheets))]
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
        yield text.getvalue()

    @cached_property
    def _sheets(self) -> dict[str, list[list[str]]]:
        from openpyxl import load_workbook

        with zipfile.ZipFile(self.path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise SemsimError(f"{self} unpacks to over {MOST_UNPACKED_BYTES // 10**6} MB; save it as CSV")
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),  # about styles and other things unread
            closing(load_workbook(self.path, read_only=True, data_only=True)) as book,
        ):
            return {sheet.title: _texts(sheet) for sheet in book.worksheets}


def write_table(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    """Write a workbook, CSV or else TSV, as the name ends. No cell can run as a formula in a spreadsheet."""
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise SemsimError(f"{path}: semsim does not write {path.suffix} files; end the name in {SUFFIX}, .csv or .tsv")
    tidy = ([_one_line(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    with atomic_write(path) as temporary:
        if path.suffix.lower() == SUFFIX:
            _write_workbook(temporary, tidy)
            return
        is_csv = path.suffix.lower() == ".csv"  # Excel takes a CSV file for UTF-8 only after a byte order mark
        with temporary.open("w", encoding="utf-8-sig" if is_csv else "utf-8", newline="") as file:
            # Quoted, because Excel in Czech would otherwise start a new cell at a semicolon.
            style: dict[str, Any] = {"quoting": csv.QUOTE_NONNUMERIC} if is_csv else {"delimiter": "\t"}
            writer = csv.writer(file, lineterminator="\n", **style)
            writer.writerows(map(_guarded, row) for row in tidy)


def _texts(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs declare wrong ones
    rows = sheet.iter_rows(values_only=True)
    return [["" if value is None else _one_line(str(value)) for value in _trimmed(row)] for row in rows]


def _trimmed(row: Sequence[Any]) -> Sequence[Any]:
    return row[: max((at + 1 for at, value in enumerate(row) if value is not None), default=0)]


def _one_line(text: str) -> str:
    return " ".join(CONTROLS.sub(" ", text).replace("\ufffe", " ").replace("\uffff", " ").split())


def _guarded(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def _write_workbook(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    def as_text(value: str) -> Any:
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # openpyxl takes text that starts with = for a formula
        cell.quotePrefix = value.startswith(FORMULA_STARTS)  # and Excel would, once the cell is edited
        return cell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for row in rows:
        sheet.append([(as_text(cell) if cell else None) if isinstance(cell, str) else cell for cell in row])
    book.save(path)
