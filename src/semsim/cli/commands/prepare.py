from typing import Any

import click

from semsim.cli.arguments import clean_up_on_sigterm, plugin_option, registry_with


@click.command("prepare")
@click.argument("corpus", nargs=-1, required=True)
@click.option("--out", required=True, metavar="FILE", help="- is standard output; .gz, .bz2, .xz and .zst compress.")
@click.option("--tokenizer", metavar="NAME", help="[default: partial]")
@click.option("--reader", metavar="NAME", help="The files' format.  [default: by their start and ending]")
@click.option("--field", "fields", multiple=True, metavar="NAME", help="A JSON field or table column to read.")
@click.option("--encoding", metavar="NAME", help="The input's encoding; the output is UTF-8.  [default: utf-8]")
@click.option("--phrases", is_flag=True, help="Join phrases, as in hradec_králové.")
@click.option("--stem", "stemmer", is_flag=False, flag_value="hps", metavar="[NAME]", help="Write stem/suffix.")
@click.option("--language", metavar="CODE", help="For a rule stemmer.  [default: cs]")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Any setting, as in a recipe.")
@plugin_option
def command(
    corpus: list[str], out: str, fields: list[str], phrases: bool, settings: list[str], plugins: list[str], **named: Any
) -> None:
    """Write the preprocessed text. CORPUS is a file, folder, glob, data set, or - for standard input."""
    from semsim.corpus.input import Corpus
    from semsim.prepared_text import write_prepared
    from semsim.recipes.merging import override, parse_settings

    registry = registry_with(plugins, progress=True)
    options = {name: value for name, value in named.items() if value is not None}
    options["text_field"] = [int(field) if field.isdecimal() else field for field in fields]
    options["stages"] = ["phrases"] if phrases else []
    clean_up_on_sigterm()
    write_prepared(Corpus.from_recipe(corpus, registry), out, override(options, parse_settings(settings)), registry)
