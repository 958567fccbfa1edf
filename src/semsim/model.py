"""Word vectors to query, save and export."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from semsim.errors import OptionError, SemsimError
from semsim.frozen import Frozen
from semsim.paths import user_path
from semsim.protocols import Stage, Stemmer, Tokenizer
from semsim.queries.keys import PackedKeys
from semsim.queries.lookup import StoredComposer
from semsim.queries.precision import Precision, Quantized, quantize_matrices, restore_matrices
from semsim.queries.similarities import Similarities
from semsim.registry import Registry, installed
from semsim.storage import State, StoredFormat

MODEL = StoredFormat("model", 1)
MODEL_FILE = "model.safetensors"


def is_saved_model(head: bytes) -> bool:
    """A safetensors file starts with the length of its JSON header, in eight bytes."""
    return head[4:10] == b'\0\0\0\0{"'


class Model(Similarities):
    """Word vectors that answer as gensim's `KeyedVectors` does, with what it takes to embed new text."""

    results: dict[str, Any] | None = None
    """Scores and each epoch's loss, as in results.json, if the model comes straight from `semsim.run`."""

    def __repr__(self) -> str:
        return f"<Model of {len(self):,} words by {self.vector_size}>"

    @property
    def wv(self) -> Self:
        """The model itself, so that code written for gensim's `Word2Vec` goes on working."""
        return self

    def check_has_vectors(self) -> None:
        if not len(self):
            raise SemsimError(
                "this model has no word vectors" + (", only a stemmer. Try `semsim stem`." if self.stemmer else "")
            )

    def smaller(self, words: int | None = None, *, pieces: bool = True) -> Self:
        """The first, most frequent `words` only. Without `pieces`, unseen words get no vectors."""
        if words is not None and words < 1:
            raise OptionError(f"a model needs at least one word, not {words}")
        return type(self)(
            self.index_to_key[:words],
            self._rows[:words],
            counts=None if self.counts is None else self.counts[:words],
            tokenizer=self.tokenizer,
            stages=self.stages,
            stemmer=self.stemmer,
            composer=self._composer if pieces else None,
        )

    def word_classes(self, count: int, *, iterations: int = 10, seed: int = 1) -> dict[str, int]:
        """Each word's class, from 0 to `count` - 1, by k-means as in word2vec."""
        from semsim.queries.classes import word_classes

        return dict(zip(self.index_to_key, word_classes(self.vectors, count, iterations, seed).tolist(), strict=True))

    def plot(self, words: Sequence[str], *, neighbors: int = 0, pairs: bool = False) -> str:
        """An SVG map of `words`, each with some `neighbors`. `pairs` joins the first word to the second, and so on."""
        from semsim.queries.plotting import plot_words

        return plot_words(self, words, neighbors, pairs)

    def evaluate(self, **tests: Any) -> dict[str, Any]:
        """What `semsim eval --json` prints, as in `evaluate(analogy="questions.txt", limit=30_000)`."""
        from semsim.embeddings.evaluation import score

        return score(self, **tests)

    def to_gensim(self) -> Any:
        """The vocabulary's vectors as gensim's `KeyedVectors`."""
        from semsim.vector_files.gensim_objects import keyed_vectors

        return keyed_vectors(self)

    @classmethod
    def from_gensim(cls, source: Any) -> Self:
        """From gensim's `KeyedVectors`, `Word2Vec` or `FastText`, whose unseen words go on working."""
        from semsim.vector_files.gensim_objects import model_arguments

        return cls(**model_arguments(source))

    def export(
        self,
        path: str | Path,
        format: str | None = None,
        *,
        overwrite: bool = False,
        registry: Registry | None = None,
        **options: Any,
    ) -> None:
        """Write a file for another tool. Without a `format`, the ending of `path` tells it."""
        from semsim.vector_files.choosing import check_free, format_to_write

        path, registry = user_path(path), registry or installed()
        chosen = format_to_write(path, format, options, registry)
        check_free(chosen.outputs(path), overwrite=overwrite)
        chosen.write(self, path, registry)

    def save_word2vec_format(self, fname: str | Path, *, binary: bool = False, write_header: bool = True) -> None:
        """As in gensim, this replaces an existing file."""
        if binary and not write_header:
            raise OptionError("a binary word2vec file cannot be read without its header")
        self.export(
            fname, "word2vec-binary" if binary else "word2vec-text" if write_header else "glove", overwrite=True
        )

    def save(self, path: str | Path, registry: Registry | None = None, *, precision: Precision = "float32") -> None:
        """Write one file that `semsim.load` opens memory-mapped."""
        state = {
            "keys": self._keys.packed(),
            "vectors": quantize_matrices(self._rows[:], precision),
            "counts": self.counts,
            "tokenizer": self.tokenizer and self.tokenizer.state,
            "stages": [stage.state for stage in self.stages],
            "stemmer": self.stemmer and self.stemmer.state,
            "composer": quantize_matrices(self._composer_state(registry), precision),
        }
        MODEL.save(user_path(path), state)

    @classmethod
    def open(cls, path: Path, registry: Registry | None = None) -> Self:
        state = MODEL.load(path)
        try:
            vectors = Quantized(**state["vectors"]) if isinstance(state["vectors"], dict) else state["vectors"]
            return cls(
                PackedKeys(state["keys"]),
                vectors,
                counts=state["counts"],
                tokenizer=state["tokenizer"] and Frozen(Tokenizer, state["tokenizer"], registry),
                stages=[Frozen(Stage, stage, registry) for stage in state["stages"]],
                stemmer=state.get("stemmer") and Frozen(Stemmer, state["stemmer"], registry),
                composer=state["composer"] and StoredComposer(state["composer"], registry),
            )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise SemsimError(f"{path} is damaged ({error})") from error

    def _composer_state(self, registry: Registry | None) -> State | None:
        if isinstance(self._composer, StoredComposer):
            return restore_matrices(self._composer.state)
        if self._composer is None:
            return None
        return {"name": (registry or installed()).name_of(self._composer), "state": self._composer.get_state()}
