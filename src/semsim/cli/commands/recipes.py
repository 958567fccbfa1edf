import click


@click.command("recipes")
def command() -> None:
    """List the bundled recipes."""
    from semsim.recipes.files import bundled_recipes

    for name, path in bundled_recipes().items():
        first_line = path.read_text(encoding="utf-8").partition("\n")[0]
        click.echo(f"{name:<28}{first_line.removeprefix('# ')}")
