from pathlib import Path

import click

from semsim.cli import judging_arguments as shared


@click.command("agreement")
@click.argument("files", nargs=-1, required=True, type=shared.PATH, metavar="FILE...")
@shared.judges_option
@shared.words_option
@shared.encoding_option
@click.option("--round", "rounded", is_flag=True, help="For the kappas, round scores to whole numbers.")
@click.option("--sheet", type=shared.PATH, metavar="FILE", help="Also write all the scores as xlsx, CSV or TSV.")
@shared.overwrite_option
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(
    files: list[Path],
    judges: list[str],
    words: list[str],
    encoding: str,
    rounded: bool,
    sheet: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Measure how well judges agree.

    FILE is a list or run that was given to `semsim judge`, its folder of verdicts, one judge's PARAPHRASES file, or a
    CSV, TSV or xlsx sheet with a column for each judge.
    """
    import json

    from semsim.judging.agreement import measure, tables, write_sheet
    from semsim.judging.gathering import gather

    shared.refuse_existing([sheet], overwrite, files)
    ratings = gather(files, judges, words, encoding)
    shared.say(*ratings.notes)
    result = measure(ratings, rounded=rounded)
    if sheet:
        write_sheet(sheet, ratings)
    if as_json:
        click.echo(json.dumps(result, indent=2))
    else:
        from semsim.reporting.terminal import print_sections

        print_sections(tables(result))
