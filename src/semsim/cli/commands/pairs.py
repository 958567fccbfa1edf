import shlex
from pathlib import Path

import click

from semsim.cli import judging_arguments as shared
from semsim.cli.arguments import plugin_option, registry_with
from semsim.errors import SemsimError

out_option = click.option("--out", required=True, type=shared.PATH, metavar="FILE", help="A .tsv, .csv or .xlsx file.")


@click.group("pairs")
def command() -> None:
    """Build a similarity set: propose pairs, have them judged, then build."""


@command.command()
@click.option("--from", "sets", multiple=True, metavar="SET", help="A similarity set or a list of word pairs.")
@click.option("--translated", multiple=True, type=shared.PATH, metavar="FILE", help="A list that judges translated.")
@click.option("--table", "tables", multiple=True, type=shared.PATH, metavar="FILE", help="A translation table.")
@click.option("--model", "models", multiple=True, metavar="MODEL", help="Draw pairs by cosine rank.")
@click.option("--count", type=click.IntRange(1), help="Pairs from each source.  [default: a whole set; 150 of others]")
@click.option("--seed", type=int, default=1, show_default=True)
@shared.language_option
@shared.words_option
@shared.encoding_option
@out_option
@shared.overwrite_option
@plugin_option
def propose(
    sets: list[str],
    translated: list[Path],
    tables: list[Path],
    models: list[str],
    count: int | None,
    seed: int,
    language: str,
    words: list[str],
    encoding: str,
    out: Path,
    overwrite: bool,
    plugins: list[str],
) -> None:
    """Write a shuffled list of pairs for `semsim judge`."""
    from collections import Counter
    from random import Random

    from semsim.judging import proposals
    from semsim.judging.pair_lists import read_pair_list, write_pair_list
    from semsim.judging.task import verdict_folder
    from semsim.loading import load
    from semsim.reporting.sections import Table
    from semsim.reporting.terminal import print_sections
    from semsim.sources import Source
    from semsim.workbooks import table_file

    if not (sets or translated or tables or models):
        raise SemsimError("name a source of pairs: --from, --translated, --table or --model")
    shared.refuse_existing([out], overwrite, [*map(Path, [*sets, *models]), *translated, *tables])
    registry, random, proposal, report = registry_with(plugins), Random(seed), proposals.Proposal(), []
    for name in sets:
        file = table_file(Path(name), encoding)
        file = file if file.path.is_file() else table_file(Source.from_recipe(name, registry).file(), encoding)
        proposal.take(name, proposals.from_set(read_pair_list(file, words)[0], Path(name).stem, random), count)
    for path in translated:
        is_list = not path.is_dir()
        listed = read_pair_list(table_file(path, encoding), words)[0] if is_list else None
        folder = verdict_folder(path, translations=True) if is_list else path
        agreed, account = proposals.agreed_translations(listed, folder, path.stem)
        proposal.take(str(path), proposals.from_set(agreed, path.stem, random), count)
        report.append(account)
    for path in tables:
        candidates = proposals.from_translation_table(table_file(path, encoding), language, random)
        proposal.take(str(path), candidates, count or proposals.USUAL_COUNT)
    for name in models:
        candidates = proposals.by_cosine_rank(
            load(name, limit=proposals.COMMON_WORDS, registry=registry), language, random
        )
        proposal.take(name, candidates, count or proposals.USUAL_COUNT)
    counts = [*sorted(Counter(proposal.pairs.values()).items()), ("all", len(proposal.pairs))]
    print_sections([*report, Table("Proposed", ["source", "pairs"], [[name, f"{n:,}"] for name, n in counts])])
    shared.say(*proposal.notes)
    if not proposal.pairs:
        raise SemsimError("these sources give no pairs")
    write_pair_list(out, proposal.shuffled(random))
    shared.say(f"\nNext: semsim judge {shlex.quote(str(out))}")


@command.command()
@click.argument("files", nargs=-1, required=True, type=shared.PATH, metavar="FILE...")
@click.option("--min-judges", type=click.IntRange(1), default=2, show_default=True, help="That a pair needs.")
@click.option("--dropped", type=shared.PATH, metavar="FILE", help="List the dropped pairs, with their scores.")
@shared.judges_option
@shared.words_option
@shared.encoding_option
@out_option
@shared.overwrite_option
def build(
    files: list[Path],
    min_judges: int,
    dropped: Path | None,
    judges: list[str],
    words: list[str],
    encoding: str,
    out: Path,
    overwrite: bool,
) -> None:
    """Drop the disputed pairs, and write a set for `semsim eval`.

    FILE is a judged list, its folder of verdicts, or a sheet with a column for each judge.
    """
    from semsim.judging.gathering import gather
    from semsim.judging.similarity_sets import SimilaritySet
    from semsim.reporting.terminal import print_sections

    shared.refuse_existing([out, dropped], overwrite, files)
    ratings = gather(files, judges, words, encoding)
    shared.say(*ratings.notes)
    built = SimilaritySet.from_ratings(ratings, min_judges)
    built.write(out)
    if dropped:
        built.write_dropped(dropped)
    print_sections(built.tables())
    shared.say(f"\nNext: semsim eval MODEL --similarity {shlex.quote(str(out))}")
