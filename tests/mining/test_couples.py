import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim.mining.couples import Mentions, find_couples
from semsim.mining.entity_types import PDT_PRIORITY, pdt_type
from semsim.mining.tagged import TaggedText, Token, spelt
from semsim_builtin.taggers.tagged_files.common import from_pdt, labelled


def couples_of(sentences, max_context=5, types=None, join_adjacent=True):
    text = TaggedText.of_sentences(sentences)
    found = find_couples(text, Mentions.of(text, types or {}), max_context, join_adjacent=join_adjacent)
    return [(spelt(couple.left), couple.phrase(), spelt(couple.right), couple.count) for couple in found]


def pdt(*sentences):
    return [[from_pdt(lemma.split("_")[0], lemma, "", PDT_PRIORITY) for lemma in each.split()] for each in sentences]


def bio(*sentences):
    return [
        [labelled(word, word, "", label or "O") for word, _, label in (item.partition("/") for item in each.split())]
        for each in sentences
    ]


def test_the_karel_may_vinnetou_example():
    sentences = pdt("Karel_;Y May_;E_;S Vinnetou_;S_;Y dorazil do Praha_;G", *["Vinnetou_;S_;Y spal"] * 144)
    assert couples_of(sentences) == [("Vinnetou", "PERSON dorazil do LOCATION", "Praha", 1)]


def test_a_mixed_run_gives_its_most_frequent_part_on_the_side_of_the_context():
    sentences = pdt(
        "Brno_;G hostí Václav_;Y Havel_;S Praha_;G", "Václav_;Y Havel_;S", "Václav_;Y Havel_;S", "Václav_;Y"
    )
    assert couples_of(sentences) == [("Brno", "LOCATION hostí PERSON", "Václav Havel", 1)]


def test_a_couple_is_dropped_if_a_type_cannot_be_settled():
    assert couples_of(pdt("Sparta_;K Praha_;G porazila Ostrava_;G")) == []


def test_a_run_of_one_type_is_one_entity_unless_the_miner_keeps_them_apart():
    sentences = bio("Acme/B-ORG Europe/B-ORG bought Zeta/B-ORG")
    assert couples_of(sentences)[0][0] == "Acme Europe"
    assert couples_of(sentences, join_adjacent=False)[0][0] == "Europe"


@pytest.mark.parametrize(
    ("lemma", "kind"),
    [("May_;E_;S", ";S"), ("ČVUT-1_:B_;K_^(České_;G_učení)", ";K"), ("klopýtnout_:W", ""), ("Ostrava_;G", ";G")],
)
def test_the_type_of_a_pdt_lemma(lemma, kind):
    assert pdt_type(lemma) == kind


@pytest.mark.parametrize(
    ("form", "lemma", "base"),
    [("s", "s-1", "s"), ("ČVUT", "ČVUT-1_:B_;K_^(x)", "čvut"), ("tři", "tři`3", "tři"), ("F-1", "F-1", "f-1")],
)
def test_suffixes_are_not_part_of_a_lemma(form, lemma, base):
    assert Token(form, lemma).base == base


def test_types_can_be_merged_and_ignored():
    sentences = bio("A/B-GPE won on Monday/B-DATE in B/B-LOC")
    assert couples_of(sentences, types={"DATE": None, "GPE": "LOC"}) == [("A", "LOC won on Monday in LOC", "B", 1)]


@given(st.lists(st.lists(st.sampled_from(["a", "b", "X", "Y"]), max_size=12), max_size=6), st.integers(1, 4))
def test_couples_equal_those_of_a_plain_scan(sentences, max_context):
    expected = {}
    for words in sentences:
        places = [at for at, word in enumerate(words) if word.isupper()]
        for left, right in zip(places, places[1:], strict=False):  # noqa: RUF007
            if 1 <= right - left - 1 <= max_context:
                phrase = " ".join(words[left : right + 1])
                expected[phrase] = expected.get(phrase, 0) + 1
    tokens = [[Token(word, word, "", word * word.isupper(), word.isupper()) for word in words] for words in sentences]
    found = couples_of(tokens, max_context, join_adjacent=False)
    assert {phrase: count for _, phrase, _, count in found} == expected
