"""The relation constrained model, and its joint form with CBOW (Yu and Dredze 2014).

Over T tokens and N words, the joint objective is 1/T Σ log p(token | window) + C/N Σ_word Σ log p(related | word).
So for each token, C/N of all the relations are drawn.
"""

from functools import cache
from typing import Literal

import attrs
import numpy as np

from semsim.context import Context
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.contexts import Contexts, Material
from semsim.embeddings.examples import DrawnPairs, Pairs
from semsim.embeddings.plan import Phase, Plan
from semsim.embeddings.schedule import Chunk
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.errors import OptionError, SemsimError
from semsim.options import REQUIRED, choice, inherited, option
from semsim.protocols import Tokenizer
from semsim.sources import Source
from semsim_builtin.contexts.checks import check_demo_replaced, check_order_ignored
from semsim_builtin.contexts.related import related_words
from semsim_builtin.contexts.tokens import Array, Tokens


@attrs.frozen
class Rcm(Contexts):
    """A word also predicts the words that a lexicon relates it to."""

    path: Source = choice(REQUIRED, "PPDB, a WordNet folder, or a table with related words on each row")
    phases: list[Literal["text", "joint", "relations"]] = option(["joint"], "what is trained on, in turn")
    weight: float = option(0.5, "C, the weight of the relations beside the text", above=0, at_most=10)
    encoding: str = inherited("the file's encoding")

    def outline(self, plan: Plan, text: TokenizedInput, training: Training) -> Plan:
        check_order_ignored("rcm", plan)
        check_demo_replaced("contexts.rcm.path", [self.path], text)
        if len(plan.phases) > 1:
            raise OptionError("rcm has phases of its own, so it needs a model.architecture with one")
        if set(self.phases) <= {"text"}:
            raise OptionError("contexts.rcm.phases needs `joint` or `relations`")
        return plan

    def read(self, text: TokenizedInput, training: Training, context: Context, *, fit: bool) -> Material:
        with context.stage("read relations") as progress:
            related = self._related(text.tokenizer)
            progress.summary = f"{len(related):,} pairs"
        corpus = text.prepare_corpus(context, fit=fit)

        def arrange(plan: Plan, vocabulary: Vocabulary) -> Plan:
            relations = self._numbered(related, vocabulary.words)
            context.notify(f"{len(relations) // 2:,} of {len(related):,} related pairs have both words in the model.")
            pairs = RelationPairs(Tokens(corpus, vocabulary, 0), relations, self.weight)
            constraints = [attrs.evolve(step, examples=pairs) for step in plan.steps]
            steps = {"text": plan.steps, "joint": plan.steps + constraints, "relations": constraints}
            return attrs.evolve(plan, phases=[Phase(steps[name]) for name in self.phases])

        if set(self.phases) != {"relations"} or training.start_from:
            return Material(corpus, arrange)
        usable = [word for word, count in zip(corpus.words, corpus.counts, strict=True) if count >= training.min_count]
        linked = {usable[at] for at in self._numbered(related, usable)[:, 0].tolist()}
        return Material(corpus, arrange, np.array([word in linked for word in corpus.words]))

    def _related(self, tokenizer: Tokenizer) -> set[tuple[str, str]]:
        """Each pair once, spelt as the vocabulary spells words and phrases."""

        @cache
        def spell(entry: str) -> str:
            return "_".join(tokenizer.tokenize(entry))

        spelt = ((spell(one), spell(other)) for one, other in related_words(self.path, self.encoding))
        related = {(min(pair), max(pair)) for pair in spelt if all(pair) and pair[0] != pair[1]}
        if not related:
            raise SemsimError(f"{self.path.name} relates no words. Give two or more on a line.")
        return related

    def _numbered(self, related: set[tuple[str, str]], words: list[str]) -> Array:
        """Rows of (word, related word), in both directions."""
        places = {word: at for at, word in enumerate(words)}
        known = sorted((places[one], places[other]) for one, other in related if one in places and other in places)
        if not known:
            raise SemsimError(
                f"none of the {len(related):,} pairs in {self.path.name} has both words in the vocabulary"
            )
        return np.concatenate([known, np.fliplr(known)])


@attrs.frozen(eq=False)
class RelationPairs(Pairs):
    tokens: Tokens
    relations: Array
    weight: float

    @property
    def output_counts(self) -> Array:
        return self.tokens.word_counts

    @property
    def content(self) -> Array:
        return self.relations

    def draw(self, chunk: Chunk) -> DrawnPairs:
        rng, passed = np.random.default_rng(chunk.seed), self.tokens.count_known(self.tokens.positions(chunk))
        due = passed * self.weight * len(self.relations) / len(self.tokens.word_counts)
        words, related = rng.choice(self.relations, int(due + rng.random())).T
        return DrawnPairs(words, related, passed)
