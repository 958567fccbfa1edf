import click

from semsim.cli import querying
from semsim.cli.arguments import plugin_option


@click.command("explore")
@click.argument("model")
@querying.topn_option
@querying.restrict_option
@plugin_option
def command(model: str, topn: int, restrict_vocab: int | None, plugins: list[str]) -> None:
    """Ask a model questions at a prompt."""
    from semsim.cli.prompt import Prompt
    from semsim.queries.questions import Questions

    Prompt(Questions(querying.open_model(model, plugins), topn, restrict_vocab)).run()
