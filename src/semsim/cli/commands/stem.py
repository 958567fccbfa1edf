from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from semsim.cli.arguments import plugin_option, registry_with

if TYPE_CHECKING:
    from semsim.model import Model

WORDS_AT_ONCE = 1 << 18


@click.command("stem")
@click.argument("model")
@click.argument("words", nargs=-1)
@click.option("--encoding", default="utf-8", show_default=True, metavar="NAME", help="Of standard input.")
@plugin_option
def command(model: str, words: list[str], encoding: str, plugins: list[str]) -> None:
    """Print a line "stem/suffix" for each of the WORDS, or of the words on standard input."""
    from itertools import islice

    from semsim.loading import load
    from semsim.stems import stemmer_of
    from semsim.textfiles import STANDARD_INPUT, TextFile, check_encoding

    check_encoding(encoding)
    loaded = load(model, registry=registry_with(plugins))
    stemmer_of(loaded)  # fail before waiting for input
    lines = words or TextFile(STANDARD_INPUT, encoding, "Name its encoding with --encoding.").lines()
    waiting = (word for line in lines for word in line.split() or [""])
    while batch := list(islice(waiting, WORDS_AT_ONCE)):
        click.echo("".join(map(_answers(loaded, batch).__getitem__, batch)), nl=False)


def _answers(model: "Model", words: Iterable[str]) -> dict[str, str]:
    """Each word's line. Where the model's tokenizer cuts a word up, its tokens share the line."""
    from semsim.characters import printable
    from semsim.stems import MARK, split_words, stemmer_of

    tokens_of = {word: model.tokenize(word) for word in set(words)}
    distinct = list({token for tokens in tokens_of.values() for token in tokens})
    spelt = dict(zip(distinct, map(MARK.join, split_words(stemmer_of(model), distinct)), strict=True))
    return {word: printable(" ".join(spelt[token] for token in tokens)) + "\n" for word, tokens in tokens_of.items()}
