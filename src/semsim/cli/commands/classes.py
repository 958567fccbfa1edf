import json

import click

from semsim.characters import printable
from semsim.cli.arguments import plugin_option
from semsim.cli.querying import open_model


@click.command("classes")
@click.argument("model")
@click.argument("count", type=click.IntRange(min=1))
@click.option("--iterations", type=click.IntRange(min=1), default=10, show_default=True, help="Rounds, at most.")
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True, help="Decides the starting classes.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, from word to class.")
@plugin_option
def command(model: str, count: int, iterations: int, seed: int, as_json: bool, plugins: list[str]) -> None:
    """Divide the words into COUNT classes by k-means."""
    classes = open_model(model, plugins).word_classes(count, iterations=iterations, seed=seed)
    if as_json:
        click.echo(json.dumps(classes))
    else:
        click.echo(
            "\n".join(f"{printable(word)}\t{classes[word]}" for word in sorted(classes, key=classes.__getitem__))
        )
