import click

from semsim.cli.arguments import plugin_option, registry_with


@click.command("datasets")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--fetch", is_flag=True, help="Download the named sets if need be, and print their paths.")
@plugin_option
def command(names: list[str], fetch: bool, plugins: list[str]) -> None:
    """List the data sets that can stand in for a path, with their credits and licences.

    Each is downloaded on first use, unless the folder that SEMSIM_DATA names holds it.
    """
    from semsim.characters import printable
    from semsim.errors import SemsimError, unknown_name
    from semsim.sources import catalogue_of, data_set_names

    if fetch and not names:
        raise SemsimError("name the data sets to fetch")
    registry = registry_with(plugins)
    for name in names or data_set_names(registry):
        if (catalogue := catalogue_of(name, registry)) is None:
            raise SemsimError(unknown_name("data set", name, data_set_names(registry)))
        if fetch:
            click.echo(printable(str(catalogue.fetch(name))))
            continue
        about = catalogue.describe(name)
        state = "" if catalogue.is_at_hand(name) else click.style(" (not downloaded)", dim=True)
        click.echo(f"{click.style(f'{name:<20}', fg='green')}{printable(about.content)}{state}")
        details = {"credit": about.credit, "licence": about.licence, "from": about.url if names else ""}
        for label, text in details.items():
            if text:
                click.echo(f"{'':<20}{label}: {printable(text)}")
