import click

from semsim.cli import querying


@click.command("similarity", epilog=f"{querying.FROM_INPUT} Put a tab between two sentences.")
@querying.model_and_words("A B")
@querying.sentences_option
@querying.json_option
def command(model: str, words: list[str], plugins: list[str], as_json: bool, sentences: bool) -> None:
    """Print the cosine of two words or sentences."""
    from semsim.queries.questions import Questions

    queries = querying.one_query(words)
    questions = Questions(querying.open_model(model, plugins), sentences=sentences)
    querying.print_answers(questions.similarity(queries), as_json)
