import sys
from pathlib import Path

import click

from semsim.cli import querying


@click.command("plot", epilog="With no words, or -, they come from standard input.")
@querying.model_and_words("WORD...")
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE.svg", help="[default: standard output]")
@click.option("--neighbors", type=click.IntRange(min=0), default=0, metavar="N", help="Add N neighbours of each word.")
@click.option("--pairs", is_flag=True, help="Join the first word to the second, the third to the fourth, and so on.")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def command(
    model: str, words: list[str], plugins: list[str], out: Path | None, neighbors: int, pairs: bool, overwrite: bool
) -> None:
    """Draw chosen words in two dimensions, as SVG."""
    from semsim.loading import model_file
    from semsim.queries.questions import words_of
    from semsim.storage import write_text
    from semsim.vector_files.choosing import check_free

    if out is None and sys.stdout.isatty():
        raise click.UsageError("Name a file with --out FILE.svg, or redirect the output.")
    if out and out.suffix.lower() != ".svg":
        raise click.UsageError("A plot is SVG, so its name must end in .svg.")
    check_free([out] if out else [], overwrite=overwrite, source=model_file(model))
    chosen = [word for line in querying.one_query(words) for word in words_of(line)]
    drawing = querying.open_model(model, plugins).plot(chosen, neighbors=neighbors, pairs=pairs)
    if out:
        write_text(out, drawing)
    else:
        click.echo(drawing.encode(), nl=False)
