import json
from pathlib import Path

import click

from semsim.characters import printable


@click.command("paraphrases")
@click.argument("run", type=click.Path(path_type=Path))
@click.argument("phrase", nargs=-1, required=True)
@click.option("--top", type=click.IntRange(min=1), default=20, show_default=True, help="How many to show.")
@click.option("--evidence", is_flag=True, help="Show a sentence for each.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the evidence.")
def command(run: Path, phrase: tuple[str, ...], top: int, evidence: bool, as_json: bool) -> None:
    """Show a phrase's mined paraphrases.

    RUN is a run folder or a PARAPHRASES file. PHRASE is a whole phrase such as "ORG acquired ORG", some of its
    words, or a keyword.
    """
    import attrs

    from semsim.mining.result import Paraphrases

    mined, query = Paraphrases.open(run), " ".join(phrase)
    found = mined.paraphrases(query)
    shown = found[:top]
    if as_json:
        click.echo(json.dumps([attrs.asdict(each) for each in shown]))
    else:
        for source in dict.fromkeys(each.of for each in shown):
            click.secho(printable(source), bold=True)
            for each in (each for each in shown if each.of == source):
                click.echo(printable(f"  {each.score:6.3g}  " + f"{each.arrow} {each.phrase}".lstrip()))
                for seen in each.evidence[:evidence]:
                    click.secho(printable(f"          {seen.sentence}"), dim=True)
    if len(found) > top:
        click.echo(f"{len(found) - top:,} more; raise --top to see them.", err=True)
    if not found:
        nearest = ", ".join(mined.nearest_keywords(query))
        hint = f" Keywords like it: {nearest}." if nearest else ""
        click.echo(printable(f"None of the {len(mined):,} links has {query!r}.{hint}"), err=True)
