from collections.abc import Sequence

import attrs
import Stemmer as pystemmer  # noqa: N813

from semsim.errors import OptionError
from semsim.options import inherited
from semsim.protocols import Stemmer


@attrs.frozen
class Snowball(Stemmer):
    """The Snowball project's rules for one language."""

    language: str = inherited("a code such as cs, or a name such as czech")

    def __attrs_post_init__(self) -> None:
        try:
            self._rules()
        except (KeyError, UnicodeError) as error:
            raise OptionError(
                f"Snowball has no rules for the language {self.language!r}; the stemmer hps learns any language. "
                f"Snowball has, by name or ISO code: {', '.join(pystemmer.algorithms())}."
            ) from error

    def stem(self, words: Sequence[str]) -> list[str]:
        lowered = [word.lower() for word in words]
        return [stem or word for stem, word in zip(self._rules().stemWords(lowered), lowered, strict=True)]

    def _rules(self) -> pystemmer.Stemmer:
        """Made for each call, because threads cannot share one."""
        return pystemmer.Stemmer(self.language.lower(), maxCacheSize=0)
