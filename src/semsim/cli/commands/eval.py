from typing import Any

import click

from semsim.cli.arguments import GlobbingCommand, plugin_option, registry_with
from semsim.errors import unknown_name


@click.command("eval", cls=GlobbingCommand)
@click.argument("model")
@click.option("--analogy", multiple=True, metavar="FILE", help="Analogy questions.")
@click.option("--similarity", multiple=True, metavar="FILE", help="Word pairs with people's scores.")
@click.option("--pos", multiple=True, metavar="FILE", help="A treebank, to probe for parts of speech.")
@click.option("--lemmas", multiple=True, metavar="FILE", help="A treebank, to score the model's stemmer.")
@click.option("--test", "others", multiple=True, nargs=2, metavar="NAME FILE", help="A plugin's test.")
@click.option("--limit", type=int, metavar="N", help="Use only the N most frequent words.  [default: all]")
@click.option("--unknown", type=click.Choice(["skip", "pieces"]), help="For words outside the vocabulary.")
@click.option("--fold-case/--keep-case", default=None, help="Whether `Brno` matches `brno`.  [default: fold]")
@click.option("--encoding", metavar="NAME", help="Of the test sets.  [default: utf-8]")
@click.option("--method", type=click.Choice(["3cosadd", "3cosmul"], case_sensitive=False), help="For analogies.")
@click.option("--semantic-sections", type=int, metavar="N", help="The first N analogy sections are semantic.")
@click.option("--columns", metavar="WORD,WORD,SCORE", help="Names or numbers of the similarity sets' columns.")
@click.option("--wordnet", type=click.Choice(["path", "wup"]), help="A baseline for the similarity sets.")
@click.option("--wordnet-folder", metavar="DIR", help="WordNet's database files.  [default: Debian's]")
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@plugin_option
def command(
    model: str, others: list[tuple[str, str]], columns: str | None, as_json: bool, plugins: list[str], **tests: Any
) -> None:
    """Score a model: a run folder or a vector file."""
    import json

    from semsim.embeddings.evaluation import run_tests

    registry = registry_with(plugins)
    for name, path in others:
        if name not in (known := registry.names("evaluator")):
            raise click.BadParameter(unknown_name("test", name, known), param_hint="--test")
        tests[name] = [*tests.get(name, ()), path]
    if columns:
        tests["columns"] = [int(name) if name.strip().isdecimal() else name for name in columns.split(",")]
    outcome = run_tests(model, tests, registry)
    if as_json:
        click.echo(json.dumps(outcome.results, indent=2))
    else:
        from semsim.reporting.terminal import print_sections

        print_sections(outcome.sections, details=True)
