import numpy as np
import pytest

import semsim
from semsim.context import Context
from semsim.mining.couples import Mentions, find_couples
from semsim.mining.languages import CZECH, ENGLISH
from semsim.mining.material import Funnel, Material
from semsim.mining.tagged import TaggedText, spelt
from semsim_builtin.miners.demo import RELATIONS
from semsim_builtin.miners.ranked import words as words_module
from semsim_builtin.miners.ranked.aliases import entity_numbers
from semsim_builtin.miners.ranked.candidates import Candidates
from semsim_builtin.miners.ranked.patterns import find_patterns
from semsim_builtin.miners.ranked.usage import Usage
from semsim_builtin.miners.ranked.vectors import Space
from semsim_builtin.miners.ranked.words import Words
from semsim_builtin.taggers.tagged_files.common import labelled

ONE_THREAD = {"miner.ranked.training.threads": 1}


def words_of(*sentences):
    """A word is `form`, `form:lemma` or, for an entity, `Two_Words/TYPE`."""

    def tokens(item):
        name, _, kind = item.partition("/")
        for at, word in enumerate(name.split("_")):
            form, _, lemma = word.partition(":")
            yield labelled(form, lemma, "", f"{'I' if at else 'B'}-{kind}" if kind else "O")

    text = TaggedText.of_sentences([token for item in each.split() for token in tokens(item)] for each in sentences)
    mentions = Mentions.of(text, {})
    couples = find_couples(text, mentions, 7, join_adjacent=False)
    return Words(Material(text, mentions, couples, ENGLISH, frozenset(), Context(), Funnel()))


def candidates_of(*sentences):
    words = words_of(*sentences)
    found = Candidates(find_patterns(words), Space(words, np.array([], int), {}), ENGLISH)
    return {
        " ~ ".join(sorted(" ".join(words.names[word] for word in each) for each in pair.keywords)): pair
        for pair in found
    }


@pytest.mark.parametrize("language", ["en", "cs"])
def test_the_demo_s_links_keep_to_one_relation_each(language):
    links = semsim.run("paraphrases", corpus=f"demo-news-{language}", overrides=ONE_THREAD).links
    found = set()
    for link in links:
        contexts = [phrase.removeprefix("*")[len("NAME") : -len("NAME")] for phrase in link.phrases]
        relations = {each for each in RELATIONS[language] if all(f"}}{context}{{" in each for context in contexts)}
        assert relations, str(link)
        found |= relations
    assert len(found) >= len(RELATIONS[language]) - 2
    assert [link.score for link in links] == sorted((link.score for link in links), reverse=True)
    assert max(len(link.clusters) for link in links) == 3
    assert language == "cs" or any("*" in str(link) and "was sold to" in str(link) for link in links)


@pytest.mark.parametrize(
    ("sentence", "is_whole"),
    [
        ("Smith/PERSON visited Lotus/ORG .", True),
        ("Acme/ORG , a unit of Lotus/ORG , grew", True),
        ("Acme/ORG 's lawyer , Smith/PERSON , left", True),
        ("Smith/PERSON estimated Lotus/ORG will make a profit", False),
        ("Smith/PERSON won:win the Republican/NORP nomination", False),
        ("a spokesman for Acme/ORG told:tell Reuters/ORG", False),
        ("Acme/ORG , said:say Smith/PERSON", False),
        ("Acme/ORG committee Monday/DATE", False),
        ("Acme/ORG grew:grow and Lotus/ORG", False),
    ],
)
def test_fragments_are_told_from_whole_relations(sentence, is_whole):
    assert any(pattern.wholeness for pattern in find_patterns(words_of(sentence))) == is_whole


def test_aliases_are_one_entity():
    firms = [f"Firm{n}_Corp/ORG met Jane_Roe/PERSON" for n in range(100)]
    others = ["Hillary_Clinton/PERSON met the_European_Union/ORG"] * 2 + [
        "Clinton/PERSON met EU/ORG",
        "Bill_Clinton/PERSON met Firm1/ORG",
    ]
    material = words_of(*firms, *others).material
    number = {spelt(tokens): entity for tokens, entity in entity_numbers(material.couples, material).items()}
    assert number["Hillary Clinton"] == number["Clinton"] != number["Bill Clinton"]
    assert number["the European Union"] == number["EU"]
    assert number["Firm1 Corp"] == number["Firm1"] != number["Firm2 Corp"]


def test_an_instance_counts_for_less_the_more_wordings_it_has():
    rare = ["A/ORG acquired B/ORG", "A/ORG purchased B/ORG"]
    frequent = [f"X/ORG {verb} Y/ORG" for verb in ("acquired", "purchased", "attacked", "praised", "visited")]
    assert sorted(candidates_of(*rare, *frequent)["acquired/v ~ purchased/v"].shared.values()) == [1 / 4, 1]


def test_a_very_frequent_instance_makes_no_candidates():
    assert not candidates_of(*(f"X/ORG verb{n}ed Y/ORG" for n in range(5000)))


def test_a_keyword_is_every_word_in_which_two_phrases_differ():
    offices = ("prime minister", "premier")
    assert list(candidates_of(*(f"P{n}/PERSON , {office} of G{n}/GPE" for n in range(2) for office in offices))) == [
        "premier ~ prime minister"
    ]


def test_a_change_of_tense_is_no_candidate():
    verbs = ("bought:buy", "will acquire", "is purchasing:purchase")
    assert not candidates_of(*(f"A{n}/ORG {verb} B{n}/ORG" for n in range(3) for verb in verbs))


def test_an_uncommon_preposition_is_a_keyword_where_it_stands_alone():
    filler = ["nothing is in it"] * 3000
    sentences = [f"A{n}/GPE {word} B{n}/GPE" for n in range(2) for word in ("beyond", "behind", "in")]
    assert list(candidates_of(*sentences, *filler)) == ["behind ~ beyond"]


def test_usage_measures_follow_their_definitions():
    words = words_of(
        "cats rise fast", "cats climb fast", "cats fall fast", "dogs rise high", "dogs climb high", "they rise or fall"
    )
    first, second = (
        np.array([words.names.index(name) for name in names]) for names in (["rise"] * 2, ["climb", "fall"])
    )
    usage = Usage(words, first, second)
    assert usage.same_places(1)[0] == pytest.approx([1 / 2 + 1, 1 / 2])
    joined, _ = usage.contrast(Space(words, np.array([], int), {}))
    assert joined == pytest.approx([0, 1 / np.sqrt(3 * 2)])
    assert usage.same_stories() == pytest.approx([np.log(2 / 2), np.log(1 / 2)])


def test_a_large_corpus_is_sampled_in_whole_sentences(monkeypatch):
    monkeypatch.setattr(words_module, "SAMPLE_TOKENS", 25_000)
    sample = words_of(*["one two three four"] * 10_000).sample
    assert 22_000 < len(sample.ids) < 28_000
    assert {spelt(sentence) for sentence in sample.sentences()} == {"one two three four"}


def test_no_links_names_the_score_to_lower(cli, tmp_path):
    (tmp_path / "news.txt").write_text("It is known that Zorb attacked Blix. It is said that Zorb praised Blix.")
    settings = ["--set", "miner.ranked.min_score=0.9", "--corpus", tmp_path / "news.txt", "--out", tmp_path / "run"]
    assert "lower `miner.ranked.min_score` from 0.9" in cli("run", "paraphrases", *settings).stdout


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("vydat", "vydávat", True),
        ("rozhodnout", "rozhodovat", True),
        ("snížit", "snižovat", True),
        ("zaslat", "zasílat", True),
        ("dostat", "získat", False),
        ("uvést", "vést", False),
    ],
)
def test_the_aspects_of_a_czech_verb_have_one_root(one, other, is_same):
    assert (CZECH.root(one) == CZECH.root(other)) == is_same
