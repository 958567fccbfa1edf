from typing import Any

import click

from semsim.cli.arguments import plugin_option, registry_with
from semsim.errors import SemsimError


@click.command("eval")
@click.argument("model")
@click.option("--analogy", multiple=True, metavar="FILE", help="Analogy questions.")
@click.option("--similarity", multiple=True, metavar="FILE", help="Word pairs with people's scores.")
@click.option("--limit", type=int, metavar="N", help="Use only the N most frequent words.  [default: all]")
@click.option("--unknown", type=click.Choice(["skip", "pieces"]), help="For words outside the vocabulary.")
@click.option("--keep-case", is_flag=True, help="Tell `Brno` from `brno`, if the model does.")
@click.option("--encoding", metavar="NAME", help="Of the test sets.  [default: utf-8]")
@click.option("--method", type=click.Choice(["3cosadd", "3cosmul"], case_sensitive=False), help="For analogies.")
@click.option("--semantic-sections", type=int, metavar="N", help="The first N analogy sections are semantic.")
@click.option("--columns", metavar="WORD,WORD,SCORE", help="Names or numbers of the similarity sets' columns.")
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@plugin_option
def command(model: str, as_json: bool, plugins: list[str], **options: Any) -> None:
    """Score a model: a run folder or a vector file."""
    import json

    from semsim.context import Context
    from semsim.embeddings.evaluation import build_evaluators, evaluate
    from semsim.loading import load

    registry = registry_with(plugins)
    if not (tests := _tests(**options)):
        raise SemsimError("name a test set, with --analogy FILE or --similarity FILE")
    evaluators = build_evaluators(tests, registry)
    outcome = evaluate(load(model, registry=registry), evaluators, Context(registry))
    if as_json:
        click.echo(json.dumps({"analogy": [], "similarity": [], **outcome.results}, indent=2))
    else:
        from semsim.reporting.terminal import print_sections

        print_sections(outcome.sections, details=True)


def _tests(
    analogy: list[str],
    similarity: list[str],
    keep_case: bool,
    method: str | None,
    semantic_sections: int | None,
    columns: str | None,
    **shared: Any,
) -> list[Any]:
    """The evaluators as a recipe would list them."""

    def entries(name: str, paths: list[str], **own: Any) -> list[Any]:
        options = {key: value for key, value in (shared | own).items() if value is not None}
        return [{name: {"path": path, "fold_case": not keep_case, **options}} for path in paths]

    named = columns and [int(name) if name.strip().isdecimal() else name for name in columns.split(",")]
    return [
        *entries("analogy", analogy, method=method, semantic_sections=semantic_sections),
        *entries("similarity", similarity, columns=named),
    ]
