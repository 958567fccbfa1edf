"""Base forms, from simplemma's dictionaries."""

from collections.abc import Callable

from semsim.errors import SemsimError


def lemma_finder(language: str) -> Callable[[str], str | None]:
    """The finder gives None for a form that the dictionary lacks. It makes no guesses."""
    from simplemma.strategies import DictionaryLookupStrategy

    look_up = DictionaryLookupStrategy().get_lemma
    try:
        look_up("a", language)
    except ValueError as error:
        raise SemsimError(f"there are no lemmas for the language {language!r}; give a code such as cs or en") from error
    return lambda form: look_up(form, language)
