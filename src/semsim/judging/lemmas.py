"""Base forms, from simplemma's dictionaries. Its rules for guessing are not used."""

from collections.abc import Collection, Mapping

from semsim.errors import SemsimError


def lemmas_of(language: str) -> Mapping[str, str]:
    """The lemma of each known form."""
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(language)
    except ValueError as error:
        raise SemsimError(f"there are no lemmas for the language {language!r}; give a code such as cs or en") from error


def forms_of(words: Collection[str], language: str) -> dict[str, str]:
    """Each form of the lower-case `words`, with the word that it belongs to."""
    lemmas = lemmas_of(language)
    forms = {form: word for form, lemma in lemmas.items() if (word := lemma.lower()) in words}
    lowered_names = {form.lower(): word for form, word in forms.items() if form.lower() not in lemmas}
    return forms | lowered_names | {word: word for word in words}
