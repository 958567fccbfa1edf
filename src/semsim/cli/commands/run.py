import shlex
import sys
from pathlib import Path
from typing import Any

import click

from semsim.characters import printable
from semsim.cli.arguments import GlobbingCommand, clean_up_on_sigterm, job_from, recipe_arguments, registry_with

EXIT_INTERRUPTED = 130


@click.command("run", cls=GlobbingCommand)
@recipe_arguments
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="[default: runs/RECIPE]")
@click.option("--resume", is_flag=True, help="Go on from where the run stopped.")
@click.option("--overwrite", is_flag=True, help="Replace the run that is in the folder.")
@click.option("--cluster", metavar="ADDRESS", help="Use this Dask scheduler's workers; `local` starts some here.")
def command(
    out: Path | None, resume: bool, overwrite: bool, cluster: str | None, plugins: list[str], **recipe: Any
) -> None:
    """Run a recipe: a YAML file, or the name of a bundled one."""
    from semsim.cluster.connecting import connected
    from semsim.recipes.files import recipe_name
    from semsim.reporting.terminal import print_sections
    from semsim.run_folder import RunFolder
    from semsim.runner import execute
    from semsim.workers import ClusterError

    registry = registry_with(plugins, progress=True)
    job = job_from(registry, **recipe)
    name = recipe_name(recipe["recipe"])
    folder = RunFolder(out) if out else RunFolder.for_recipe(name, resume=resume, overwrite=overwrite)
    clean_up_on_sigterm()
    arguments = [argument for argument in sys.argv[1:] if argument not in ("--resume", "--overwrite")]
    arguments += [] if out else ["--out", str(folder.path)]
    to_go_on = f"To go on:\n  {shlex.join(['semsim', *arguments, '--resume'])}"
    try:
        with connected(cluster, job, registry) as context:
            outcome = execute(job, context, folder, resume=resume, overwrite=overwrite)
    except ClusterError:
        if folder.has_saved_work:
            _say(f"The work so far is saved. {to_go_on}")
        raise
    except KeyboardInterrupt:
        if folder.has_saved_work:
            _say(f"Stopped. {to_go_on}")
        else:
            _say("Stopped before there was anything to save.")
        sys.exit(EXIT_INTERRUPTED)
    print_sections(outcome.sections)
    _say(f"\nSaved in {folder.path}")
    for advice in outcome.advice:
        _say(advice.replace("{run}", shlex.quote(str(folder.path))).replace("{recipe}", shlex.quote(recipe["recipe"])))


def _say(text: str) -> None:
    click.echo(printable(text), err=True)
