import json

import numpy as np
import pytest

import semsim
from semsim import SemsimError
from semsim.mining.links import Rule
from semsim.mining.result import Paraphrases
from semsim_builtin.miners.ledir.arguments import Preferences
from semsim_builtin.miners.ledir.classes import word_classes
from semsim_builtin.miners.ledir.refiner import Ledir


def takes(left, right, uses=5):
    return Preferences(frozenset(left), frozenset(right), uses)


@pytest.mark.parametrize(
    ("likes", "expected"),
    [
        (takes([1, 2], [3, 4, 5]), Rule("eats", "likes", "one-way")),  # 6 pairs of classes against 2
        (takes([1], [3, 4, 5, 6, 7]), Rule("eats", "likes", "both")),  # 5 against 2
        (takes([2], [3, 4]), Rule("eats", "likes", "neither")),
        (takes([1, 2], [3, 4, 5], uses=4), None),
    ],
)
def test_a_worked_case(likes, expected):
    eats = takes([1], [3, 4])
    assert Ledir().rule("eats", "likes", eats, likes) == expected
    if expected and expected.direction == "one-way":
        assert Ledir().rule("likes", "eats", likes, eats) == expected


def test_overlap_is_a_share_of_the_smaller_set():
    assert takes([1, 2], [3, 4]).overlap(takes([1, 5, 6], [3, 4, 7])) == 2 / 4


def test_nouns_with_the_same_neighbours_are_one_class():
    rng = np.random.default_rng(0)
    nouns = rng.integers(0, 60, 5000)
    before, after = (60 + 4 * (nouns % 2) + rng.integers(0, 4, 5000) for _ in range(2))
    lemmas = np.column_stack([before, nouns, after]).ravel()
    classes = word_classes(lemmas, lemmas < 60, 10)
    assert set(classes[:60:2]).isdisjoint(classes[1:60:2])
    assert set(classes[60:]) == {-1}


@pytest.fixture
def run(mine, tmp_path):
    """Ann and Bob meet only each other. Everyone is seen by everyone, and also by way of other words."""
    sentences = ["Ann/P met:meet Bob/P", "Bob/P was:be spotted:spot by Ann/P"] * 5
    sentences += [f"the {x} will be spotted:spot by a big {y}" for x in ("cat", "dog") for y in ("man", "boy")] * 5
    mine(sentences, min_links=1, out=tmp_path / "run", settings={"refine": "ledir"})
    return tmp_path / "run"


def test_rules_reach_every_output(run, cli):
    (link,) = Paraphrases.open(run)
    (rule,) = link.rules
    assert (rule.premise.lstrip("*"), rule.conclusion.lstrip("*")) == ("P met P", "P was spotted by P")
    assert rule.direction == "one-way"
    assert json.loads((run / "paraphrases.jsonl").read_text("utf-8"))["rules"][0]["premise"] == rule.premise
    assert "Best rules, one-way first" in (run / "report.html").read_text("utf-8")
    assert "=> *P was spotted by P" in cli("paraphrases", run, "met").stdout
    assert "<= *P met P" in cli("paraphrases", run, "spotted").stdout


def test_an_unknown_direction_is_refused(run):
    path = run / "paraphrases.xml"
    path.write_text(path.read_text("utf-8").replace("one-way", "up"), "utf-8")
    with pytest.raises(SemsimError, match="`direction` must be one-way or both or neither, not 'up'"):
        Paraphrases.open(run)


@pytest.mark.parametrize("miner", ["dirt", "hasegawa", "pivot"])
def test_on_any_miner(miner):
    mined = semsim.run(f"paraphrases-{miner}", overrides={"refine": "ledir"})
    assert {each.arrow for each in mined.paraphrases("purchased" if miner != "dirt" else "purchase")[:2]} == {"<=>"}
