import click

from semsim.cli import querying


@click.command("odd", epilog=querying.FROM_INPUT)
@querying.model_and_words("WORD...")
@querying.json_option
def command(model: str, words: list[str], plugins: list[str], as_json: bool) -> None:
    """Pick the odd one out of three words or more."""
    from semsim.queries.questions import Questions

    queries = querying.one_query(words)
    querying.print_answers(Questions(querying.open_model(model, plugins)).odd(queries), as_json)
