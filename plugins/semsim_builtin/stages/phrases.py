"""word2phrase (Mikolov et al. 2013, https://arxiv.org/abs/1310.4546, section 4)."""

from functools import cached_property
from pathlib import Path

import attrs

from semsim.cache import cached
from semsim.context import Context
from semsim.corpus.encoded import EncodedCorpus, write_corpus
from semsim.errors import OptionError
from semsim.options import option
from semsim.protocols import Learner, Stage
from semsim.storage import State, pack_strings, unpack_strings

JOINER = "_"


@attrs.define(slots=False)
class Phrases(Stage, Learner):
    """Joins words that keep together, such as `hradec_králové`. Each pass can double a phrase's length."""

    thresholds: list[float] = option([200.0, 100.0], "for each pass, the score that a pair must exceed", above=0)
    min_count: int = option(5, "taken off each pair's count, so that rare pairs are not joined", at_least=0)
    punctuation: bool = option(False, "also join tokens that have no letter or digit")
    _passes: list[list[str]] = attrs.field(factory=list, init=False)
    """The pairs that each pass joins, as `first second`, best first."""

    def __attrs_post_init__(self) -> None:
        if not self.thresholds:
            raise OptionError("give at least one threshold")

    def fit(self, corpus: EncodedCorpus) -> None:
        from semsim_builtin.stages.joining import JoinedCorpus  # imports numba

        joined, passes = JoinedCorpus(corpus, JOINER), []
        for threshold in self.thresholds:
            passes.append(joined.best_pairs(threshold, self.min_count, punctuation=self.punctuation))
            joined.add_pass(passes[-1])
        self._set_passes(passes)

    def get_state(self) -> State:
        return {"passes": [pack_strings(pairs) for pairs in self._passes]}

    def set_state(self, state: State) -> None:
        self._set_passes([unpack_strings(pairs) for pairs in state["passes"]])

    def summary(self) -> str:
        return " + ".join(f"{len(pairs):,}" for pairs in self._passes) + " pairs"

    def rewrite(self, corpus: EncodedCorpus, context: Context) -> EncodedCorpus:
        def fill(folder: Path) -> None:
            from semsim_builtin.stages.joining import JoinedCorpus

            with context.stage("join phrases") as progress:
                joined = JoinedCorpus(corpus, JOINER)
                for pairs in self._passes:
                    joined.add_pass(pairs)
                write_corpus(folder, *joined.renumbered())
                progress.summary = f"{corpus.token_count - EncodedCorpus(folder).token_count:,} joins"

        return EncodedCorpus(cached("phrases", context.cache_key(self, corpus.key, self._passes), fill))

    def rewrite_tokens(self, tokens: list[str]) -> list[str]:
        for pairs in self._pair_sets if len(tokens) > 1 else ():
            joined: list[str] = []
            is_free = False  # a token joins once in a pass
            for token in tokens:
                if is_free and f"{joined[-1]} {token}" in pairs:
                    joined[-1] += JOINER + token
                    is_free = False
                else:
                    joined.append(token)
                    is_free = True
            tokens = joined
        return tokens

    @cached_property
    def _pair_sets(self) -> list[set[str]]:
        return list(map(set, self._passes))

    def _set_passes(self, passes: list[list[str]]) -> None:
        self._passes = passes
        vars(self).pop("_pair_sets", None)
