"""Dependency-based word embeddings (Levy and Goldberg 2014)."""

from collections.abc import Iterator
from functools import partial

import attrs
import numpy as np

from semsim.context import Context
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.contexts import Contexts, Material
from semsim.embeddings.examples import DrawnPairs, Pairs
from semsim.embeddings.pieces import Pieces
from semsim.embeddings.plan import Plan, Step, Table
from semsim.embeddings.schedule import Chunk
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.errors import SemsimError
from semsim.options import option
from semsim_builtin.contexts.checks import check_no_stages, check_words_predicted
from semsim_builtin.contexts.encoding import encoded_once
from semsim_builtin.contexts.tokens import ABSENT, Array, Tokens
from semsim_builtin.contexts.trees import Trees, write_trees
from semsim_builtin.readers.conllu import Conllu

COUNTED_AT_ONCE = 1 << 21


@attrs.frozen
class Dependency(Contexts):
    """A word's head and modifiers in CoNLL-U trees, each with its relation, such as `scientist/nsubj`."""

    collapse: bool = option(True, "make a preposition part of its object's relation, as in `telescope/obl_with`")

    def outline(self, plan: Plan, text: TokenizedInput, training: Training) -> Plan:
        check_words_predicted("dependency", plan, training)
        check_no_stages("dependency", text)
        return plan

    def read(self, text: TokenizedInput, training: Training, context: Context, *, fit: bool) -> Material:
        trees = self._trees(text, context)
        with context.stage("count contexts") as progress:
            contexts = ArcContexts(trees, training.min_count)
            trainable = contexts.words_with_any()
            progress.summary = f"{len(contexts.counts):,} contexts"
        if lost := np.count_nonzero(~trainable & (trees.corpus.counts >= training.min_count)):
            context.notify(f"Words left out, because all their contexts are rarer than training.min_count: {lost:,}.")
        return Material(trees.corpus, partial(_arrange, contexts, training.sample), trainable)

    def _trees(self, text: TokenizedInput, context: Context) -> Trees:
        files = []
        for file, reader in text.files(context.registry, prefer=Conllu):
            if not isinstance(reader, Conllu):
                raise SemsimError(f"dependency contexts need parsed text in CoNLL-U files, and {file} is not one")
            files.append((file, reader))
        parts = [self, text.tokenizer, *(reader for _, reader in files)]
        fill = partial(write_trees, files, text.tokenizer, self.collapse)
        return Trees(encoded_once(parts, [file for file, _ in files], context, fill))


class ArcContexts:
    """The contexts that occur often enough. Each has a key, made of its word's id, its label and its direction."""

    def __init__(self, trees: Trees, min_count: int) -> None:
        self.trees = trees
        keys = counts = np.zeros(0, np.int64)
        for positions in self._blocks():
            new_keys, new_counts = np.unique(self._arcs(positions)[2], return_counts=True)
            keys, merged = np.unique(np.concatenate([keys, new_keys]), return_inverse=True)
            counts = np.bincount(merged, np.concatenate([counts, new_counts])).astype(np.int64)
        self._keys, self.counts = keys[counts >= min_count], counts[counts >= min_count]
        if len(self._keys) < 2:
            raise SemsimError(
                f"training needs at least 2 contexts, but {len(self._keys)} of the corpus's {len(keys):,} occur at "
                f"least {min_count} times. Use more text, or lower training.min_count."
            )

    def names(self) -> list[str]:
        words = self.trees.corpus.words
        relations = [label + direction for label in self.trees.labels for direction in ("", "-1")]
        return [f"{words[key // len(relations)]}/{relations[key % len(relations)]}" for key in self._keys.tolist()]

    def at(self, positions: Array) -> tuple[Array, Array, Array]:
        """For both ends of these words' arcs: its position, the other end's, and the number of its context."""
        ends, others, keys = self._arcs(positions)
        numbers = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        is_known = self._keys[numbers] == keys
        return ends[is_known], others[is_known], numbers[is_known]

    def words_with_any(self) -> Array:
        found = np.zeros(len(self.trees.corpus.counts), np.bool_)
        for positions in self._blocks():
            found[self.trees.corpus.tokens[self.at(positions)[0]]] = True
        return found

    def _arcs(self, positions: Array) -> tuple[Array, Array, Array]:
        modifiers = positions[self.trees.arcs[positions, 0] != 0]
        distances, labels = self.trees.arcs[modifiers].T
        heads = modifiers + distances
        ends, others = np.concatenate([heads, modifiers]), np.concatenate([modifiers, heads])
        relations = np.concatenate([2 * labels, 2 * labels + 1])
        return ends, others, self.trees.corpus.tokens[others].astype(np.int64) * 2 * len(self.trees.labels) + relations

    def _blocks(self) -> Iterator[Array]:
        length = len(self.trees.arcs)
        return (np.arange(start, min(start + COUNTED_AT_ONCE, length)) for start in range(0, length, COUNTED_AT_ONCE))


@attrs.frozen(eq=False)
class ArcPairs(Pairs):
    """A word predicts each modifier with its label, and its head with the inverse label."""

    contexts: ArcContexts
    tokens: Tokens

    @property
    def output_counts(self) -> Array:
        return self.contexts.counts

    def draw(self, chunk: Chunk) -> DrawnPairs:
        tokens, rng = self.tokens, np.random.default_rng(chunk.seed)
        positions = tokens.positions(chunk)
        ends, others, contexts = self.contexts.at(positions)
        words = tokens.words(ends)
        kept = (words != ABSENT) & tokens.survive(words, rng) & tokens.survive(tokens.words(others), rng)
        return DrawnPairs(words[kept], contexts[kept], tokens.count_known(positions))


def _arrange(contexts: ArcContexts, sample: float, plan: Plan, vocabulary: Vocabulary) -> Plan:
    pairs = ArcPairs(contexts, Tokens(contexts.trees.corpus, vocabulary, sample))
    pieces = attrs.evolve(Pieces.whole(contexts.names()), name="context", are_words=False)
    output = Table(pieces, plan.steps[0].width, is_output=True)
    return plan.with_steps(lambda step: [Step(step.inputs, [output], pairs)])
