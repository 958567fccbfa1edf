import numpy as np
import pytest

from semsim import Model, SemsimError
from semsim.embeddings.evaluation import score

WORDS = [f"w{at}" for at in range(300)]
TAGS = ["NOUN"] * 150 + ["VERB"] * 100 + ["ADJ"] * 50


def conllu(tagged):
    return "".join(f"1\t{form}\t_\t{tag}\t_\t_\t0\troot\t_\t_\n\n" for form, tag in tagged)


@pytest.fixture
def treebank(write):
    """Every word three times, in two cases, and once with a rarer tag."""
    tagged = [*zip(WORDS, TAGS, strict=True), *zip(map(str.upper, WORDS), TAGS, strict=True)]
    return write(conllu([*((word, "ADP") for word in WORDS), *tagged, ("unseen", "X"), (".", "PUNCT")]))


def probe(vectors, treebank):
    return score(Model(WORDS, vectors), pos=treebank)["pos"][0]


def test_finds_tags_that_the_vectors_hold(treebank):
    vectors = np.random.default_rng(0).normal(size=(300, 8))
    vectors[np.arange(300), np.unique(TAGS, return_inverse=True)[1]] += 8
    result = probe(vectors, treebank)
    assert result["accuracy"] > 0.98
    assert (result["baseline"], result["seen"], result["words"]) == (0.5, 300, 301)
    assert {tag["name"]: tag["seen"] for tag in result["tags"]} == {"ADJ": 50, "NOUN": 150, "VERB": 100}


def test_cannot_score_by_remembering_words(treebank):
    """With as many dimensions as words, any leak between the folds would score 100%."""
    assert probe(np.random.default_rng(0).normal(size=(300, 300)), treebank)["accuracy"] < 0.55


def test_empty_vectors_score_the_baseline(treebank):
    assert probe(np.zeros((300, 4)), treebank)["accuracy"] == 0.5


def test_a_treebank_without_tags_is_refused(write):
    with pytest.raises(SemsimError, match="no words with a UPOS tag"):
        probe(np.zeros((300, 4)), write(conllu([("w1", "_")])))
