"""Prints results. Whatever the text holds, it stays text."""

from collections.abc import Iterable, Iterator, Sequence

import rich.box
import rich.table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from semsim.characters import printable
from semsim.reporting.sections import Section, Table

UNWRAPPED_WIDTH = 1000
GAP = 3


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def print_sections(sections: Iterable[Section], *, details: bool = False) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = UNWRAPPED_WIDTH
    for section in sections:
        if isinstance(section, Table) and (details or not section.detail):
            console.print()
            console.print(plain(section.title, "bold"))
            for number, columns in enumerate(_column_blocks(section, console.width)):
                console.line(bool(number))
                console.print(_draw(section, columns))
            if section.caption:
                console.print(plain(section.caption, "dim"))


def _column_blocks(table: Table, width: int) -> Iterator[list[int]]:
    """Figures that do not fit go in a further table, beside the same text, so that none is folded."""
    widths = [max(map(cell_len, cells)) + GAP for cells in zip(table.columns, *table.rows, strict=True)]
    texts = list(range(min(table.text_columns, len(widths))))
    room = width + GAP - min(sum(widths[at] for at in texts), width // 2)  # long text may fold
    block: list[int] = []
    for column in range(len(texts), len(widths)):
        if block and sum(widths[at] for at in (*block, column)) > room:
            yield texts + block
            block = []
        block.append(column)
    yield texts + block


def _draw(table: Table, columns: Sequence[int]) -> rich.table.Table:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for at in columns:
        is_text = at < table.text_columns
        drawn.add_column(
            plain(table.columns[at]), justify="left" if is_text else "right", overflow="fold", no_wrap=not is_text
        )
    for row in table.rows:
        drawn.add_row(*(plain(row[at]) for at in columns))
    return drawn
