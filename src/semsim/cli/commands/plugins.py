import click

from semsim.cli.arguments import plugin_option, registry_with


@click.command("plugins")
@click.argument("kinds", nargs=-1, metavar="[KIND]...")
@plugin_option
def command(kinds: list[str], plugins: list[str]) -> None:
    """List the components, their options, and where each comes from."""
    from semsim.characters import printable
    from semsim.errors import SemsimError, unknown_name
    from semsim.hookspecs import KINDS
    from semsim.recipes.reference import option_lines, summary

    registry = registry_with(plugins)
    for kind in [kind.removesuffix("s") for kind in kinds] or KINDS:
        if kind not in KINDS:
            raise SemsimError(unknown_name("kind", kind, KINDS))
        click.secho(f"{kind}s", bold=True)
        for name in registry.names(kind):
            origin = ", ".join(entry.plugin for entry in registry.entries[kind][name])
            try:
                cls = registry.find(kind, name)
                about, options = summary(cls), list(option_lines(cls))
            except SemsimError as error:
                about, options = f"Error: {error}", []
            click.echo(f"  {click.style(name, fg='green')} ({origin})  {printable(about)}")
            for setting, meaning in options:
                click.echo(f"      {setting:<32} {click.style(meaning, dim=True)}")
