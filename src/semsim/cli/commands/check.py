from typing import Any

import click

from semsim.cli.arguments import GlobbingCommand, job_from, recipe_arguments, registry_with


@click.command("check", cls=GlobbingCommand)
@recipe_arguments
def command(plugins: list[str], **recipe: Any) -> None:
    """Validate a recipe; print it with every default, and what it will need."""
    from semsim.context import Context
    from semsim.recipes.syntax import dump_yaml
    from semsim.runner import filled_recipe

    registry = registry_with(plugins)
    job = job_from(registry, **recipe)
    click.echo(dump_yaml(filled_recipe(job, registry)), nl=False)
    for line in job.estimate(Context(registry)):
        click.echo(f"# {line}")
