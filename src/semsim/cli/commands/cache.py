import click


@click.command("cache")
@click.option("--clear", is_flag=True, help="Delete the encoded corpora and fitted components.")
def command(clear: bool) -> None:
    """Show where encoded corpora are kept, and their size."""
    from semsim import cache

    if clear:
        cache.clear()
    size = sum(path.stat().st_size for path in cache.stage_cache().rglob("*") if path.is_file())
    click.echo(f"{cache.stage_cache()}\t{size / 1e6:,.0f} MB")
