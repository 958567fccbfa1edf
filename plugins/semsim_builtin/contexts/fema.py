"""Feature embeddings for domain adaptation (Yang and Eisenstein 2015).

Each token has one feature for each template, and every feature predicts the token's others. A feature's input vector
is a shared row, plus a row for each attribute of the token's domain. Only the shared rows are kept.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import attrs
import numpy as np

from semsim.context import Context
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.contexts import Contexts, Material
from semsim.embeddings.examples import DrawnPairs, Pairs, place_offsets
from semsim.embeddings.pieces import Pieces
from semsim.embeddings.plan import Phase, Placed, Plan, Step, Table, side_by_side
from semsim.embeddings.schedule import Chunk
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.errors import OptionError
from semsim.options import choice, option
from semsim.sources import Source
from semsim_builtin.contexts.checks import check_no_stages, check_words_predicted
from semsim_builtin.contexts.domains import Domains, read_domains
from semsim_builtin.contexts.tokens import ABSENT, Array, Tokens

WIDEST_WINDOW = 5


class Template(NamedTuple):
    """Its feature is the one piece of the word `offset` places from the token."""

    pieces: Pieces
    offset: int


@attrs.frozen
class Fema(Contexts):
    """A token's features predict each other: its `model.inputs`, and the word at each place of its window."""

    attributes: dict[str, list[Source]] | Literal["auto"] = choice(
        "auto", "each attribute's name and files; auto makes one of each entry of a `corpus` list"
    )
    predictors: int = option(2, "how many of a token's other features are drawn to predict each one", at_least=1)

    def outline(self, plan: Plan, text: TokenizedInput, training: Training) -> Plan:
        check_words_predicted("fema", plan, training)
        check_no_stages("fema", text)
        if (
            len(plan.phases) > 1
            or any(len(step.inputs) > 1 for step in plan.steps)
            or len(plan.final) < len(plan.steps)
        ):
            raise OptionError("fema keeps all its inputs, apart, so model.architecture must be plain `separated`")
        if training.window > WIDEST_WINDOW:
            raise OptionError(f"fema has a template for each place, so training.window may be {WIDEST_WINDOW} at most")
        dim, templates = plan.steps[0].width, _templates(plan, training.window)
        inputs = side_by_side([Table(template.pieces, dim) for template in templates])
        steps = [Step([Placed(placed.table)], [attrs.evolve(placed.table, is_output=True)]) for placed in inputs]
        return Plan([Phase(steps)], inputs)

    def read(self, text: TokenizedInput, training: Training, context: Context, *, fit: bool) -> Material:
        corpus, domains = read_domains(text, self._attributes(text), context)

        def arrange(plan: Plan, vocabulary: Vocabulary) -> Plan:
            features = Features.of(_templates(plan, training.window), domains)
            tokens, dim = Tokens(corpus, vocabulary, training.sample), plan.steps[0].width
            table = Table(features.items(), dim)
            steps, final = [], []
            for number, (pieces, _) in enumerate(features.templates):
                # A step for each predicted template, so that its negatives are that template's features.
                pairs = FeaturePairs(tokens, features, number, min(self.predictors, len(features.templates) - 1))
                steps.append(Step([Placed(table)], [Table(pieces, dim, is_output=True)], pairs))
                final.append(Placed(table, number * dim, pieces, features.first_rows[number]))
            return Plan([Phase(steps)], final)

        return Material(corpus, arrange)

    def _attributes(self, text: TokenizedInput) -> dict[str, list[Source]]:
        if self.attributes != "auto":
            return self.attributes
        sources = text.corpus.sources
        return {source.name: [source] for source in sources} if len(sources) > 1 else {}


def _templates(plan: Plan, window: int) -> list[Template]:
    own = [Template(step.inputs[0].table.pieces, 0) for step in plan.steps]
    for pieces, _ in own:
        if (np.diff(pieces.starts) != 1).any():
            raise OptionError(f"each of fema's model.inputs must give a word one piece, and {pieces.name} does not")
    words = plan.steps[0].outputs[0].pieces
    offsets = place_offsets(window)
    return own + [Template(attrs.evolve(words, name=f"word{offset:+}"), offset) for offset in offsets]


@attrs.frozen(eq=False)
class Features:
    """Numbers all templates' features in one run. Item `domain * count + feature` is a feature in a domain."""

    templates: Sequence[Template]
    domains: Domains
    first_rows: list[int]
    count: int
    numbers: Array
    """By template and word."""

    @classmethod
    def of(cls, templates: Sequence[Template], domains: Domains) -> "Features":
        *firsts, count = np.cumsum([0, *(len(template.pieces) for template in templates)]).tolist()
        numbers = np.array([first + template.pieces.ids for first, template in zip(firsts, templates, strict=True)])
        return cls(templates, domains, firsts, count, numbers)

    def items(self) -> Pieces:
        """The shared rows come first, and then each attribute's."""
        attributes = list(dict.fromkeys(name for names in self.domains.attributes for name in names))
        shared = [f"{pieces.name}={name}" for pieces, _ in self.templates for name in pieces.names]
        names = shared + [f"{name} in {attribute!r}" for attribute in attributes for name in shared]
        layers = [np.array([0, *(1 + attributes.index(name) for name in own)]) for own in self.domains.attributes]
        ids = np.concatenate([(np.arange(self.count)[:, None] + own * self.count).ravel() for own in layers])
        sizes = np.repeat([len(own) for own in layers], self.count)
        return Pieces("feature", names, np.concatenate([[0], sizes.cumsum()]), ids.astype(np.int32))


@attrs.frozen(eq=False)
class FeaturePairs(Pairs):
    """Other features of a token predict its feature of the template `predicted`."""

    tokens: Tokens
    features: Features
    predicted: int
    predictors: int

    @property
    def output_counts(self) -> Array:
        return self.tokens.word_counts

    def draw(self, chunk: Chunk) -> DrawnPairs:
        tokens, features, rng = self.tokens, self.features, np.random.default_rng([chunk.seed, self.predicted])
        offsets = np.array([template.offset for template in features.templates])
        window, others = offsets.max(), np.delete(np.arange(len(offsets)), self.predicted)
        positions = tokens.positions(chunk)
        centres = positions[tokens.survive(tokens.words(positions), rng)]
        around = tokens.lines_around(centres, window)
        # Templates in a row from a random one: they differ, and each has the same chance.
        firsts = rng.integers(len(others), size=len(centres))
        templates = others.take(firsts + np.arange(self.predictors)[:, None], mode="wrap")
        words = around[np.arange(len(centres)), window + offsets[templates]]
        inputs = features.domains.at(centres) * features.count + features.numbers[templates, words]
        outputs = np.broadcast_to(around[:, window + offsets[self.predicted]], inputs.shape)
        kept = (words != ABSENT) & (outputs != ABSENT)
        return DrawnPairs(inputs[kept], outputs[kept], tokens.count_known(positions))
