"""Prints results. Whatever the text holds, it stays text."""

from collections.abc import Iterable

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from semsim.characters import printable
from semsim.reporting.sections import Section, Table

UNWRAPPED_WIDTH = 1000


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
            console.print(_draw(section))
            if section.caption:
                console.print(plain(section.caption, "dim"))


def _draw(table: Table) -> rich.table.Table:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for at, column in enumerate(table.columns):
        drawn.add_column(plain(column), justify="left" if at < table.text_columns else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(plain, row))
    return drawn
