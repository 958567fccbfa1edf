"""Keeps a corpus from being mined with the wrong language's lists and lemmas."""

from collections import Counter
from collections.abc import Sequence

import attrs

from semsim.errors import SemsimError
from semsim.mining.languages import LANGUAGES, detect

AUTO = "auto"
MOST_FOREIGN = 0.2
"""The share of a corpus that may be in another language."""


@attrs.define
class LanguageCheck:
    """Finds the corpus's language, or checks the one that the recipe names."""

    named: str
    sizes: Counter[str] = attrs.field(factory=Counter)

    def note(self, words: Sequence[str], size: int) -> str | None:
        """Count a part of the corpus by the language of its first words, if that is clear."""
        if found := detect(words):
            self.sizes[found] += size
        return found

    def language_of(self, words: Sequence[str], size: int) -> str:
        """Note a part of the corpus, and say in which language to tag it."""
        found = self.note(words, size)
        return found if found and self.named == AUTO else self.language

    @property
    def language(self) -> str:
        if self.named != AUTO:
            return self.named
        if not self.sizes:
            raise SemsimError(
                f"cannot tell the corpus's language; only {' and '.join(LANGUAGES)} are recognised. "
                "Name it, as in --set language=en."
            )
        return self.sizes.most_common(1)[0][0]

    def settle(self) -> str:
        language, foreign = self.language, self.sizes.total() - self.sizes[self.language]
        if self.named == AUTO and foreign > MOST_FOREIGN * self.sizes.total():
            raise SemsimError(
                f"the corpus mixes {' and '.join(self.sizes)}. Mine each apart, or name one in `language`."
            )
        if self.named in LANGUAGES and foreign > (1 - MOST_FOREIGN) * self.sizes.total():
            found = self.sizes.most_common(1)[0][0]
            raise SemsimError(f"`language` is {language}, but the corpus is in {found}. Use --set language={found}.")
        return language
