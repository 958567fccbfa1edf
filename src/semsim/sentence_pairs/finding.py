"""Finds paraphrases among the sentences of articles that tell of the same events."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import attrs

from semsim.context import Context
from semsim.corpus.input import Corpus, TextInput
from semsim.corpus.items import Items
from semsim.errors import SemsimError
from semsim.options import option
from semsim.recipes.building import build_options
from semsim.registry import Registry
from semsim.sentence_pairs.articles import Sentences, Unit, read_articles
from semsim.sentence_pairs.batch import PAIRS_AT_ONCE
from semsim.sentence_pairs.candidates import Bags, Closeness, candidates

if TYPE_CHECKING:
    from semsim.sentence_pairs.classifier import PairClassifier


class Match(NamedTuple):
    probability: float
    first: str
    second: str
    first_article: str
    second_article: str


@attrs.define(kw_only=True, slots=False)
class Search(TextInput, Closeness):
    article: Unit = option("auto", "what makes one article in a file")
    threshold: float = option(0.7, "the lowest probability kept", at_least=0, at_most=1)
    _names: list[str] = attrs.field(factory=list, init=False)

    @classmethod
    def of(cls, articles: Any, options: Mapping[str, Any], registry: Registry) -> Self:
        if not isinstance(articles, Mapping):
            return build_options(cls, {**options, "corpus": Corpus.from_python(articles, registry)}, registry)
        search = build_options(cls, {**options, "corpus": Corpus(items=Items(articles.values()))}, registry)
        search._names = list(map(str, articles))
        return search

    def run(self, classifier: "PairClassifier", context: Context) -> list[Match]:
        with context.stage("read") as progress:
            sentences = Sentences.of(read_articles(self, self.article, context.registry))
            names = self._names or sentences.names
            progress.summary = f"{len(names):,} articles, {len(sentences):,} sentences"
        if not len(sentences):
            raise SemsimError("the articles have no text")
        with context.stage("candidates") as progress:
            bags = Bags.of(sentences, classifier.measurer.lexicon, self.min_words)
            pairs, _ = candidates(sentences, bags, self)
            repeated = len(sentences) - bags.unfit - len(bags)
            progress.summary = (
                f"{len(pairs):,} pairs; {bags.unfit:,} sentences too short or too long, {repeated:,} repeated"
            )
        matches = []
        with context.stage("classify", len(pairs), "pairs") as progress:
            judged = classifier.classify((sentences[one], sentences[other]) for one, other in pairs.tolist())
            sources = sentences.article[pairs].tolist()
            for done, ((pair, probability), (one, other)) in enumerate(zip(judged, sources, strict=True)):
                if probability >= self.threshold:
                    matches.append(Match(probability, pair.first, pair.second, names[one], names[other]))
                if done % PAIRS_AT_ONCE == 0:
                    progress.advance_to(done)
            progress.summary = f"{len(matches):,} paraphrases"
        return sorted(matches, key=lambda match: -match.probability)
