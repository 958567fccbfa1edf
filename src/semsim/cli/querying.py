"""What the commands that query a model share: their options, where queries come from, and how answers look."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from semsim.characters import printable
from semsim.cli.arguments import plugin_option, registry_with
from semsim.errors import SemsimError

if TYPE_CHECKING:
    from semsim.model import Model
    from semsim.queries.questions import Answer

Command = Callable[..., Any]

FROM_INPUT = "With no words, or -, each line of standard input is a query."

json_option = click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each query.")
sentences_option = click.option("--sentences", is_flag=True, help="Take texts, each as the mean of its words.")
topn_option = click.option(
    "--topn", "-n", type=click.IntRange(min=1), default=10, show_default=True, metavar="N", help="How many words."
)
restrict_option = click.option(
    "--restrict-vocab", type=click.IntRange(min=1), metavar="N", help="Search the N most frequent words only."
)
cosmul_option = click.option("--cosmul", is_flag=True, help="Multiply the cosines (3CosMul) rather than add them.")


def model_and_words(metavar: str) -> Callable[[Command], Command]:
    """MODEL, the words after it, and --plugin."""
    return lambda command: click.argument("model")(
        click.argument("words", nargs=-1, metavar=metavar)(plugin_option(command))
    )


def open_model(path: str, plugins: Sequence[str]) -> "Model":
    from semsim.loading import load

    model = load(path, registry=registry_with(plugins) if plugins else None)
    model.check_has_vectors()
    return model


def queries(given: Sequence[str]) -> Iterable[str]:
    """Those `given`, or else the lines of standard input."""
    from semsim.textfiles import STANDARD_INPUT, TextFile

    if given and list(given) != ["-"]:
        return given
    if not given and sys.stdin.isatty():
        raise click.UsageError("Give the words, or send them to standard input. `semsim explore` is a prompt.")
    lines = TextFile(STANDARD_INPUT, remedy="Convert it to UTF-8.").lines()
    return (line.strip() for line in lines if line.strip())


def one_query(words: Sequence[str]) -> Iterable[str]:
    """The `words` together, or else the lines of standard input."""
    return queries(["\t".join(words)] if words else [])


def print_answers(answers: Iterable["Answer"], as_json: bool) -> None:
    """Answer all that can be answered, then fail if any query could not."""
    asked, errors = 0, []
    for asked, answer in enumerate(answers, 1):  # noqa: B007
        if "error" in answer.data:
            errors.append(answer.data["error"])
        if as_json:
            line = json.dumps({"query": answer.query, **answer.data}, ensure_ascii=False)
            click.echo(line if line.isprintable() else json.dumps(json.loads(line)))
        elif answer.rows:
            click.echo(for_reading(answer) if sys.stdout.isatty() else _tab_separated(answer))
    if asked == 1 and errors:
        raise SemsimError(errors[0])
    if errors:
        raise SemsimError("\n  ".join([f"{len(errors):,} of {asked:,} queries have no answer:", *errors]))


def for_reading(answer: "Answer") -> str:
    rows = [list(map(_cell, row)) for row in answer.rows]
    width = max((len(row[0]) for row in rows), default=0)
    lines = [f"  {first:<{width}}  {click.style(' '.join(rest), dim=True)}" for first, *rest in rows]
    return "\n".join([click.style("  ".join(_query_cells(answer)), bold=True), *lines])


def _tab_separated(answer: "Answer") -> str:
    return "\n".join("\t".join([*_query_cells(answer), *map(_cell, row)]) for row in answer.rows)


def _query_cells(answer: "Answer") -> list[str]:
    return list(map(_cell, [answer.query] if isinstance(answer.query, str) else answer.query))


def _cell(text: str) -> str:
    return printable(text).replace("\t", " ").replace("\n", " ")
