from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from semsim.cache import file_digest
from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.mining.languages import LANGUAGES, language_named
from semsim.mining.protocols import Tagger
from semsim.mining.tagged import TaggedText
from semsim.options import choice
from semsim.sources import Source
from semsim.textfiles import TextFile
from semsim_builtin.taggers.capitals.marking import Entity, marked
from semsim_builtin.taggers.capitals.names import Names
from semsim_builtin.taggers.capitals.numbers import mark_numbers
from semsim_builtin.taggers.capitals.words import split_words

UNTYPED = "NAME"


@attrs.frozen
class Capitals(Tagger):
    """Runs of capitalised words, numbers and dates, with simplemma's lemmas. It needs no model.

    A name has the type NAME unless a gazetteer lists it, in any of its inflected forms.
    """

    gazetteers: dict[str, Source] = choice({}, "for each entity type, a UTF-8 file with a name on each line")

    def check(self, language: str | None) -> None:
        import simplemma

        try:
            if language and language not in LANGUAGES:
                simplemma.is_known("word", language)
        except ValueError as error:
            raise SemsimError(f"the tagger `capitals` has no lemmas for the language {language!r}") from error

    def depends_on(self) -> Any:
        import simplemma

        return simplemma.__version__, [file_digest(source.file()) for source in self.gazetteers.values()]

    def tag(self, text: str, language: str) -> TaggedText:
        return mark_numbers(split_words(text, language), language)

    def reconcile(self, text: TaggedText, language: str) -> TaggedText:
        names = Names(text, language_named(language))
        listed = {
            kind: split_words(normalize(TextFile(source.file(), remedy="Save it as UTF-8.").read()), language)
            for kind, source in self.gazetteers.items()
        }
        for entries in listed.values():
            names.name_counts.update(token.form for token in entries.tokens)
        known = {
            tuple(names.lemma(word).lower() for word in entry): kind
            for kind, entries in listed.items()
            for entry in entries.sentences()
        }
        entities = _typed(names.spans(), known, names) if known else ((*span, UNTYPED) for span in names.spans())
        return marked(text, entities, names.lemma)


def _typed(spans: Iterable[tuple[int, int]], known: dict[tuple[str, ...], str], names: Names) -> Iterator[Entity]:
    """A listed name may reach past the capitals. Otherwise the type is that of the last or the first word."""
    longest, reached = max(map(len, known)), 0
    for start, end in spans:
        if start < reached:
            continue
        words = tuple(names.lemma(word).lower() if word.form else "" for word in names.text[start : end + longest])
        size = next((size for size in range(len(words), end - start - 1, -1) if words[:size] in known), end - start)
        kind = known.get(words[:size]) or known.get(words[size - 1 : size]) or known.get(words[:1], UNTYPED)
        reached = start + size
        yield start, reached, kind
