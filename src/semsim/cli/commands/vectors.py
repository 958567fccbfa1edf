import click

from semsim.cli import querying


@click.command("vectors", epilog=querying.FROM_INPUT)
@querying.model_and_words("WORD...")
@querying.sentences_option
@querying.json_option
def command(model: str, words: list[str], plugins: list[str], as_json: bool, sentences: bool) -> None:
    """Print the vector of each word or sentence."""
    from semsim.queries.questions import Questions

    queries = querying.queries(words)
    questions = Questions(querying.open_model(model, plugins), sentences=sentences)
    querying.print_answers(questions.vectors(queries), as_json)
