"""WordNet's database files, read by NLTK, which is an extra."""

from functools import cache
from importlib import util
from pathlib import Path
from typing import Any

from semsim.errors import SemsimError

DEBIAN_FOLDER = Path("/usr/share/wordnet")


@cache
def open_wordnet(folder: Path | None = None) -> Any:
    """An `nltk.corpus.reader.WordNetCorpusReader`."""
    if not util.find_spec("nltk"):
        raise SemsimError("WordNet needs NLTK: pip install 'semsim-nlp[wordnet]'")
    folder = folder or DEBIAN_FOLDER
    if not (folder / "data.noun").is_file():
        raise SemsimError(
            f"{folder} holds no WordNet: it lacks data.noun. Install Debian's wordnet-base, "
            "or name the `dict` folder of a WordNet as wordnet_folder."
        )
    from semsim_builtin.wordnet.reader import WordNet

    return WordNet.of(folder)
