from pathlib import Path
from typing import Any

import click

from semsim.characters import printable
from semsim.cli.arguments import clean_up_on_sigterm, plugin_option, registry_with


@click.command("export")
@click.argument("model")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "name",
    metavar="NAME",
    help="word2vec-text (.txt, .vec), word2vec-binary (.bin), semsim (.safetensors), glove, fasttext, projector,"
    " or a plugin's.  [default: by FILE's ending]",
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Keep the N most frequent words only.")
@click.option("--no-pieces", is_flag=True, help="Leave out what gives unseen words their vectors.")
@click.option("--precision", metavar="TYPE", help="float32, float16 or int8, for the format semsim.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="See `semsim plugins formats`.")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@click.option("--from", "format", metavar="NAME", help="MODEL's format.  [default: by its content]")
@click.option("--encoding", default="utf-8", metavar="NAME", show_default=True, help="Of the words in MODEL.")
@click.option(
    "--unicode-errors",
    type=click.Choice(["strict", "replace", "ignore"]),
    default="strict",
    help="What to do about bytes outside that encoding.",
)
@plugin_option
def command(
    model: str,
    file: Path,
    name: str | None,
    no_pieces: bool,
    precision: str | None,
    settings: list[str],
    overwrite: bool,
    plugins: list[str],
    **reading: Any,
) -> None:
    """Write a model for another tool, or convert a vector file.

    FILE is compressed if it ends in .gz, .bz2, .xz or .zst.
    """
    from semsim.loading import load, model_file
    from semsim.recipes.merging import parse_settings
    from semsim.vector_files.choosing import check_free, format_to_write

    if str(file) == "-":
        raise click.UsageError("FILE must be a name. To write to a pipe, give /dev/stdout.")
    registry = registry_with(plugins)
    options = parse_settings(settings) | ({"precision": precision} if precision else {})
    chosen = format_to_write(file, name, options, registry)
    check_free(chosen.outputs(file), overwrite=overwrite, source=model_file(model))
    clean_up_on_sigterm()
    vectors = load(model, registry=registry, **reading)
    chosen.write(vectors.smaller(pieces=False) if no_pieces else vectors, file, registry)
    size = sum(output.stat().st_size for output in chosen.outputs(file))
    written = f"{len(vectors):,} words by {vectors.vector_size} as {registry.name_of(chosen)}"
    click.echo(printable(f"Wrote {written} to {file} ({size / 1e6:,.1f} MB)"), err=True)
