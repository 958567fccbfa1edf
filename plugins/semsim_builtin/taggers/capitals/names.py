"""Finds names: runs of capitalised words, judged by how the whole corpus writes each word."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np
import simplemma
from numpy.typing import NDArray

from semsim.mining.languages import Language, WordClass
from semsim.mining.tagged import Numbering, TaggedText, Token
from semsim_builtin.taggers.capitals.inflection import nominative
from semsim_builtin.taggers.capitals.marking import letters

Run = tuple[int, ...]

SENTENCE_OPENERS = frozenset(["", *'"„“‘‚»«:–—-•*[?!.…', "--", "...", "``"])
PARTICLES = frozenset(["&", "de", "van", "von", "der", "den", "al", "bin", "da", "del", "di", "la", "le", "nad"])
# N a name, C one that is also a common word, A a capitalised Czech adjective; a, n: a plain adjective and noun.
# p a particle, o "of". The noun after A is what the thesis's tagger cut off in "České pošty".
RUNS = re.compile(rb"[NC]*A+a?n|(?:[NCA]|(?<=[NC])p{1,2}(?=[NC])|(?<=C)o(?=[NC]))+")
WOMANS_SURNAME = re.compile(r"(.{2,}ov)(?:á|é|ou)")
LONGEST_RUN = 12
FEWEST_HOLDERS = 3
"""A title stands before at least this many different names."""


class Names:
    def __init__(self, text: TaggedText, language: Language) -> None:
        self.text, self.language = text, language
        is_opener = np.array([token.form in SENTENCE_OPENERS for token in text.tokens])
        self.is_capitalised = np.array([token.form[:1].isupper() and not token.entity for token in text.tokens])
        self.is_telling = ~np.roll(is_opener[text.ids], 1) & ~self._in_headings()
        """Whether a capital letter at each place says anything."""
        self.telling_counts = np.bincount(text.ids[self.is_telling], minlength=len(text.tokens))
        self.small_counts: Counter[str] = Counter()
        for token, count in zip(text.tokens, text.counts.tolist(), strict=True):
            if token.form.islower():
                self.small_counts[token.form] += count
        self.lemma = cache(self._lemma)

    def spans(self) -> Iterator[tuple[int, int]]:
        tokens, ids = self.text.tokens, self.text.ids
        telling, elsewhere = zip(*map(self._kinds, tokens, self.telling_counts.tolist()), strict=True)
        kinds = np.where(self.is_telling, letters(telling)[ids], letters(elsewhere)[ids])
        lemmas = Numbering[str]()
        words = lemmas.of(
            self.lemma(token) if capital else token.lemma
            for token, capital in zip(tokens, self.is_capitalised.tolist(), strict=True)
        )[ids]
        kinds[_open_heads(kinds, words)] = ord("A")
        spans = [match.span() for match in RUNS.finditer(kinds.tobytes()) if len(match[0]) <= LONGEST_RUN]
        runs = [tuple(words[start:end].tolist()) for start, end in spans]
        can_be_title = {
            lemmas[self.lemma(token)]
            for token, kind in zip(tokens, telling, strict=True)
            if kind == "C" or (kind == "N" and token.form.endswith(".") and token.form[1:].islower())
        }
        parts = cache(_Splitter(Counter(runs), can_be_title).parts)
        for (start, _), run in zip(spans, runs, strict=True):
            for first, last in parts(run):
                yield start + first, start + last

    @cached_property
    def name_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for token, count in zip(self.text.tokens, self.telling_counts.tolist(), strict=True):
            if count and token.form[:1].isupper():
                counts[token.form] += count
        return counts

    def _lemma(self, token: Token) -> str:
        if self.language.code != "cs":
            return token.form.rstrip(".") or token.form
        if not token.form[0].isupper() or self._is_common_adjective(token):
            return token.lemma
        if token.form.isupper():
            return token.form
        if woman := WOMANS_SURNAME.fullmatch(token.form):  # the dictionary takes some for forms of the man's
            return woman[1] + "á"
        listed = simplemma.lemmatize(token.form, "cs")
        if listed != token.form and listed[0].isupper():
            return listed
        return nominative(token.form, self.name_counts)

    def _kinds(self, token: Token, telling_count: int) -> tuple[str, str]:
        """The token's letter where a capital tells something, and where it does not."""
        form = token.form
        if token.entity or not form[:1].isupper():
            kind = "." if token.entity or not form else self._small_kind(token)
            return kind, kind
        is_acronym = form.isupper() and len(form) > 1
        if (self.language.is_function_word(form.lower()) and not is_acronym) or len(form) == 1:
            return ".", "."
        small_count = self.small_counts[form.lower()]
        is_common = 20 * small_count > telling_count and not is_acronym
        kind = "A" if self._is_common_adjective(token) else "C" if is_common else "N"
        if telling_count or small_count:
            is_usually_name = telling_count > small_count or (is_acronym and telling_count > 2)
        else:
            is_usually_name = token.lemma[0].isupper() or not simplemma.is_known(form.lower(), self.language.code)
        return kind, kind if is_usually_name else "."

    def _small_kind(self, token: Token) -> str:
        if token.form in PARTICLES:
            return "p"
        if self.language.code != "cs":
            return "o" if token.form == "of" else "."
        return {WordClass.ADJECTIVE: "a", WordClass.NOUN: "n"}.get(self.language.classify(token), ".")

    def _is_common_adjective(self, token: Token) -> bool:
        """A surname such as Černý is rarely written small in the same text, and one in -ová never."""
        is_adjective = self.language.code == "cs" and token.lemma.islower() and token.lemma.endswith(("ý", "ní", "cí"))
        return is_adjective and (
            token.lemma.endswith(("ský", "cký", "ní")) or self.small_counts[token.form.lower()] > 0
        )

    def _in_headings(self) -> NDArray[np.bool_]:
        """For each place, whether its sentence has capitals on all of its several content words."""
        is_small = [
            token.form.islower() and not self.language.is_function_word(token.form) for token in self.text.tokens
        ]
        ends = self.text.ends
        small, capitalised = (
            np.add.reduceat(np.asarray(flags)[self.text.ids], ends, dtype=np.int32)
            for flags in (is_small, self.is_capitalised)
        )
        return np.repeat((small == 0) & (capitalised >= 5), np.diff(ends, append=len(self.text.ids)))


def _open_heads(kinds: NDArray[np.uint8], words: NDArray[np.int32]) -> NDArray[np.intp]:
    """The places of Czech nouns such as Ministerstvo, which a plain noun or adjective mostly follows."""
    places = np.flatnonzero(kinds == ord("C"))
    is_continued = np.isin(kinds[places + 1], letters("an"))
    continued, uses = np.bincount(words[places], is_continued), np.bincount(words[places])
    return places[is_continued & (continued > np.maximum(0.6 * uses, 2))[words[places]]]


class _Splitter:
    """Parts a run such as `White House Press Secretary Sean Spicer` by what else stands as a whole run."""

    def __init__(self, counts: Counter[Run], can_be_title: set[int]) -> None:
        self.counts = counts
        inside = Counter(word for run in counts for word in run[:-1])
        holders = Counter(run[at - 1] for run in counts for at in range(1, len(run)) if self._stands_alone(run, at))
        self.titles = {word for word in can_be_title if holders[word] >= max(FEWEST_HOLDERS, inside[word] / 8)}

    def parts(self, run: Run) -> list[tuple[int, int]]:
        after_title = next((at for at in range(len(run) - 1, 0, -1) if run[at - 1] in self.titles), 0)
        start = after_title or next((at for at in range(1, len(run)) if self._stands_alone(run, at)), 0)
        for end in range(start - bool(after_title), 0, -1):
            if self.counts[run[:end]] > 1 and run[end - 1] not in self.titles:
                return [(0, end), (start, len(run))]
        return [(after_title, len(run))]

    def _stands_alone(self, run: Run, start: int) -> bool:
        return len(run) - start > 1 and self.counts[run[start:]] >= self.counts[run]
