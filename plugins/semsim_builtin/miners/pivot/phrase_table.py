"""From aligned phrases to paraphrases: p(b | a) = sum of p(f | a) p(b | f) over the translations f."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np
from scipy import sparse

from semsim.mining.languages import LANGUAGES, WordClass
from semsim.mining.links import Area, Cluster, Link, Phrase
from semsim.mining.material import Material
from semsim.mining.tagged import Numbering, TaggedText, Token, spelt
from semsim_builtin.miners.arrays import Groups, Numbers, counted, numbered
from semsim_builtin.miners.clustering import SENTENCES_OF_A_PHRASE
from semsim_builtin.taggers.capitals.words import lemma_of

DOMAIN = ("PHRASE", "PHRASE")
LEAST_SHARE = 0.001
"""A smaller p(b | f) counts as 0, or a frequent translation would pair everything with everything."""
PHRASES_AT_A_TIME = 50_000


def pivoted(counts: sparse.csr_array, least: float) -> Iterator[tuple[int, int, float]]:
    """Pairs of rows with p(b | a) or p(a | b) of at least `least`, and their count(a) p(b | a), best first."""
    shares = counts.multiply(1 / np.maximum(counts.sum(0), 1)).T.tocsr()
    shares = shares.multiply(shares >= LEAST_SHARE)
    totals, parts = counts.sum(1), []
    for start in range(0, counts.shape[0], PHRASES_AT_A_TIME):
        part = counts[start : start + PHRASES_AT_A_TIME] @ shares
        part.data *= part.data >= least * np.repeat(totals[start : start + PHRASES_AT_A_TIME], np.diff(part.indptr))
        part.eliminate_zeros()
        parts.append(part)
    expected = sparse.vstack(parts, "csr")
    pairs = sparse.triu(expected.maximum(expected.T), 1, "coo")
    for at in np.argsort(-pairs.data, kind="stable"):
        yield int(pairs.row[at]), int(pairs.col[at]), float(pairs.data[at])


class PhraseTable:
    """Numbers the phrases on each side of `spans`, which is as `Bitext.phrase_pairs` gives it."""

    def __init__(self, material: Material, translation: TaggedText, spans: Numbers) -> None:
        self.material, self.spans = material, spans
        self.phrases = _phrase_numbers(material.text, spans[:, 0], spans[:, 1])
        self.pivots = _phrase_numbers(translation, spans[:, 2], spans[:, 3])
        self.occurrences = Groups(self.phrases)
        self.keywords = cache(self._keywords)

    def links(self, least: float) -> Iterator[Link]:
        """A phrase that has all the content words of another is its inflection, or a fault of alignment."""
        for first, second, score in pivoted(counted(self.phrases, self.pivots), least):
            one, other = self.keywords(first), self.keywords(second)
            if not (set(one) <= set(other) or set(other) <= set(one)):
                area = Area([], [[self._phrase(first, second)], [self._phrase(second, first)]])
                yield Link(DOMAIN, [Cluster(" ".join(one)), Cluster(" ".join(other))], [area], round(score, 4))

    def _tokens(self, phrase: int) -> tuple[Token, ...]:
        start, length = self.spans[self.occurrences[phrase][0], :2]
        return self.material.text[start : start + length]

    def _keywords(self, phrase: int) -> list[str]:
        """The lemmas of its content words, or none if it has punctuation or a number."""
        language, tokens = self.material.language.code, self._tokens(phrase)
        if language in LANGUAGES:
            tokens = tuple(Token(token.form, lemma_of(token.lemma, language)) for token in tokens)
        classes = list(map(self.material.word_class, tokens))
        if WordClass.PUNCTUATION in classes or WordClass.NUMBER in classes:
            return []
        return [token.base for token, word_class in zip(tokens, classes, strict=True) if word_class.is_content]

    def _phrase(self, phrase: int, partner: int) -> Phrase:
        """Its evidence is sentences in which it has a translation that its partner has too."""
        own, shared = self.occurrences[phrase], set(self.pivots[self.occurrences[partner]].tolist())
        quoted = islice((at for at in own if self.pivots[at] in shared), SENTENCES_OF_A_PHRASE)
        spans = (self.spans[at, :2].tolist() for at in quoted)
        evidence = [self.material.evidence(start, start + length) for start, length in spans]
        return Phrase(spelt(self._tokens(phrase)).lower(), evidence)


def _phrase_numbers(text: TaggedText, starts: Numbers, lengths: Numbers) -> Numbers:
    words = Numbering({"": 0}).of(token.lemma for token in text.tokens)[text.ids]
    return numbered(*(words[(starts + at) * (at < lengths)] for at in range(lengths.max(initial=1))))[0]
