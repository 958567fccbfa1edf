"""Errors that a user can put right, as opposed to faults in the program."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_NAMES_LISTED = 30


class SemsimError(Exception):
    """A mistake in the input or the settings. The command line prints it alone and exits with status 2."""


class OptionError(SemsimError, ValueError):
    """A recipe or an option is not valid."""


class UnknownWordError(SemsimError, KeyError):
    """A word has no vector."""

    __str__ = Exception.__str__  # KeyError would wrap the message in quotes


def unknown_name(what: str, name: object, valid: Iterable[str]) -> str:
    """Say that `name` is not a known `what`, and offer the nearest valid name."""
    names = sorted(valid)
    message = f"unknown {what} {name!r}."
    if nearest := get_close_matches(str(name).lower(), names, n=1, cutoff=0.5):
        message += f" Did you mean {nearest[0]!r}?"
    if 0 < len(names) <= MOST_NAMES_LISTED:
        message += f" Valid: {', '.join(names)}."
    return message
