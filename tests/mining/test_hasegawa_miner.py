import math

import pytest

import semsim


@pytest.fixture
def cluster(columns_file):
    """Each pair is `left right word word...`. A word with `<` has the entities the other way round."""

    def run(pairs, types=("ORG", "ORG"), **options):
        sentences = []
        for left, right, *words in map(str.split, pairs):
            for word in words:
                items = [f"{left}/{types[0]}", word.strip("<").replace("_", " "), f"{right}/{types[1]}"]
                sentences.append(" ".join(items[:: -1 if "<" in word else 1]))
        overrides = {"language": "en", "miner.hasegawa": {"min_count": 1, "min_norm": 0.01, **options}}
        return semsim.run("paraphrases-hasegawa", corpus=columns_file(sentences), overrides=overrides)

    return run


def instances(mined):
    return [sorted(map("".join, link.areas[0].instances)) for link in mined]


def test_a_worked_case(cluster):
    # Of 10 sentences, 3 have `buy` and 4 `own`. AB is (2 buy, own) and CD is (buy, 3 own).
    pairs = ["A B buy buy own", "C D buy own own own", "E F sue sue sue"]
    buy, own = math.log(10 / 3), math.log(10 / 4)
    cosine = (2 * buy**2 + 3 * own**2) / math.hypot(2 * buy, own) / math.hypot(buy, 3 * own)
    (link,) = cluster(pairs, min_cosine=cosine - 0.001)
    assert (set(link.phrases), link.score) == ({"ORG buy ORG", "ORG own ORG"}, 2)
    assert not cluster(pairs, min_cosine=cosine + 0.001)
    assert cluster(pairs, min_norm=math.hypot(2 * buy, own) - 0.001)
    assert not cluster(pairs, min_norm=math.hypot(2 * buy, own) + 0.001)


def test_linkage_is_complete(cluster):
    # EF is like CD, but shares no word with AB.
    assert instances(cluster(["A B buy buy own own", "C D buy buy own own sue", "E F sue sue sue"])) == [["AB", "CD"]]


def test_order_is_a_sign(cluster):
    (link,) = cluster(["A B buy buy sell<", "D C buy sell< sell<", "E F sue sue sue"])
    assert instances([link]) in ([["AB", "DC"]], [["BA", "CD"]])
    is_buyer_first = ("A", "B") in link.areas[0].instances
    assert set(link.phrases) == (
        {"ORG buy ORG", "*ORG sell ORG"} if is_buyer_first else {"*ORG buy ORG", "ORG sell ORG"}
    )
    opposed = ["A B buy buy own own", "C D buy< own<", "E F sue sue sue"]
    assert cluster(opposed)
    assert not cluster(opposed, types=("ORG", "PERSON"))


def test_lists_and_phrases_of_one_pair_are_left_out(cluster):
    (link,) = cluster(["A B buy buy own and_rival own_half", "C D buy own and_rival and_rival", "E F sue sue sue"])
    assert set(link.phrases) == {"ORG buy ORG", "ORG own ORG"}


def test_the_demo_with_a_passive_beside_its_active():
    found = {each.phrase for each in semsim.run("paraphrases-hasegawa").paraphrases("NAME leads NAME")}
    assert found == {"NAME heads NAME", "NAME runs NAME", "*NAME is led by NAME"}
