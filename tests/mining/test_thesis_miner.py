import math
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim import SemsimError
from semsim.mining.couples import Couple
from semsim.mining.tagged import TaggedText, Token
from semsim_builtin.miners import itemsets
from semsim_builtin.miners.clustering import tf_idf
from semsim_builtin.miners.itemsets import maximal_shared_sets


def areas(link):
    return [{phrase.text for phrase in area.phrases} for area in link.areas]


def keywords(links):
    return [sorted(map(str, link.clusters)) for link in links]


FIRMS = [
    "Praha/LOCATION firma Alfa/ORGANIZATION",
    "Praha/LOCATION akciová:akciový společnost Alfa/ORGANIZATION",
    "Praze:Praha/LOCATION společnost Alfa/ORGANIZATION",
    "Brno/LOCATION pobočka softwarové:softwarový firmy:firma Beta/ORGANIZATION",
    "Brno/LOCATION pobočka společnosti:společnost Beta/ORGANIZATION",
    "Zlín/LOCATION firma Gama/ORGANIZATION",
    "Zlín/LOCATION společnost Gama/ORGANIZATION",
    "Cheb/LOCATION firma Delta/ORGANIZATION",
    "Chebu:Cheb/LOCATION společnost Delta/ORGANIZATION",
    "Most/LOCATION od firmy:firma Eta/ORGANIZATION",
    "Aš/LOCATION předvedla:předvést firma Kappa/ORGANIZATION",
    "Písek/LOCATION má:mít společnost Sigma/ORGANIZATION",
]


def in_domain(*contexts):
    return {f"LOCATION {context} ORGANIZATION" for context in contexts}


def test_the_firma_and_spolecnost_example_keeps_two_areas(mine):
    (link,) = mine(FIRMS, language="cs")
    assert (link.domain, keywords([link]), link.score) == (("LOCATION", "ORGANIZATION"), [["firma", "společnost"]], 4)
    assert areas(link) == [
        in_domain("firma", "akciová společnost", "společnost"),
        in_domain("pobočka softwarové firmy", "pobočka společnosti"),
    ]
    assert link.areas[1].instances == [("Brno", "Beta")]
    assert link.areas[1].phrases[1].evidence[0].sentence == "Brno pobočka společnosti Beta"


def test_sekine_gives_both_clusters_of_that_example_whole(mine):
    (link,) = mine(FIRMS, "sekine", language="cs")
    assert set(link.phrases) == in_domain(
        *("firma", "od firmy", "pobočka softwarové firmy", "předvedla firma"),
        *("akciová společnost", "společnost", "pobočka společnosti", "má společnost"),
    )


def test_comparing_forms_finds_fewer_instances(mine):
    assert mine(FIRMS, language="cs", compare="form")[0].score == 3


@pytest.mark.parametrize(("min_links", "expected"), [(1, [["a1", "b1", "c1"]]), (2, [["a1", "b1"]]), (3, [])])
def test_the_example_of_three_clusters(mine, min_links, expected):
    sentences = [f"X/P {word} Y/Q" for word in ("a1", "b1", "c1")] + [f"V/P {word} W/Q" for word in ("a1", "b1")]
    assert keywords(mine(sentences, min_links=min_links)) == expected


def test_the_inverse_domain_takes_part_once_and_is_marked(mine):
    pairs = [("Klaus", "ODS"), ("Zeman", "ČSSD"), ("Lux", "KDU")]
    wordings = [
        "{}/PERSON předsedou:předseda {}/POLICY",
        "{}/PERSON jako předseda {}/POLICY",
        "{1}/POLICY v čele:čelo s {0}/PERSON",
    ]
    sentences = [wording.format(*pair) for pair in pairs for wording in wordings]
    (link,) = mine(sentences, language="cs")
    assert areas(link) == [{"PERSON předsedou POLICY", "PERSON jako předseda POLICY", "*POLICY v čele s PERSON"}]
    assert link.areas[0].instances == pairs
    assert not mine(sentences, "sekine", language="cs").links


def test_a_domain_of_one_type_is_its_own_inverse(mine):
    sentences = [each for n in range(3) for each in (f"A{n}/ORG bought B{n}/ORG", f"B{n}/ORG sold to A{n}/ORG")]
    assert [str(link) for link in mine(sentences)] == ["ORG bought ORG ~ *ORG sold to ORG"]


def test_a_cluster_does_not_link_with_its_own_mirror_image(mine):
    assert not mine([each for n in range(4) for each in (f"A{n}/P met B{n}/P", f"B{n}/P met A{n}/P")]).links


def test_sizes_count_distinct_couples(mine):
    sentences = [f"A{n}/P {word} B{n}/Q" for n in range(3) for word in ("bought", "acquired")] * 5
    assert len(mine(sentences, min_count=5, min_cluster=3, min_domain=6)) == 1
    assert not any(
        mine(sentences, **limit).links for limit in ({"min_count": 6}, {"min_cluster": 4}, {"min_domain": 7})
    )


def test_stop_words_are_not_keywords(mine):
    sentences = [f"A{n}/P {words} B{n}/Q" for n in range(3) for words in ("of the", "bought", "acquired", "said")]
    assert keywords(mine(sentences, settings={"stop_words": ["Said"]})) == [["acquired", "bought"]]


def test_tf_idf_follows_its_definition():
    def couples(*contexts):
        texts = [TaggedText.of_sentences([[Token(word, word) for word in words.split()]]) for words in contexts]
        return [Couple(("", ""), text, [1], 0, len(text), len(text)) for text in texts]

    scores = tf_idf({("A", "B"): couples("x y", "x"), ("B", "A"): couples("y")})["A", "B"]
    assert scores == pytest.approx({Token("x", "x"): 2 / 3 * math.log(3), Token("y", "y"): 1 / 3 * math.log(3 / 2)})


@given(st.lists(st.frozensets(st.integers(0, 6)), max_size=14), st.integers(1, 4))
def test_maximal_sets_equal_those_found_by_brute_force(groups, support):
    subsets = (frozenset(items) for size in range(2, 8) for items in combinations(range(7), size))
    shared = [items for items in subsets if sum(items <= group for group in groups) >= support]
    expected = [items for items in shared if not any(items < other for other in shared)]
    assert sorted(map(sorted, maximal_shared_sets(groups, support))) == sorted(map(sorted, expected))


def test_instances_that_are_in_every_cluster_give_one_link_and_not_its_subsets():
    everything = frozenset(range(50_000))
    groups = [everything - {0}, everything - {1}, everything - {2}, *(frozenset({0, n}) for n in range(1, 20_000))]
    assert max(maximal_shared_sets(groups, 3), key=len) == everything - {0, 1, 2}


@pytest.mark.parametrize("miner", ["thesis", "sekine"])
def test_one_very_frequent_instance_links_nothing(mine, miner):
    options = {"min_score": 0} if miner == "sekine" else {}
    assert not mine([f"A/P word{n} B/Q" for n in range(20_000)], miner, **options).links


def test_only_the_best_links_are_kept(mine):
    sentences = [f"{word[0]}{n}/P {word} Y/Q" for word in ("a1", "a2", "b1", "b2") for n in range(3 + (word[0] == "b"))]
    assert keywords(mine(sentences, max_links=1)) == [["b1", "b2"]]


def test_a_search_that_would_explode_is_refused(mine, monkeypatch):
    monkeypatch.setattr(itemsets, "FREE_STEPS", 0)
    rng = random.Random(0)
    with pytest.raises(SemsimError, match="too many ways"):
        mine([f"A{n}/P w{word} B/Q" for n in range(60) for word in rng.sample(range(80), 40)])
