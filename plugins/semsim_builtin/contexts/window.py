import attrs

from semsim.context import Context
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.contexts import Contexts, Material
from semsim.embeddings.settings import Training


@attrs.frozen
class Window(Contexts):
    """The words within `training.window` places, as in word2vec."""

    def read(self, text: TokenizedInput, training: Training, context: Context, *, fit: bool) -> Material:
        return Material(text.prepare_corpus(context, fit=fit), lambda plan, _: plan)
