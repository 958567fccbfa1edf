from collections.abc import Sequence

import attrs

from semsim.corpus.encoded import EncodedCorpus
from semsim.errors import SemsimError
from semsim.options import option
from semsim.protocols import Learner, Stemmer
from semsim.storage import State
from semsim_builtin.stemmers.hps.classifier import SHORTEST_ROOT, SuffixClassifier


@attrs.define
class Hps(Stemmer, Learner):
    """The High Precision Stemmer. It learns a language's suffixes from the corpus, with no dictionary or rules."""

    similarity: float = option(0.65, "the share of their letters that clustered forms start with", above=0, at_most=1)
    max_suffix: int = option(3, "the most letters removed in one pass", at_least=1, at_most=6)
    passes: int = option(2, "how many suffixes a word can lose", at_least=1, at_most=10)
    min_stem: int = option(4, "the fewest letters left", at_least=SHORTEST_ROOT)
    min_count: int = option(5, "rarer words are not clustered", at_least=1)
    min_context_count: int = option(10, "rarer words are clustered by spelling alone", at_least=1)
    min_bigram_count: int = option(2, "rarer neighbours are no part of a word's context", at_least=1)
    _classifier: SuffixClassifier | None = attrs.field(default=None, init=False, repr=False, eq=False)

    def training_pairs(self, corpus: EncodedCorpus) -> list[tuple[str, str]]:
        """Stage 1: the (stem, suffix) of each word that shares its stem with another."""
        from semsim_builtin.stemmers.hps import clusters, counting  # these import numba and scipy

        forms = counting.count_forms(corpus, min(self.min_count, self.min_context_count))
        bigrams = counting.count_bigrams(corpus, forms, self.min_context_count, self.min_bigram_count)
        candidates = clusters.find_candidates(forms.words, self.similarity, self.max_suffix)
        leaders = clusters.cluster(candidates, bigrams, self.min_context_count)
        return clusters.stem_pairs(forms.words, leaders)

    def fit(self, corpus: EncodedCorpus) -> None:
        self._classifier = SuffixClassifier.fit(self.training_pairs(corpus), self.max_suffix)

    def summary(self) -> str:
        if examples := self.classifier.examples:
            return f"learnt from {examples:,} word forms"
        return "no two frequent words look like forms of one, so every word stays whole"

    def stem(self, words: Sequence[str]) -> list[str]:
        stems = [word.lower() for word in words]
        shrinking = [at for at, stem in enumerate(stems) if len(stem) > self.min_stem]
        for _ in range(self.passes):
            lengths = self.classifier.suffix_lengths([stems[at] for at in shrinking])
            cuts = {at: len(stems[at]) - length for at, length in zip(shrinking, lengths, strict=True) if length}
            shrinking = [at for at, cut in cuts.items() if cut >= self.min_stem]
            for at in shrinking:
                stems[at] = stems[at][: cuts[at]]
        return stems

    @property
    def classifier(self) -> SuffixClassifier:
        if self._classifier is None:
            raise SemsimError("the stemmer hps has not been fitted on a corpus")
        return self._classifier

    def get_state(self) -> State:
        return self.classifier.get_state()

    def set_state(self, state: State) -> None:
        self._classifier = SuffixClassifier.from_state(state)
