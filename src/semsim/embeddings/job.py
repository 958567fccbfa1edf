"""The word vector job: encode, count, decompose, plan, train, save, evaluate."""

from collections.abc import Sequence
from pathlib import Path

import attrs

from semsim.context import Context
from semsim.corpus.encoded import EncodedCorpus
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.evaluation import evaluate, without_demo_tests
from semsim.embeddings.pieces import Pieces
from semsim.embeddings.plan import Plan, Weights
from semsim.embeddings.session import TrainingSession
from semsim.embeddings.settings import ModelShape, Training
from semsim.embeddings.subwords import PieceSum
from semsim.embeddings.summary import training_results, training_sections
from semsim.embeddings.vocabulary import Vocabulary, count_vocabulary, read_words
from semsim.frozen import Frozen
from semsim.job import Job, Outcome
from semsim.learning import fit_learners
from semsim.loading import load
from semsim.model import MODEL_FILE, Model
from semsim.options import choice, option
from semsim.protocols import Evaluator, Stemmer
from semsim.registry import Registry

VOCABULARY_FILE = "vocabulary.tsv"
DEMO_ADVICE = (
    "This was a demo on generated text, and its scores mean nothing. To use your own text:\n"
    "  semsim run {recipe} --corpus my-texts/ --analogy questions.txt"
)


@attrs.define(kw_only=True, slots=False)
class EmbeddingJob(TokenizedInput, Job):
    """Trains word vectors."""

    stemmer: Stemmer | None = choice(None, "for the inputs `stem` and `suffix`")
    model: ModelShape = choice({}, "what is trained")
    training: Training = choice({}, "how it is trained")
    evaluate: list[Evaluator] = choice([], "tests to score the model on")
    keep_checkpoint: bool = option(True, "keep the last checkpoint, from which the model can be trained further")

    def __attrs_post_init__(self) -> None:
        if not self.corpus.is_demo:
            self.evaluate = without_demo_tests(self.evaluate)

    def check(self, context: Context) -> None:
        self.training.trainer.check(self._plan([], context.registry), self.training)

    def run(self, context: Context) -> Outcome:
        for evaluator in self.evaluate:
            evaluator.prepare()
        corpus = self.prepare_corpus(context)
        fit_learners(self.model.inputs, corpus, context)
        with context.stage("vocabulary") as progress:
            vocabulary = self._vocabulary(corpus)
            plan = self._plan(vocabulary.words, context.registry)
            inputs = [table.pieces for table in plan.tables if not (table.is_output or table.pieces.are_words)]
            progress.summary = ", ".join(
                [
                    f"{len(vocabulary):,} words",
                    *(f"{len(pieces):,} {pieces.name} pieces" for pieces in inputs),
                ]
            )

        def scores(weights: Weights) -> dict[str, float]:
            return evaluate(self._model(plan, weights, vocabulary, context), self.evaluate, context).headline

        state = TrainingSession(plan, corpus, vocabulary, self.training, context).train(scores)
        with context.stage("save" if context.folder else "assemble"):
            model = self._model(plan, state.weights, vocabulary, context)
            if context.folder:
                model.save(context.folder / MODEL_FILE, context.registry)
                vocabulary.save(context.folder / VOCABULARY_FILE)
        outcome = Outcome(model, {})
        if self.evaluate:
            with context.stage("evaluate"):
                outcome = evaluate(model, self.evaluate, context)
        outcome.results["training"] = summary = training_results(state, plan, corpus, vocabulary, self.training)
        outcome.sections[:0] = training_sections(summary)
        outcome.advice.append(f"Try: semsim neighbors {{run}} {_sample_word(vocabulary)}")
        if self.corpus.is_demo:
            outcome.advice.append(DEMO_ADVICE)
        return outcome

    def reopen(self, folder: Path, registry: Registry) -> Model:
        return load(folder, registry=registry)

    def _vocabulary(self, corpus: EncodedCorpus) -> Vocabulary:
        listed = self.training.vocabulary
        only = read_words(listed.file()) if listed else None
        return count_vocabulary(corpus, self.training.min_count, self.training.max_vocabulary, only=only)

    def _plan(self, words: Sequence[str], registry: Registry) -> Plan:
        whole = Pieces.whole(words)
        inputs: list[Pieces] = []
        for decomposer in self.model.inputs:
            name = registry.name_of(decomposer)
            if name in (pieces.name for pieces in inputs):
                name += str(len(inputs) + 1)
            is_whole = decomposer.whole_word
            inputs.append(attrs.evolve(whole, name=name) if is_whole else Pieces.cut(name, decomposer, words))
        return self.model.architecture.plan(inputs, whole, self.model.dim)

    def _model(self, plan: Plan, weights: Weights, vocabulary: Vocabulary, context: Context) -> Model:
        return Model(
            vocabulary.words,
            plan.vectors(weights),
            counts=vocabulary.counts,
            tokenizer=Frozen.of(self.tokenizer, context.registry),
            stages=[Frozen.of(stage, context.registry) for stage in self.stages],
            composer=PieceSum.of(plan, weights, context.registry),
        )


def _sample_word(vocabulary: Vocabulary) -> str:
    return next((word for word in vocabulary.words if len(word) > 5 and word.isalpha()), "WORD")
