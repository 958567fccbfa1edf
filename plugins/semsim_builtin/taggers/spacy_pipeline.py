from functools import cache
from importlib import metadata, util
from typing import Any

import attrs

from semsim.cache import file_digest
from semsim.errors import SemsimError
from semsim.mining.protocols import Tagger
from semsim.mining.tagged import Arc, TaggedText, Token
from semsim.options import option
from semsim.paths import user_path


@attrs.frozen
class Spacy(Tagger):
    """Any spaCy pipeline that finds entities. Where it has no lemmatizer, simplemma gives the lemmas."""

    shard_characters = 100_000

    pipeline: str = option("en_core_web_sm", "an installed package or a folder; loading it runs its code")
    parse: bool = option(False, "also find dependency trees, which the miner `dirt` needs")

    def check(self, language: str | None) -> None:
        if not util.find_spec("spacy"):
            raise SemsimError("the tagger `spacy` needs spaCy: pip install 'semsim-nlp[spacy]'")
        self.depends_on()

    def depends_on(self) -> Any:
        folder = user_path(self.pipeline)
        if (folder / "config.cfg").is_file():
            return metadata.version("spacy"), [
                file_digest(path) for path in sorted(folder.rglob("*")) if path.is_file()
            ]
        try:
            return metadata.version("spacy"), metadata.version(self.pipeline)
        except (metadata.PackageNotFoundError, ValueError) as error:
            raise SemsimError(
                f"the spaCy pipeline {self.pipeline!r} is neither a folder with a config.cfg nor installed. "
                f"Try: python -m spacy download {self.pipeline}"
            ) from error

    def tag(self, text: str, language: str) -> TaggedText:
        import simplemma

        pipeline = _load(self.pipeline, self.parse)
        if pipeline.lang not in (language, "xx"):
            raise SemsimError(
                f"the spaCy pipeline {self.pipeline} is for {pipeline.lang}, but the text is in {language}"
            )

        def token(word: Any) -> Token:
            lemma = word.lemma_ or simplemma.lemmatize(word.text, language)
            tag = word.tag_ if language == "en" else word.pos_  # Penn's tags also tell the tense
            return Token(word.text, lemma, tag, word.ent_type_, word.ent_iob_ == "B")

        paragraphs = filter(None, (" ".join(line.split()) for line in text.split("\n")))
        documents = pipeline.pipe(paragraphs, batch_size=64)
        sentences = (sentence for document in documents for sentence in document.sents)
        if self.parse:
            return TaggedText.of_trees((list(map(token, words)), list(map(_arc, words))) for words in sentences)
        return TaggedText.of_sentences(map(token, words) for words in sentences)


def _arc(word: Any) -> Arc:
    return Arc(word.head.i - word.i, word.dep_)


@cache
def _load(name: str, parse: bool) -> Any:
    import spacy

    try:
        pipeline = spacy.load(str(user_path(name)))
    except (OSError, ValueError, ImportError) as error:
        raise SemsimError(f"cannot load the spaCy pipeline {name}: {error}") from error
    if parse and "parser" not in pipeline.pipe_names:
        raise SemsimError(f"`parse` is set, but the spaCy pipeline {name} has no parser")
    if not parse and "senter" in pipeline.disabled and "parser" in pipeline.pipe_names:  # much faster
        pipeline.disable_pipe("parser")
        pipeline.enable_pipe("senter")
    if not {"parser", "senter", "sentencizer"} & set(pipeline.pipe_names):
        pipeline.add_pipe("sentencizer", first=True)
    return pipeline
