"""The words that get vectors, most frequent first."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import attrs
import numpy as np
from numpy.typing import NDArray

from semsim.characters import normalize
from semsim.corpus.encoded import EncodedCorpus
from semsim.errors import SemsimError
from semsim.storage import write_text
from semsim.textfiles import TextFile


@attrs.frozen(eq=False)
class Vocabulary:
    words: list[str]
    counts: NDArray[np.int64]
    """In this corpus. A word taken over from an earlier model may have none."""
    all_time_counts: NDArray[np.int64]
    """With the counts of an earlier model added."""
    index_of_id: NDArray[np.int32]
    """For each of the corpus's word ids, its place in `words`, or -1."""

    def __len__(self) -> int:
        return len(self.words)

    def save(self, path: Path) -> None:
        write_text(path, "".join(map("{}\t{}\n".format, self.words, self.all_time_counts.tolist())))


def count_vocabulary(
    corpus: EncodedCorpus,
    min_count: int,
    max_size: int | None = None,
    *,
    only: Iterable[str] | None = None,
    earlier: Mapping[str, int] | None = None,
    trainable: NDArray[np.bool_] | None = None,
) -> Vocabulary:
    """Choose the corpus's words by count, or those in `only`. `earlier` words all stay, even past `max_size`.

    `trainable` narrows the choice to the corpus's words that it marks.
    """
    counts = corpus.counts
    rank, chosen = counts, counts >= min_count
    if only is not None:
        chosen = _among(corpus.words, set(only))
    if trainable is not None:
        chosen &= trainable
    if earlier:
        present = set(corpus.words)
        words = corpus.words + [word for word in earlier if word not in present]
        counts = np.pad(counts, (0, len(words) - len(counts)))
        rank = counts + np.fromiter((earlier.get(word, 0) for word in words), np.int64)
        chosen = np.pad(chosen, (0, len(words) - len(chosen))) | _among(words, earlier)
    ids = np.flatnonzero(chosen)
    ids = ids[np.argsort(-rank[ids], kind="stable")]
    if max_size:
        is_new = ~_among(words, earlier)[ids] if earlier else np.ones(len(ids), np.bool_)
        ids = ids[~is_new | (is_new.cumsum() <= max_size - len(earlier or ()))]
    if (found := np.count_nonzero(counts[ids])) < 2:
        cause = f"occur at least {min_count} times" if only is None else "are in training.vocabulary"
        raise SemsimError(
            f"the vocabulary needs at least 2 words, but {found} of the corpus's {len(corpus.counts):,} {cause}. "
            "Use more text, or lower training.min_count."
        )
    index_of_id = np.full(len(counts), -1, np.int32)
    index_of_id[ids] = np.arange(len(ids))
    spelt = [words[at] for at in ids.tolist()] if earlier else corpus.words_at(ids)
    return Vocabulary(spelt, counts[ids], rank[ids], index_of_id[: len(corpus.counts)])


def read_words(path: Path) -> list[str]:
    """The first field of each line, as in vocabulary.tsv or word2vec's vocabulary files."""
    lines = TextFile(path, remedy="Save it as UTF-8.").lines()
    return [fields[0] for line in lines if (fields := normalize(line).split())]


def _among(words: list[str], wanted: set[str] | Mapping[str, int]) -> NDArray[np.bool_]:
    return np.fromiter(map(wanted.__contains__, words), np.bool_, len(words))
