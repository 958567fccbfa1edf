import random

import numpy as np
import pytest

import semsim
from semsim.embeddings.resources import Needs
from semsim.registry import installed
from semsim.runner import build_job

ORDERED = ["positional", "structured", "cwindow"]


@pytest.fixture(scope="module")
def mirrored_corpus(tmp_path_factory):
    """Two classes of words that have the same neighbours, on opposite sides."""
    rng, path = random.Random(0), tmp_path_factory.mktemp("order") / "mirrored.txt"

    def line():
        left, word, right = (f"{kind}{rng.choice('abcdefgh')}" for kind in ("l", rng.choice("xy"), "r"))
        return " ".join([left, word, right] if word[0] == "x" else [right, word, left])

    path.write_text("\n".join(line() for _ in range(20_000)))
    return path


def gap_between_classes(recipe, corpus):
    settings = {"model.dim": 12, "training": {"window": 1, "sample": 0, "threads": 1, "negative": 3}}
    model = semsim.run(recipe, corpus, overrides=settings)
    first, second = (np.array([model.get_vector(kind + end, norm=True) for end in "abcdefgh"]) for kind in "xy")
    return (first @ first.T).mean() - (first @ second.T).mean()


@pytest.mark.parametrize("recipe", ["structured", "cwindow"])
def test_order_tells_apart_what_a_bag_of_words_cannot(recipe, mirrored_corpus):
    assert gap_between_classes(recipe, mirrored_corpus) > 0.3 > 0.05 > gap_between_classes("word2vec", mirrored_corpus)


@pytest.mark.parametrize("recipe", ORDERED)
def test_the_other_objective_is_refused(recipe, mirrored_corpus):
    wrong, right = ("cbow", "skipgram") if recipe == "structured" else ("skipgram", "cbow")
    with pytest.raises(semsim.SemsimError, match=f"needs training.objective={right}"):
        semsim.run(recipe, mirrored_corpus, overrides={"training.objective": wrong})


@pytest.mark.parametrize("recipe", ORDERED)
def test_trains_further(recipe, topic_corpus, small, tmp_path):
    first = semsim.run(recipe, topic_corpus, tmp_path, small)
    further = semsim.run(
        recipe, topic_corpus, overrides=small | {"training": {"start_from": str(tmp_path), "rate": 1e-9}}
    )
    np.testing.assert_allclose(further.vectors, first.vectors, atol=1e-4)


def test_the_estimate_counts_a_row_of_weights_for_each_place():
    outline = build_job("positional", None, {}, installed()).plan([], installed())
    assert Needs.of(outline, guessed_words=1000).memory == 4 * 300 * (1000 + 1000 + 10)
