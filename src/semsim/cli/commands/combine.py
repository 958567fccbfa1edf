from pathlib import Path

import click

from semsim.cli.arguments import plugin_option, registry_with


@click.command("combine")
@click.argument("models", nargs=-1, required=True, metavar="MODEL MODEL...")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="[default: runs/combined]")
@click.option("--method", type=click.Choice(["concat", "sum"]), default="concat", show_default=True)
@click.option("--weight", "weights", type=float, multiple=True, help="One for each model, in order.  [default: 1]")
@click.option("--centre", is_flag=True, help="Take each model's mean direction away first.")
@click.option("--drop-axes", type=int, multiple=True, metavar="N", help="For each model: main axes to take away.")
@click.option("--dim", type=click.IntRange(min=1), metavar="N", help="Keep at most N of the result's main axes.")
@click.option("--analogy", multiple=True, metavar="FILE", help="Score on these analogy questions.")
@click.option("--similarity", multiple=True, metavar="FILE", help="Score on these word pairs.")
@click.option("--overwrite", is_flag=True, help="Replace the run that is in the folder.")
@plugin_option
def command(
    models: list[str],
    out: Path | None,
    method: str,
    weights: list[float],
    centre: bool,
    drop_axes: list[int],
    dim: int | None,
    analogy: list[str],
    similarity: list[str],
    overwrite: bool,
    plugins: list[str],
) -> None:
    """Join or sum saved models' vectors, over the words that all of them have."""
    from semsim.characters import printable
    from semsim.context import Context
    from semsim.reporting.terminal import print_sections
    from semsim.run_folder import RunFolder
    from semsim.runner import build_job, execute

    registry = registry_with(plugins, progress=True)
    recipe = {
        "job": "combination",
        "parts": [{"saved": model} for model in models],
        "method": method,
        "weights": list(weights) or None,
        "centre": centre,
        "drop_axes": list(drop_axes) or None,
        "dim": dim,
        "evaluate": [{"analogy": path} for path in analogy] + [{"similarity": path} for path in similarity],
    }
    folder = RunFolder(out) if out else RunFolder.for_recipe("combined", resume=False, overwrite=overwrite)
    job = build_job(recipe, None, {}, registry)
    print_sections(execute(job, Context(registry), folder, overwrite=overwrite).sections)
    click.echo(printable(f"\nSaved in {folder.path}"), err=True)
