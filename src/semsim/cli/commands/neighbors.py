from typing import Any

import click

from semsim.cli import querying


@click.command("neighbors", epilog=querying.FROM_INPUT)
@querying.model_and_words("WORD...")
@querying.topn_option
@querying.restrict_option
@querying.cosmul_option
@querying.json_option
def command(model: str, words: list[str], plugins: list[str], as_json: bool, **search: Any) -> None:
    """List the words nearest to each word, or to a sum.

    A sum has spaces around its signs, and may have weights: king - man + '0.5*woman'
    """
    from semsim.queries.questions import Questions

    queries = querying.queries(_join_sums(words))
    querying.print_answers(Questions(querying.open_model(model, plugins), **search).neighbors(queries), as_json)


def _join_sums(words: list[str]) -> list[str]:
    """The shell has cut an unquoted sum apart."""
    queries, rest = list(words[:1]), list(words[1:])
    while rest:
        word = rest.pop(0)
        if word in ("+", "-") and rest:
            queries[-1] += f" {word} {rest.pop(0)}"
        else:
            queries.append(word)
    return queries
