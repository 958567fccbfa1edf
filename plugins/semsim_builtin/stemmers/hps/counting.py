"""What stage 1 needs from the corpus: its frequent words in lower case, and which follows which."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semsim.corpus.encoded import LINE_END, EncodedCorpus

LEFT_OUT = -1


class Forms(NamedTuple):
    words: list[str]
    """In alphabetical order."""
    counts: NDArray[np.int64]
    index_of_id: NDArray[np.int32]
    """For each of the corpus's word ids, its place in `words`, or LEFT_OUT."""


def count_forms(corpus: EncodedCorpus, min_count: int) -> Forms:
    lowered = [word.lower() for word in corpus.words]
    counts: Counter[str] = Counter()
    for word, count in zip(lowered, corpus.counts.tolist(), strict=True):
        counts[word] = counts.get(word, 0) + count
    words = sorted(word for word, count in counts.items() if count >= min_count)
    places = {word: at for at, word in enumerate(words)}
    index_of_id = np.array([places.get(word, LEFT_OUT) for word in lowered], np.int32)
    return Forms(words, np.array([counts[word] for word in words], np.int64), index_of_id)


def count_bigrams(corpus: EncodedCorpus, forms: Forms, min_word_count: int, min_count: int) -> csr_array:
    """How often the row's word is followed by the column's. An extra last row stands for the start of a line."""
    size = len(forms.words) + 1
    total = csr_array((size, size), dtype=np.float64)
    waiting: list[NDArray[np.int32]] = []

    def add_waiting() -> csr_array:
        pairs = np.concatenate([np.empty((2, 0), np.int32), *waiting], axis=1)
        waiting.clear()
        return total + csr_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=total.shape)

    for pairs in _adjacent_pairs(corpus, forms, min_word_count):
        waiting.append(pairs)
        if sum(block.size for block in waiting) > total.nnz:  # a sum after every block would take quadratic time
            total = add_waiting()
    total = add_waiting()
    total.data[total.data < min_count] = 0
    total.eliminate_zeros()
    return total


def _adjacent_pairs(corpus: EncodedCorpus, forms: Forms, min_word_count: int) -> Iterator[NDArray[np.int32]]:
    line_start = len(forms.words)
    is_frequent = np.append(forms.counts >= min_word_count, False)[forms.index_of_id]
    # The two marks are negative ids, and so index the two last places.
    place = np.append(np.where(is_frequent, forms.index_of_id, LEFT_OUT), [line_start] * 2).astype(np.int32)
    previous = LINE_END
    for block in corpus.blocks():
        places = place[np.append(previous, block)]
        first, second = places[:-1], places[1:]
        kept = (first != LEFT_OUT) & (second != LEFT_OUT) & (second != line_start)
        yield np.stack([first[kept], second[kept]])
        previous = block[-1]
