"""Arguments that several commands share."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from semsim.job import Job
    from semsim.registry import Registry

plugin_option = click.option(
    "--plugin", "plugins", multiple=True, metavar="FILE.py", help="Load a plugin that is not installed."
)


def recipe_arguments(command: Callable[..., Any]) -> Callable[..., Any]:
    """RECIPE and the options that change it, which `job_from` takes."""
    for decorate in (
        plugin_option,
        click.option("--similarity", multiple=True, metavar="FILE", help="Score on these word pairs."),
        click.option("--analogy", multiple=True, metavar="FILE", help="Score on these analogy questions."),
        click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change one setting."),
        click.option("--corpus", multiple=True, metavar="PATH", help="A file, folder, glob, data set, or - for stdin."),
        click.argument("recipe"),
    ):
        command = decorate(command)
    return command


def registry_with(plugins: Sequence[str], *, progress: bool = False) -> "Registry":
    from semsim.characters import printable
    from semsim.registry import Registry

    registry = Registry(plugins)
    for problem in registry.problems:
        click.echo(printable(problem), err=True)
    if progress:
        from semsim.reporting.progress import ProgressDisplay

        registry.add(ProgressDisplay())
    return registry


def job_from(
    registry: "Registry",
    recipe: str,
    corpus: Sequence[str],
    settings: Sequence[str],
    analogy: Sequence[str],
    similarity: Sequence[str],
) -> "Job":
    from semsim.recipes.merging import parse_settings
    from semsim.runner import build_job

    tests = [{"analogy": path} for path in analogy] + [{"similarity": path} for path in similarity]
    overrides = ({"evaluate": tests} if tests else {}) | parse_settings(settings)
    return build_job(recipe, list(corpus) or None, overrides, registry)
