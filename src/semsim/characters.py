"""Makes text that looks the same be the same."""

import re
import unicodedata

# Unicode's format characters (category Cf), the grapheme joiner and the variation selectors.
INVISIBLE = re.compile(
    "[\u00ad\u034f\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ufe00-\ufe0f\ufeff\ufff9-\ufffb\U000110bd\U000110cd\U00013430-\U0001343f"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def normalize(text: str) -> str:
    """NFC, without invisible formatting characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", INVISIBLE.sub("", text))


def utf8(text: str) -> bytes:
    return text.encode(errors="ignore")  # only a lone surrogate cannot be encoded


def printable(text: str) -> str:
    """Spell out the characters that would command a terminal."""
    return CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)
