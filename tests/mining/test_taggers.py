import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim import SemsimError
from semsim.mining.couples import Mentions
from semsim.mining.protocols import Tagger
from semsim.mining.tagged import spelt
from semsim.recipes.building import build
from semsim.registry import installed


def tagged(text, language, tagger="capitals"):
    tagger = build(Tagger, tagger, installed())
    tagger.check(language)
    return tagger.reconcile(tagger.tag(text, language), language)


def entities(text, part="form"):
    found = Mentions.of(text, {})
    spans = zip(found.starts, found.ends, found.types, strict=True)
    return [f"{' '.join(getattr(t, part) for t in text[start:end])}/{found.names[kind]}" for start, end, kind in spans]


def test_english_names_numbers_and_dates():
    text = tagged(
        "Profits at Bank of America rose 3.5% to $2 billion on March 3, 2016. The bank's U.S. unit didn't.", "en"
    )
    assert entities(text) == [
        "Bank of America/NAME",
        "3.5 %/PERCENT",
        "$ 2 billion/MONEY",
        "March 3 , 2016/DATE",
        "U.S./NAME",
    ]
    assert [token.lemma for token in list(text.sentences())[1]][-4:] == ["unit", "do", "not", "."]


def test_czech_numbers_and_dates():
    text = tagged("Dne 14. června 2019 stál dům 2 500 000 Kč, tedy o 5 procent víc.", "cs")
    assert entities(text) == ["14. června 2019/DATE", "2 500 000 Kč/MONEY", "5 procent/PERCENT"]


def test_a_first_word_is_a_name_only_if_the_corpus_says_so():
    text = tagged("Bush spoke. They saw Bush. Trees grow. Zorbex fell.", "en")
    assert entities(text) == ["Bush/NAME", "Bush/NAME", "Zorbex/NAME"]


def test_abbreviations_end_no_sentence():
    text = tagged("He met Mr. Li and J. Doe. It rained. " + "We saw Sen. Kayser. " * 5, "en")
    assert [spelt(each) for each in text.sentences()][:3] == [
        "He met Mr. Li and J. Doe .",
        "It rained .",
        "We saw Sen. Kayser .",
    ]


@pytest.mark.parametrize(
    "forms",
    [
        "Babiš Babiše Babišovi Babišem",
        "Okamura Okamury Okamurovi Okamuru Okamurou",
        "Schillerová Schillerové Schillerovou",
        "Kalousek Kalouska Kalouskem",
        "Praha Prahy Praze Prahou",
        "Zelenskij",
    ],
)
def test_inflected_czech_names_get_one_lemma(forms):
    text = tagged(" ".join(f"Bylo to tak, že {form} zůstal." for form in forms.split()), "cs")
    assert set(entities(text, "lemma")) == {f"{forms.split()[0]}/NAME"}


def test_a_czech_name_is_not_cut_after_its_adjective():
    text = tagged("Tiskový mluvčí České pošty Petr Kysela včera oznámil změnu.", "cs")
    assert entities(text) == ["České pošty/NAME", "Petr Kysela/NAME", "včera/DATE"]


def test_a_negated_czech_verb_keeps_its_negation():
    assert [token.lemma for token in tagged("souhlasí nesouhlasí", "cs")[1:3]] == ["souhlasit", "nesouhlasit"]


def test_titles_are_learnt_and_left_out_of_names():
    people = ["Ann Lee", "Bob Ray", "Cy Young"]
    text = tagged("".join(f"we met the senator , Senator {name} , and {name} too\n" for name in people), "en")
    assert set(entities(text)) == {f"{name}/NAME" for name in people}


def test_gazetteers_match_inflected_names(tmp_path):
    (tmp_path / "people.txt").write_text("\ufeffBabiš\r\n\r\n", encoding="utf-8")
    (tmp_path / "bodies.txt").write_text("Ministerstvo financí\n", encoding="utf-8")
    lists = {"PERSON": str(tmp_path / "people.txt"), "ORG": str(tmp_path / "bodies.txt")}
    text = tagged(
        "Jednal s Andrejem Babišem na Ministerstvu financí v Brně.", "cs", {"capitals": {"gazetteers": lists}}
    )
    assert entities(text) == ["Andrejem Babišem/PERSON", "Ministerstvu financí/ORG", "Brně/NAME"]


@given(st.text("aAČ1.,'’ \n\t-$(“n t?", max_size=40), st.sampled_from(["cs", "en"]))
def test_no_character_is_lost(text, language):
    assert "".join(token.form for token in tagged(text, language)[:]) == "".join(text.split())


def test_spacy():
    pytest.importorskip("en_core_web_sm")
    text = tagged("Microsoft bought  LinkedIn in 2016. It paid well.\n\nThey left.\n", "en", "spacy")
    assert entities(text)[0] == "Microsoft/ORG"
    assert len(list(text.sentences())) == 3
    assert text[2:3][0][:3] == ("bought", "buy", "VBD")
    with pytest.raises(SemsimError, match="is for en, but the text is in cs"):
        tagged("Ahoj.", "cs", "spacy")


def test_a_spacy_pipeline_by_path(tmp_path):
    pipeline = pytest.importorskip("spacy").blank("cs")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "TOWN", "pattern": "Brně"}])
    pipeline.to_disk(tmp_path)
    assert entities(tagged("Bydlí v Brně.", "cs", {"spacy": str(tmp_path)}), "lemma") == ["Brno/TOWN"]


def test_a_missing_pipeline_or_extra_says_what_to_install():
    with pytest.raises(SemsimError, match=r"spacy download no_such_pipeline|semsim-nlp\[spacy\]"):
        tagged("", "en", {"spacy": "no_such_pipeline"})
