from typing import Any

import click

from semsim.cli import querying


@click.command("analogy", epilog=querying.FROM_INPUT)
@querying.model_and_words("A B C")
@querying.topn_option
@querying.restrict_option
@querying.cosmul_option
@querying.json_option
def command(model: str, words: list[str], plugins: list[str], as_json: bool, **search: Any) -> None:
    """Complete an analogy: A is to B as C is to what?"""
    from semsim.queries.questions import Questions

    queries = querying.one_query(words)
    querying.print_answers(Questions(querying.open_model(model, plugins), **search).analogy(queries), as_json)
