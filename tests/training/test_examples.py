"""What the schedule and the windows feed to the kernel."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim.embeddings.schedule import Schedule
from semsim.embeddings.settings import Training
from semsim.recipes.building import build
from semsim.registry import installed


def windows_of_an_epoch(bench):
    found = Counter()
    for number in range(bench.schedule.chunks_an_epoch):
        examples = bench.train.batches(bench.schedule[number]).examples
        words = [bench.vocabulary.words[word] for word in examples.words]
        for centre, first, stop in zip(examples.centres, examples.firsts, examples.stops, strict=True):
            found[tuple(words[first:centre]), words[centre], tuple(words[centre + 1 : stop])] += 1
    return found


@pytest.mark.parametrize("one_line", [False, True])
def test_every_token_gets_its_whole_window_once(bench, zipf_corpus, tmp_path, one_line):
    text = zipf_corpus.read_text(encoding="utf-8")
    text = text.replace("\n", " ") * 5 if one_line else text
    (path := tmp_path / "corpus.txt").write_text(text, encoding="utf-8")
    counts, expected = Counter(text.split()), Counter()
    for line in text.split("\n"):
        words = [word for word in line.split() if counts[word] >= 12]
        for at, word in enumerate(words):
            expected[tuple(words[max(at - 3, 0) : at]), word, tuple(words[at + 1 : at + 4])] += 1
    options = {"model.dim": 4, "training": {"window": 3, "sample": 0, "min_count": 12}}
    assert windows_of_an_epoch(bench("word2vec", path, options)) == expected


def test_slices_agree_on_what_subsampling_keeps(bench, zipf_corpus):
    windows = windows_of_an_epoch(bench("word2vec", zipf_corpus, {"model.dim": 4, "training.sample": 0.003}))
    looking_right = Counter((word, right[0]) for _, word, right in windows.elements() if right)
    assert looking_right == Counter((left[-1], word) for left, word, _ in windows.elements() if left)


def test_subsampling_follows_word2vec(bench, zipf_corpus):
    bench = bench("word2vec", zipf_corpus, {"model.dim": 4, "training": {"sample": 0.003, "epochs": 60}})
    kept = np.zeros(len(bench.vocabulary))
    for chunk in bench.schedule:
        examples = bench.train.batches(chunk).examples
        np.add.at(kept, examples.words[examples.centres], 1 / 60)
    ratio = 0.003 * bench.vocabulary.counts.sum() / bench.vocabulary.counts
    np.testing.assert_allclose(kept / bench.vocabulary.counts, np.minimum(ratio**0.5 + ratio, 1), rtol=0.1)


def test_cbow_radii_are_even_from_one_to_the_window(bench, tmp_path):
    (path := tmp_path / "line.txt").write_text("a b c " * 4000)
    options = {"model.dim": 4, "training": {"objective": "cbow", "window": 4, "sample": 0}}
    bench = bench("word2vec", path, options)
    batches = (bench.train.batches(bench.schedule[number]) for number in range(bench.schedule.chunks_an_epoch))
    radii = Counter(radius for examples, *_ in batches for radius in examples.radii[examples.centres])
    assert radii.total() == 12_000
    assert [radii[radius] for radius in (1, 2, 3, 4)] == pytest.approx([3000] * 4, rel=0.06)


@given(st.integers(1, 300_000), st.integers(0, 2**70), st.integers(1, 2000))
def test_an_epoch_covers_the_corpus_once(length, seed, window):
    schedule = Schedule(length, 1, build(Training, {"epochs": 1, "seed": seed, "window": window}, installed()))
    slices = np.concatenate([chunk.slices for chunk in schedule])
    starts, stops = slices[slices[:, 0].argsort()].T
    assert starts.tolist() == [0, *stops[:-1]] and stops[-1] == length


def test_cbow_holds_its_first_rate_for_a_part_of_one_epoch():
    schedule = Schedule(100_000, 1, build(Training, {"epochs": 2, "objective": "cbow", "hold": 0.5}, installed()))
    epochs = np.arange(len(schedule)) / schedule.chunks_an_epoch
    assert [chunk.rate for chunk in schedule] == pytest.approx(np.interp(epochs, [0.5, 2], [0.05, 0]))


def test_the_rate_falls_linearly_and_restarts_with_each_phase():
    schedule = Schedule(100_000, 2, build(Training, {"epochs": 3, "rate": 0.1}, installed()))
    falling = np.linspace(0.1, 0, len(schedule) // 2, endpoint=False)
    assert [chunk.rate for chunk in schedule] == pytest.approx([*falling, *falling])
    assert len({chunk.seed for chunk in schedule}) == len(schedule)
