"""Features from word vectors."""

from pathlib import Path

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.context import Context
from semsim.errors import SemsimError
from semsim.loading import load, model_file
from semsim.options import REQUIRED, option
from semsim.queries.lookup import unit
from semsim.sentence_pairs.batch import Batch, Lexicon, folded, words_of
from semsim.sentence_pairs.features import Feature
from semsim.sentence_pairs.units import Floats
from semsim.storage import State, pack_strings, unpack_strings


@attrs.define
class Vectors(Feature):
    """Cosines of the sentences' summed word vectors, and how near each word comes to a word of the other sentence."""

    model: Path = option(REQUIRED, "a run folder or a vector file")
    words: int = option(100_000, "how many of its most frequent words the classifier keeps", at_least=2)
    _rows: dict[str, int] = attrs.field(factory=dict, init=False, repr=False)
    _vectors: NDArray[np.float16] = attrs.field(init=False, repr=False, eq=False)

    def check(self) -> None:
        model_file(self.model)

    def gather(self, lexicon: Lexicon, context: Context) -> State:
        model = load(self.model, limit=self.words, registry=context.registry)
        model.check_has_vectors()
        rows: dict[str, int] = {}
        for row, key in enumerate(model.index_to_key):
            if len(words := words_of(key)) == 1 and len(words[0]) == len(key):
                rows.setdefault(folded(words[0]), row)
        if lexicon.counts.keys().isdisjoint(lexicon.stems(rows)):
            raise SemsimError(f"{self.model} has a vector for no word of the training pairs")
        vectors = unit(model.get_rows(np.array(list(rows.values()))))
        centred = unit(vectors - vectors.mean(axis=0))  # or all words would share one direction, and seem alike
        return {"words": pack_strings(list(rows)), "vectors": centred.astype(np.float16)}

    def set_state(self, state: State) -> None:
        self._rows = {word: row for row, word in enumerate(unpack_strings(state["words"]))}
        self._vectors = state["vectors"]

    def measure(self, batch: Batch) -> dict[str, Floats]:
        rows = np.array([self._rows.get(folded(word), -1) for word in batch.distinct], np.intp)
        table = self._vectors[rows].astype(np.float32) * (rows >= 0)[:, None]
        stems, missing = batch.stems, ~batch.stems.found
        weights = np.stack([batch.rarity, batch.rarity * missing]).astype(np.float32)
        sums, nearest = np.empty((2, stems.pairs, 2, table.shape[1]), np.float32), np.empty(len(missing))
        for at, (one, other) in enumerate(stems.spans()):
            first, second = table[batch.forms.ids[one]], table[batch.forms.ids[other]]
            sums[0, at], sums[1, at] = weights[:, one] @ first, weights[:, other] @ second
            cosines = first @ second.T
            nearest[one], nearest[other] = cosines.max(axis=1, initial=0), cosines.max(axis=0, initial=0)
        nearest[stems.found] = 1
        whole, rest = np.vecdot(*unit(sums)).T
        return {
            "cosine": whole,
            "cosine of the missing": rest,
            "nearest": stems.mean(nearest, batch.rarity),
            "nearest to the missing": stems.mean(nearest, batch.rarity * missing, empty=1),
            "distance": np.sqrt(stems.total(batch.rarity * (1 - nearest).clip(0))),
        }
