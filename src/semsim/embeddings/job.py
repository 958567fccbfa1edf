"""The word vector job: encode, count, decompose, plan, train, save, evaluate."""

from collections.abc import Sequence
from functools import partial

import attrs

from semsim.context import Context
from semsim.embeddings.checkpoints import CHECKPOINT_FILE
from semsim.embeddings.contexts import Contexts
from semsim.embeddings.evaluation import evaluate
from semsim.embeddings.pieces import Pieces
from semsim.embeddings.plan import Phase, Plan, Weights, width_of
from semsim.embeddings.resources import Needs
from semsim.embeddings.session import TrainingSession
from semsim.embeddings.settings import ModelShape, Training
from semsim.embeddings.subwords import PieceSum
from semsim.embeddings.summary import training_results, training_sections
from semsim.embeddings.vector_job import VectorJob
from semsim.embeddings.vocabulary import Vocabulary, count_vocabulary, read_words
from semsim.embeddings.warm_start import WarmStart, lineage
from semsim.errors import OptionError, SemsimError
from semsim.frozen import Frozen
from semsim.job import Outcome
from semsim.learning import fit_learners
from semsim.model import Model
from semsim.options import choice, option
from semsim.protocols import Stemmer
from semsim.registry import Registry


@attrs.define(kw_only=True, slots=False)
class EmbeddingJob(VectorJob):
    """Trains word vectors."""

    stemmer: Stemmer = choice("hps", "for the inputs `stem` and `suffix`")
    model: ModelShape = choice({}, "what is trained")
    contexts: Contexts = choice("window", "what a word learns from")
    training: Training = choice({}, "how it is trained")
    keep_checkpoint: bool = option(True, "keep the last checkpoint, from which the model can be trained further")

    def check(self, context: Context) -> None:
        self.training.trainer.check(self._outline(context.registry), self.training)
        if self.model.outputs and self.training.loss == "hierarchical":
            raise OptionError("model.outputs needs training.loss=negative: a tree's rows belong to no word")
        if not self.model.stemmer and any(evaluator.needs_stemmer for evaluator in self.evaluate):
            raise OptionError("a test in `evaluate` scores a stemmer, but none of model.inputs uses one")

    def estimate(self, context: Context) -> list[str]:
        self._check_tests_at_hand()
        words, basis = self._guess_vocabulary(self.training.min_count, self.training.max_vocabulary)
        return [f"{basis}: about {Needs.of(self._outline(context.registry), words)}."]

    def run(self, context: Context) -> Outcome:
        for evaluator in self.evaluate:
            evaluator.prepare()
        start = WarmStart.open(self.training.start_from, context) if self.training.start_from else None
        session = self._session(start, context)
        plan, vocabulary = session.plan, session.vocabulary

        def scores(plan: Plan, weights: Weights) -> dict[str, float]:
            return evaluate(self._model(plan, weights, vocabulary, context), self.evaluate, context).headline

        state = session.first_state(start)
        with session.trained(state, scores), context.stage("save" if context.folder else "assemble"):
            model = self._model(plan, state.weights, vocabulary, context)
            self._save(model, vocabulary, context)
        summary = training_results(state, plan, session.corpus, vocabulary, self.training)
        del state  # its tables are no longer needed, and scoring takes memory too
        outcome = self._scored(model, vocabulary, context)
        if context.folder and not self.keep_checkpoint:
            (context.folder / CHECKPOINT_FILE).unlink(missing_ok=True)
        outcome.results["training"] = summary
        outcome.sections[:0] = training_sections(summary)
        return outcome

    def width(self, registry: Registry) -> int:
        return width_of(self._outline(registry).final)

    def plan(self, words: Sequence[str], registry: Registry) -> Plan:
        whole = Pieces.whole(words)
        inputs: list[Pieces] = []
        for decomposer in self.model.inputs:
            name = registry.name_of(decomposer)
            if name in (pieces.name for pieces in inputs):
                name += str(len(inputs) + 1)
            is_whole = decomposer.whole_word
            inputs.append(attrs.evolve(whole, name=name) if is_whole else Pieces.cut(name, decomposer, words))
        plan = self.model.architecture.for_training(self.training).plan(inputs, whole, self.model.dim)
        return attrs.evolve(plan, output_share=self.model.outputs) if self.model.outputs else plan

    def _outline(self, registry: Registry) -> Plan:
        return self.contexts.outline(self.plan([], registry), self, self.training)

    def _session(self, start: WarmStart | None, context: Context) -> TrainingSession:
        parts = [self.tokenizer, *self.stages, *self.model.inputs]
        is_taught = start is not None and start.restore(parts, context.registry)
        training = self.training
        material = self.contexts.read(self, training, context, fit=not is_taught)
        corpus = material.corpus
        if not is_taught:
            fit_learners(self.model.inputs, corpus, context)
        with context.stage("vocabulary") as progress:
            only = read_words(training.vocabulary.file()) if training.vocabulary else None
            earlier = start.word_counts() if start else None
            vocabulary = count_vocabulary(
                corpus,
                training.min_count,
                training.max_vocabulary,
                only=only,
                earlier=earlier,
                trainable=material.trainable,
            )
            plan = material.arrange(self.plan(vocabulary.words, context.registry), vocabulary)
            if start:  # a handover would overwrite what is taken over
                plan = attrs.evolve(plan, phases=[Phase(phase.steps) for phase in plan.phases])
            inputs = [table.pieces for table in plan.tables if not (table.is_output or table.pieces.are_words)]
            sizes = [f"{len(vocabulary):,} words", *(f"{len(pieces):,} {pieces.name} pieces" for pieces in inputs)]
            progress.summary = ", ".join(sizes)
        for table in plan.tables:
            if table.is_output and not len(table.pieces):
                raise SemsimError(f"there is nothing to predict: no word has any {table.pieces.name} pieces")
        training.trainer.check(plan, training)
        Needs.of(plan).check(context.folder)
        origin = partial(lineage, plan, vocabulary, parts, training.loss, context.registry)
        return TrainingSession(plan, corpus, vocabulary, training, context, origin)

    def _model(self, plan: Plan, weights: Weights, vocabulary: Vocabulary, context: Context) -> Model:
        return self._model_of(
            vocabulary,
            plan.vectors(weights),
            context,
            stemmer=Frozen.of(self.model.stemmer, context.registry) if self.model.stemmer else None,
            composer=PieceSum.of(plan, weights, context.registry),
        )
