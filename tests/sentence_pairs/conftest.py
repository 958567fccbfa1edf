import numpy as np
import pytest

import semsim
from semsim.context import Context
from semsim.mining.link_files import write_paraphrases
from semsim.mining.links import Area, Cluster, Link, Phrase
from semsim.sentence_pairs.batch import Batch, Lexicon
from semsim.sentence_pairs.pairs import Pair
from semsim_builtin.stemmers.snowball import Snowball


@pytest.fixture
def measure():
    """A feature's measures of one pair, with each word equally rare."""

    def measured(feature, first, second):
        lexicon = Lexicon("en", Snowball(language="en"), {"bought": 0})
        feature.set_state(feature.gather(lexicon, Context()))
        values = feature.measure(Batch([Pair("a b", "c"), Pair(first, second), Pair(second, "d")], lexicon))
        return {name: each[1].tolist() for name, each in values.items()}

    return measured


@pytest.fixture
def vector_file(tmp_path):
    """Unit vectors whose mean is zero. The cosine of `bought` and `acquired` is 0.8."""
    vectors = {"bought": [1, 0], "Acquired": [0.8, 0.6], "sold": [-1, 0], "lost": [-0.8, -0.6]}
    semsim.Model(list(vectors), np.array(list(vectors.values()))).save(path := tmp_path / "vectors.safetensors")
    return path


@pytest.fixture
def link_file(tmp_path):
    def link(*wordings, correct=None):
        clusters = [Cluster(keyword, correct=correct) for keyword, _ in wordings]
        return Link(("ORG", "ORG"), clusters, [Area([], [[Phrase(f"ORG {text} ORG")] for _, text in wordings])])

    links = [
        link(("buy", "has bought"), ("acquire", "acquired")),
        link(("rise", "rose above"), ("fall", "fell below"), correct=False),
        link(("unit", "is a unit of"), ("division", "is a division of")),
    ]
    write_paraphrases(path := tmp_path / "paraphrases.xml", links)
    return path


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    semsim.run("sentence-pairs", out=(out := tmp_path_factory.mktemp("pairs") / "run"))
    return out
