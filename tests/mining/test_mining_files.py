import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import semsim
from semsim import SemsimError
from semsim.mining.couple_files import read_couples, write_couples
from semsim.mining.couples import Mentions, find_couples
from semsim.mining.link_files import read_paraphrases, write_paraphrases
from semsim.mining.links import Area, Cluster, Evidence, Link, Phrase
from semsim.textfiles import TextFile

COUPLES = """<?xml version="1.0" encoding="ISO-8859-2"?>
<couples>
 <couple count="1">
  <left lemma="Děčín_;G" word="Děčín" />
  <context lemma="doma" word="doma" /><context lemma="klopýtnout_:W" word="klopýtl" /><context lemma="s-1" word="s" />
  <right lemma="Ostrava_;G" word="Ostravou" />
 </couple>
 <couple count="3">
  <left lemma="le" word="Le" category="PERSON" /><left lemma="pelt" word="Pelt" category="PERSON" />
  <context lemma="throw" word="throws" /><context lemma="a" word="a" />
  <right lemma="man" word="man" category="PER_DESC" />
 </couple>
 <couple count="2">
  <left lemma="Václav_;Y" word="Václav" /><left lemma="Havel_;S" word="Havel" />
  <context lemma="a-1" word="a" /><right lemma="Havel_;S" word="Havel" />
 </couple>
</couples>"""

PARAPHRASES = """<?xml version="1.0" encoding="ISO-8859-2"?>
<paraphrases><domain id="LOCATION - CARDINAL"><paraphrase>
 <link><cluster id="split" correct="true" /><cluster id="dělit" correct="false" /></link>
 <sublink><instance left="village" right="two" />
  <pattern value="LOCATION is split in CARDINAL" correct="true" /><separator />
  <pattern value="LOCATION se dělí na CARDINAL" /><separator />
 </sublink>
</paraphrase></domain></paraphrases>"""


@pytest.fixture
def xml(tmp_path):
    def write(text, encoding="iso-8859-2"):
        (tmp_path / "file.xml").write_bytes(text.encode(encoding))
        return tmp_path / "file.xml"

    return write


def couples_in(path):
    text = read_couples(TextFile(path))
    return text, find_couples(text, Mentions.of(text, {}), 5, join_adjacent=True)


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-2"])
def test_both_variants_of_couples_round_trip(xml, tmp_path, encoding):
    text, couples = couples_in(xml(COUPLES))
    assert [(couple.phrase(), len(couple.left), couple.count) for couple in couples] == [
        ("LOCATION doma klopýtl s LOCATION", 1, 1),
        ("PERSON throws a PERSON", 2, 3),
        ("PERSON a PERSON", 2, 2),
    ]
    write_couples(tmp_path / "again.xml", couples, text, encoding)
    written = (tmp_path / "again.xml").read_text(encoding)
    assert '<left lemma="Děčín_;G" word="Děčín" />' in written
    assert '<right lemma="man" word="man" category="PER_DESC" />' in written
    again = couples_in(tmp_path / "again.xml")[1]
    assert [(c.left, c.context, c.right, c.count) for c in again] == [
        (c.left, c.context, c.right, c.count) for c in couples
    ]


def test_a_run_s_couples_give_the_same_links_and_sentences_again(tmp_path):
    first = semsim.run("paraphrases-thesis", corpus="demo-news-cs", out=tmp_path / "run")
    assert first.links
    assert semsim.run("paraphrases-thesis", corpus=tmp_path / "run" / "couples.xml").links == first.links


def test_the_thesis_s_paraphrases_file(xml):
    (link,) = read_paraphrases(xml(PARAPHRASES))
    phrases = [[Phrase("LOCATION is split in CARDINAL", [], True)], [Phrase("LOCATION se dělí na CARDINAL")]]
    clusters = [Cluster("split", False, True), Cluster("dělit", False, False)]
    assert link == Link(("LOCATION", "CARDINAL"), clusters, [Area([("village", "two")], phrases)])


texts = st.text("aěř€😀<>&\"' \t\n\r]", max_size=8)
verdicts = st.none() | st.booleans()
phrases = st.builds(
    Phrase, texts.map(str.strip), st.lists(st.builds(Evidence, texts, st.integers(0, 9)), max_size=2), verdicts
)
links = st.builds(
    Link,
    st.sampled_from([("A", "B"), ("WORK-OF-ART", "Č")]),
    st.lists(st.builds(Cluster, texts, st.booleans(), verdicts), min_size=2, max_size=2),
    st.lists(
        st.builds(
            Area,
            st.lists(st.tuples(texts, texts), max_size=2),
            st.lists(st.lists(phrases, max_size=2), min_size=2, max_size=2),
        ),
        max_size=2,
    ),
    st.floats(0, 100),
)


@given(st.lists(links, max_size=4), st.sampled_from(["UTF-8", "ISO-8859-2"]))
def test_paraphrases_round_trip(tmp_path_factory, links, encoding):
    path = tmp_path_factory.getbasetemp() / "round-trip.xml"
    write_paraphrases(path, links, encoding)
    assert read_paraphrases(path) == links


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<ROOT><a></ROOT>", "not well-formed XML: mismatched tag: line 1"),
        ("<ROOT>", "not well-formed"),
        ("", "not well-formed"),
        ('<?xml version="1.0" encoding="nothing"?><ROOT/>', "unknown encoding"),
        ('<!DOCTYPE ROOT [<!ENTITY a "b">]><ROOT>&a;</ROOT>', "entities such as 'a' are not allowed"),
        ('<!DOCTYPE ROOT [<!ENTITY a SYSTEM "other.txt">]><ROOT>&a;</ROOT>', "entities such as 'a'"),
        ("<other/>", "starts with <other>, not <ROOT>"),
        ('<ROOT version="2"/>', "newer semsim"),
    ],
)
@pytest.mark.parametrize(("root", "read"), [("paraphrases", read_paraphrases), ("couples", couples_in)])
def test_bad_xml_is_refused(xml, text, message, root, read):
    with pytest.raises(SemsimError, match=message.replace("ROOT", root)):
        read(xml(text.replace("ROOT", root)))


def test_a_dtd_is_never_read(xml, tmp_path):
    dtd = tmp_path / "defaults.dtd"
    dtd.write_text('<!ATTLIST pattern correct CDATA "true">')
    doctype = f'<!DOCTYPE paraphrases SYSTEM "{dtd.as_uri()}"><paraphrases>'
    (link,) = read_paraphrases(xml(PARAPHRASES.replace("<paraphrases>", doctype)))
    assert link.areas[0].phrases[1].correct is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('count="3"', 'count="-3"', "whole number"),
        ('count="3"', 'count="99999999999"', "more than 250,000,000 tokens"),
        (' category="PER_DESC"', "", "'man' has neither"),
        (' word="doma"', "", "no `word`"),
        ('<context lemma="a-1" word="a" />', "", "no <context>"),
    ],
)
def test_bad_couples_are_refused(xml, old, new, message):
    with pytest.raises(SemsimError, match=message):
        couples_in(xml(COUPLES.replace(old, new)))


def test_json_lines_hold_each_link_best_first(tmp_path):
    links = semsim.run("paraphrases-sekine", out=tmp_path / "run").links
    rows = [json.loads(line) for line in (tmp_path / "run" / "paraphrases.jsonl").read_text("utf-8").splitlines()]
    assert [(row["phrases"], row["score"]) for row in rows] == [(link.phrases, link.score) for link in links]
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    seen = rows[0]["evidence"][0]
    assert seen["phrase"].removeprefix("NAME").removesuffix("NAME") in seen["sentence"]
