"""The base classes of components. A plugin subclasses one, adds attrs fields as options, and announces it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from semsim.characters import utf8
from semsim.options import Pluggable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from semsim.context import Context
    from semsim.corpus.encoded import EncodedCorpus
    from semsim.embeddings.pieces import Pieces
    from semsim.embeddings.plan import Plan, Step
    from semsim.embeddings.schedule import Chunk, Tally
    from semsim.embeddings.settings import Training
    from semsim.embeddings.vocabulary import Vocabulary
    from semsim.model import Model
    from semsim.registry import Registry
    from semsim.reporting.sections import Section
    from semsim.storage import State
    from semsim.textfiles import TextFile


class Learner(ABC):
    """Mixed into a component that learns from the corpus. Its state is cached, and saved with the model."""

    @abstractmethod
    def fit(self, corpus: EncodedCorpus) -> None: ...

    @abstractmethod
    def get_state(self) -> State: ...

    @abstractmethod
    def set_state(self, state: State) -> None: ...

    def summary(self) -> str:
        """What was learnt, in a few words, for the progress display."""
        return ""


class Reader(Pluggable):
    """Gets the text out of one format of corpus file."""

    kind = "reader"
    suffixes: ClassVar[tuple[str, ...]] = ()
    """Files with these endings get this reader unless the recipe names one."""

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        """Whether `file.head` shows this format, whatever the file's ending."""
        return False

    @abstractmethod
    def read(self, file: TextFile) -> Iterator[str]:
        """Pieces of any size. Joined, they have a sentence or paragraph a line; an empty line ends a document."""

    def read_utf8(self, file: TextFile) -> Iterator[bytes]:
        """The same in UTF-8. Override this where the bytes can be had without encoding them."""
        return map(utf8, self.read(file))


class Tokenizer(Pluggable):
    kind = "tokenizer"
    wordwise: ClassVar[bool] = False
    """Nothing depends on what lies beyond a space, so each distinct run of characters is tokenized once."""
    joins_lines: ClassVar[bool] = False
    """Windows reach across line ends, though not across documents."""

    @abstractmethod
    def separate(self, text: str) -> str:
        """Rewrite `text` with spaces between its tokens, keeping every line feed."""

    def tokenize(self, text: str) -> list[str]:
        return self.separate(text).split()


class Stage(Pluggable):
    """Rewrites the tokenized corpus before the vocabulary is counted."""

    kind = "stage"

    @abstractmethod
    def rewrite(self, corpus: EncodedCorpus, context: Context) -> EncodedCorpus:
        """A stage that is also a `Learner` has been fitted by now, perhaps on another corpus."""

    @abstractmethod
    def rewrite_tokens(self, tokens: list[str]) -> list[str]:
        """The same for one line of a query."""


class Stemmer(Pluggable):
    kind = "stemmer"

    @abstractmethod
    def stem(self, words: Sequence[str]) -> list[str]:
        """The stem of each word."""


class Decomposer(Pluggable):
    """Cuts a word into the pieces whose vectors add up to its own. It runs once for each vocabulary word."""

    kind = "decomposer"
    whole_word: ClassVar[bool] = False
    """Each word is its own and only piece."""

    @abstractmethod
    def pieces(self, word: str) -> Sequence[str]: ...

    def pieces_of_all(self, words: Sequence[str]) -> Iterator[Sequence[str]]:
        """Override this where many words at once are much faster."""
        return map(self.pieces, words)


class Architecture(Pluggable):
    """Arranges a model's inputs into a plan. It holds no loop: a trainer executes the plan."""

    kind = "architecture"
    input_count: ClassVar[int | None] = None
    """How many inputs it takes, or None for any number."""

    def for_training(self, training: Training) -> Architecture:
        """Override this to depend on a setting such as the window, or to refuse one with `OptionError`."""
        return self

    @abstractmethod
    def plan(self, inputs: Sequence[Pieces], words: Pieces, dim: int) -> Plan: ...


class Trainer(Pluggable):
    """Executes a plan's steps on chunks of the corpus. The schedule, threads and checkpoints are not its job."""

    kind = "trainer"

    @abstractmethod
    def check(self, plan: Plan, training: Training) -> None:
        """Raise `SemsimError` for what it cannot run. It is asked before any work, with an empty vocabulary."""

    @abstractmethod
    def prepare(
        self,
        step: Step,
        weights: Mapping[str, NDArray[np.float32]],
        corpus: EncodedCorpus,
        vocabulary: Vocabulary,
        training: Training,
    ) -> Callable[[Chunk], Tally]:
        """A function that trains `weights` in place on one chunk. Several threads call it at once."""


class Composer(Pluggable):
    """The part of a model that builds vectors for words outside its vocabulary."""

    kind = "composer"

    @abstractmethod
    def pieces(self, word: str) -> list[str]:
        """The pieces of `word` that have vectors."""

    @abstractmethod
    def vector(self, word: str) -> NDArray[np.float32] | None:
        """None if no piece is known."""

    @abstractmethod
    def get_state(self) -> State: ...

    @classmethod
    @abstractmethod
    def from_state(cls, state: State, registry: Registry) -> Composer: ...


class Evaluator(Pluggable):
    kind = "evaluator"
    needs_stemmer: ClassVar[bool] = False

    def prepare(self) -> None:
        """Read the test set, so that a bad one stops the run before training."""

    @abstractmethod
    def evaluate(self, model: Model) -> dict[str, Any]:
        """The scores, as JSON data. They are stored in a list under the evaluator's name."""

    @abstractmethod
    def headline(self, result: Mapping[str, Any]) -> dict[str, float]:
        """The few scores, by label, that comparisons and learning curves show."""

    @abstractmethod
    def sections(self, result: Mapping[str, Any]) -> list[Section]:
        """The scores as tables for the terminal and the report."""
