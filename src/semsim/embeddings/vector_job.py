"""What all jobs that make word vectors from a corpus share, however they get the numbers."""

from abc import abstractmethod
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.context import Context
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.evaluation import evaluate, sources_of, without_demo_tests
from semsim.embeddings.resources import guess_words
from semsim.embeddings.vocabulary import Vocabulary
from semsim.frozen import Frozen
from semsim.job import Job, Outcome
from semsim.loading import load
from semsim.model import MODEL_FILE, Model
from semsim.options import choice
from semsim.protocols import Evaluator
from semsim.registry import Registry

VOCABULARY_FILE = "vocabulary.tsv"
DEMO_ADVICE = (
    "This was a demo on generated text, and its scores mean nothing. To use your own text:\n"
    "  semsim run {recipe} --corpus my-texts/ --analogy questions.txt"
)


@attrs.define(kw_only=True, slots=False)
class VectorJob(TokenizedInput, Job):
    """Any subclass can be a part of a combination."""

    evaluate: list[Evaluator] = choice([], "tests to score the model on")

    def __attrs_post_init__(self) -> None:
        if not self.corpus.is_demo:
            self.evaluate = without_demo_tests(self.evaluate)

    @abstractmethod
    def width(self, registry: Registry) -> int:
        """The number of columns that the vectors will have."""

    def reopen(self, folder: Path, registry: Registry) -> Model:
        return load(folder, registry=registry)

    def _check_tests_at_hand(self) -> None:
        for evaluator in self.evaluate:
            if all(source.is_at_hand for source in sources_of(evaluator)):
                evaluator.prepare()

    def _guess_vocabulary(self, min_count: int, max_size: int | None) -> tuple[int, str]:
        """A number of words, and what it rests on."""
        files = [path for path in self.corpus.paths() if path.is_file()] if self.corpus.is_at_hand else []
        if not files:
            return 1_000_000, "For a vocabulary of a million words"
        guess = guess_words(files, min_count)
        words = min(guess, max_size or guess)
        return words, f"Guessing {words:,} words from the corpus's size"

    def _model_of(self, vocabulary: Vocabulary, vectors: NDArray[np.float32], context: Context, **parts: Any) -> Model:
        return Model(
            vocabulary.words,
            vectors,
            counts=vocabulary.all_time_counts,
            tokenizer=Frozen.of(self.tokenizer, context.registry),
            stages=[Frozen.of(stage, context.registry) for stage in self.stages],
            **parts,
        )

    def _save(self, model: Model, vocabulary: Vocabulary, context: Context) -> None:
        if context.folder:
            model.save(context.folder / MODEL_FILE, context.registry)
            vocabulary.save(context.folder / VOCABULARY_FILE)

    def _scored(self, model: Model, vocabulary: Vocabulary, context: Context) -> Outcome:
        outcome = Outcome(model, {})
        if self.evaluate:
            with context.stage("evaluate"):
                outcome = evaluate(model, self.evaluate, context)
        outcome.advice.append(f"Try: semsim neighbors {{run}} {_sample_word(vocabulary)}")
        if self.corpus.is_demo:
            outcome.advice.append(DEMO_ADVICE)
        return outcome


def _sample_word(vocabulary: Vocabulary) -> str:
    return next((word for word in vocabulary.words if len(word) > 5 and word.isalpha()), "WORD")
