"""Fits and scores a stemmer without training vectors."""

from pathlib import Path

import attrs
import numpy as np

from semsim.context import Context
from semsim.corpus.encoded import EncodedCorpus
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.evaluation import evaluate
from semsim.errors import OptionError
from semsim.frozen import Frozen
from semsim.job import Job, Outcome
from semsim.learning import fit_learners
from semsim.loading import load
from semsim.model import MODEL_FILE, Model
from semsim.options import choice
from semsim.protocols import Evaluator, Stemmer
from semsim.registry import Registry
from semsim.reporting.sections import Table
from semsim.stems import split_words, stemmer_of
from semsim_builtin.evaluators.lemmas import Lemmas

WORDS_SURVEYED = 20_000
SUFFIXES_SHOWN = 12
EXAMPLES_SHOWN = 4


@attrs.define(kw_only=True, slots=False)
class StemmingJob(TokenizedInput, Job):
    """Fits a stemmer. It is saved as a model with no words, so that whatever opens a model finds it."""

    stemmer: Stemmer = choice("hps", "what is fitted")
    evaluate: list[Evaluator] = choice([], "treebanks to score it on, as `lemmas: FILE`")

    def check(self, context: Context) -> None:
        for evaluator in self.evaluate:
            if not isinstance(evaluator, Lemmas):
                name = context.registry.name_of(evaluator)
                raise OptionError(f"evaluate: {name} scores vectors, and this job trains none. Use `lemmas: FILE`.")

    def run(self, context: Context) -> Outcome:
        for evaluator in self.evaluate:
            evaluator.prepare()
        corpus = self.prepare_corpus(context)
        fit_learners(self.stemmer, corpus, context)
        model = Model(
            [],
            np.empty((0, 1), np.float32),
            tokenizer=Frozen.of(self.tokenizer, context.registry),
            stemmer=Frozen.of(self.stemmer, context.registry),
        )
        if context.folder:
            model.save(context.folder / MODEL_FILE, context.registry)
        outcome = evaluate(model, self.evaluate, context)
        outcome.sections.insert(0, _common_suffixes(self.stemmer, corpus))
        return attrs.evolve(outcome, value=self.stemmer, advice=["Try: semsim stem {run} < words.txt"])

    def reopen(self, folder: Path, registry: Registry) -> Stemmer:
        return stemmer_of(load(folder, registry=registry))


def _common_suffixes(stemmer: Stemmer, corpus: EncodedCorpus) -> Table:
    words = [corpus.words[at] for at in np.argsort(-corpus.counts, kind="stable")[:WORDS_SURVEYED].tolist()]
    having: dict[str, list[str]] = {}
    for word, (_, suffix) in zip(words, split_words(stemmer, words), strict=True):
        having.setdefault(suffix, []).append(word)
    commonest = sorted(having.items(), key=lambda item: -len(item[1]))[:SUFFIXES_SHOWN]
    rows = [
        [f"-{suffix}" if suffix else "none", " ".join(forms[:EXAMPLES_SHOWN]), f"{len(forms):,}"]
        for suffix, forms in commonest
    ]
    caption = f"Among the {len(words):,} most frequent words."
    return Table("Commonest suffixes", ["suffix", "examples", "words"], rows, caption, text_columns=2)
