import click

from semsim.cli import querying


@click.command("pieces", epilog=querying.FROM_INPUT)
@querying.model_and_words("WORD...")
@querying.json_option
def command(model: str, words: list[str], plugins: list[str], as_json: bool) -> None:
    """List the pieces that a word's vector is made of."""
    from semsim.queries.questions import Questions

    queries = querying.queries(words)
    querying.print_answers(Questions(querying.open_model(model, plugins)).pieces(queries), as_json)
