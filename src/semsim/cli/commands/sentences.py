from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from semsim.characters import printable
from semsim.cli import judging_arguments as shared
from semsim.cli.arguments import plugin_option, registry_with

if TYPE_CHECKING:
    from semsim.sentence_pairs import PairClassifier

Cells = Sequence[str | float]


def _names_or_numbers(_: click.Context, __: click.Parameter, text: str | None) -> list[str | int]:
    return [int(name) if name.strip().isdecimal() else name for name in text.split(",")] if text else []


columns_option = click.option(
    "--columns", callback=_names_or_numbers, metavar="FIRST,SECOND,LABEL", help="Names or numbers of the columns."
)


def table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options that `_write` takes."""
    for decorate in (
        click.option("--json", "as_json", is_flag=True, help="Print a JSON object a line."),
        shared.overwrite_option,
        click.option("--out", type=shared.PATH, metavar="FILE", help="Write a .tsv, .csv or .xlsx file."),
    ):
        command = decorate(command)
    return command


@click.group("sentences")
def command() -> None:
    """Classify pairs of sentences, or find paraphrases in articles.

    RUN is a run of the recipe sentence-pairs or entailment, or its classifier.safetensors.
    """


@command.command()
@click.argument("run")
@click.argument("first")
@click.argument("second")
@click.option("--explain", is_flag=True, help="Show what each feature adds to the log odds.")
@plugin_option
def compare(run: str, first: str, second: str, explain: bool, plugins: list[str]) -> None:
    """Print the probability for two sentences."""
    classifier = _open(run, plugins)
    click.echo(f"{classifier.probability(first, second):.4f}")
    for name, term in classifier.explain(first, second).items() if explain else ():
        click.echo(printable(f"{term:+7.2f}  {name}"))


@command.command()
@click.argument("run")
@click.argument("file", default="-")
@click.option("--threshold", type=click.FloatRange(0, 1), default=0.5, show_default=True, help="From this on, yes.")
@columns_option
@shared.encoding_option
@table_options
@plugin_option
def classify(
    run: str, file: str, threshold: float, columns: list[str | int], encoding: str, plugins: list[str], **output: Any
) -> None:
    """Classify each pair in FILE, or on standard input."""
    _check_output([run, file], **output)
    judged = _open(run, plugins).classify(file, columns=columns, encoding=encoding)
    rows = ((chance, int(chance >= threshold), pair.first, pair.second) for pair, chance in judged)
    _write(["probability", "label", "first", "second"], rows, **output)


@command.command("eval")
@click.argument("run")
@click.argument("files", nargs=-1, required=True)
@columns_option
@shared.encoding_option
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@plugin_option
def evaluate(run: str, files: list[str], as_json: bool, plugins: list[str], **options: Any) -> None:
    """Score on labelled pairs, such as MSRP's or RTE's."""
    import json

    from semsim.sentence_pairs.scores import result_tables

    classifier = _open(run, plugins)
    results = [classifier.evaluate(file, **options) for file in files]
    if as_json:
        click.echo(json.dumps(results, indent=2))
    else:
        from semsim.reporting.terminal import print_sections

        print_sections([table for result in results for table in result_tables(result)], details=True)


@command.command()
@click.argument("run")
@click.argument("articles", nargs=-1, required=True)
@click.option(
    "--article",
    type=click.Choice(["file", "block", "line"]),
    help="What one article is.  [default: each of several text files; else a record, or a block between empty lines]",
)
@click.option("--threshold", type=float, metavar="P", help="The lowest probability kept.  [default: 0.7]")
@click.option("--min-words", type=int, metavar="N", help="Different words that a sentence must have.  [default: 12]")
@click.option("--min-changes", type=int, metavar="N", help="Words that must differ; fewer make a copy.  [default: 4]")
@click.option("--max-copied", type=int, metavar="N", help="The most words in a row that both may have.  [default: 15]")
@click.option("--min-cosine", type=float, metavar="C", help="Of the words of a pair worth classifying.  [default: 0.4]")
@click.option("--reader", metavar="NAME", help="The files' format.  [default: by their start and ending]")
@click.option("--text-field", metavar="NAME", help="The JSON field or table column with the text.  [default: text]")
@shared.encoding_option
@table_options
@plugin_option
def find(
    run: str, articles: list[str], out: Path | None, overwrite: bool, as_json: bool, plugins: list[str], **options: Any
) -> None:
    """Find sentences of different ARTICLES that say the same, likeliest first."""
    from semsim.corpus.input import Corpus
    from semsim.sentence_pairs.finding import Match

    classifier = _open(run, plugins)
    paths = Corpus.from_recipe(articles, classifier.registry).paths()
    _check_output([run, *paths], out, overwrite, as_json)
    given = {name: value for name, value in options.items() if value is not None}
    _write(Match._fields, classifier.find(paths, **given), out, overwrite, as_json)


def _open(run: str, plugins: list[str]) -> "PairClassifier":
    from semsim.sentence_pairs import PairClassifier

    return PairClassifier.open(run, registry_with(plugins, progress=True))


def _check_output(inputs: Sequence[str | Path], out: Path | None, overwrite: bool, as_json: bool) -> None:
    if out and as_json:
        raise click.UsageError("--json prints, and --out writes a table; choose one")
    shared.refuse_existing([out], overwrite, list(map(Path, inputs)))


def _write(header: Sequence[str], rows: Iterable[Cells], out: Path | None, overwrite: bool, as_json: bool) -> None:
    import json
    from itertools import chain, islice

    from semsim.workbooks import write_table

    rounded = ([round(cell, 4) if isinstance(cell, float) else cell for cell in row] for row in rows)
    first = list(islice(rounded, 1))  # a file that cannot be read then prints no header
    table: Iterable[Cells] = chain([header], first, rounded)
    stdout = click.open_file("-", "w")
    if out:
        write_table(out, table)
        shared.say(f"Wrote {out}")
    elif as_json:
        stdout.writelines(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in islice(table, 1, None))
    else:
        stdout.writelines("\t".join(printable(" ".join(str(cell).split())) for cell in row) + "\n" for row in table)
