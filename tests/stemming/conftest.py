import pytest

import semsim
from semsim.context import Context
from semsim.corpus.input import Corpus
from semsim.corpus.preparing import TokenizedInput
from semsim.recipes.building import build_options
from semsim.registry import installed


@pytest.fixture(scope="session")
def encode():
    """Encodes lists of tokens, as they are."""

    def encoded(lines):
        options = {"corpus": Corpus.from_python(lines, installed()), "tokenizer": "whitespace"}
        return build_options(TokenizedInput, options, installed()).prepare_corpus(Context())

    return encoded


@pytest.fixture(scope="session")
def snowball_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snowball")
    semsim.run("stemming", ["Hrad a zámek."], folder, {"stemmer": "snowball"})
    return folder
