"""Arguments that several commands share."""

import signal
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from semsim.job import Job
    from semsim.registry import Registry

FILE_OPTIONS = ("--corpus", "--analogy", "--similarity")

plugin_option = click.option(
    "--plugin", "plugins", multiple=True, metavar="FILE.py", help="Load a plugin that is not installed."
)


class GlobbingCommand(click.Command):
    """Lets an option take all the files that the shell makes of a glob, as in `run RECIPE --corpus texts/*.txt`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0].startswith("-"):  # the recipe or model comes later, and could not be told from a file
            return super().parse_args(ctx, args)
        spread: list[str] = []
        option = ""
        for argument in args:
            if argument.startswith("-") and argument != "-":
                option = argument
            elif option in FILE_OPTIONS and spread[-1] != option:
                spread.append(option)
            spread.append(argument)
        return super().parse_args(ctx, spread)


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


def clean_up_on_sigterm() -> None:
    """Treat SIGTERM as Ctrl-C, so that work is saved and unfinished files are removed."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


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
