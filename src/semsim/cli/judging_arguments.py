"""Options that the commands for judging share."""

from collections.abc import Sequence
from pathlib import Path

import click

from semsim.characters import printable
from semsim.errors import SemsimError

PATH = click.Path(path_type=Path)


def _split(_: click.Context, __: click.Parameter, values: Sequence[str]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",") if name.strip()]


def _known_encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    from semsim.textfiles import check_encoding

    check_encoding(name)
    return name


judges_option = click.option(
    "--judges",
    multiple=True,
    callback=_split,
    metavar="A,B",
    help="A sheet's columns of scores: names, patterns such as 'judge*', or numbers such as 4-16.",
)
words_option = click.option(
    "--words", multiple=True, callback=_split, metavar="A,B", help="Names or numbers of a sheet's columns of words."
)
encoding_option = click.option(
    "--encoding", default="utf-8", show_default=True, callback=_known_encoding, metavar="NAME", help="Of text files."
)
language_option = click.option("--language", default="cs", show_default=True, metavar="CODE", help="For lemmas.")
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace files that exist.")


def refuse_existing(outputs: Sequence[Path | None], overwrite: bool, inputs: Sequence[Path] = ()) -> None:
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise SemsimError(f"{path} is named twice; choose another name for the output")
        if path.is_file() and not overwrite:
            raise SemsimError(f"{path} exists. Choose another name, or pass --overwrite.")
        taken.add(path.resolve())


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line), err=True)
