import bz2
import re
from collections import Counter
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim import SemsimError
from semsim_builtin.readers.wikitext import paragraphs

SITE = """<siteinfo><namespaces><namespace key="0"/><namespace key="1">Diskuse</namespace>
<namespace key="6">Soubor</namespace><namespace key="14">Kategorie</namespace></namespaces></siteinfo>"""


def page(title, *revisions, extra="<ns>0</ns>"):
    texts = "".join(f"<revision><comment>úprava</comment><text>{escape(text)}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title>{extra}{texts}</page>"


def dump(*pages):
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{SITE}{"".join(pages)}</mediawiki>'


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("'''Kůň''' je ''savec'' a '''''kopytník'''''.", "Kůň je savec a kopytník."),
        ("[[Praha|Praze]], [[kurfiřt]]ů, [[Star Trek: Film]]", "Praze, kurfiřtů, Star Trek: Film"),
        ("viz [[:Kategorie:Koně|koně]] a [[wikt:kůň|heslo]]", "viz koně a heslo"),
        ("a[[Soubor:k|náhled|[[kůň]] a [[w:x|y]] [1] [http://x.test z]]]b [[kategorie:Koně| ]][[de:Pferd]]", "ab"),
        ("a [[Obrázek:Kůň.JPG|vlevo]]b [[File:x|y]]", "a b"),
        ("a{{Infobox|x={{b|{c}}}\n|y=[[d]]}}b ({{lang|de|Pferd}})", "ab"),
        ('a<ref name="x"/>b<ref name=y>c {{d}}</ref>e<REF>f</REF>', "abe"),
        ("a<math>\\frac{{x}}{y}}</math>b<!-- {{ c -->d", "abd"),
        ("a\n{| class=x\n| b\n{|\n| c\n|}\nd\n|}\ne", "a\ne"),
        ("{{začátek tabulky}}\n|-\n! a\n| b\n|}\nc", "c"),
        ("== Nadpis ==\n* a\n## b\n----\n__NOTOC__\n* {{c}}.", "a\nb"),
        ("[https://x.test/a?b=c popis] a [http://x.test] http://x.test/y", "popis a"),
        ('a<br/>b <span style="c">d</span> x < y a y > z', "a b d x < y a y > z"),
        ("a&nbsp;b &amp; &#269; <nowiki>[[c]] {{d}}</nowiki>", "a\xa0b & č [[c]] {{d}}"),
        ("a {{ b <ref> c\n\nd", "a  b  c\nd"),
    ],
)
def test_markup_is_removed(markup, text):
    assert "\n".join(paragraphs(markup, {"soubor", "kategorie"})) == text


@pytest.mark.parametrize(
    "opening",
    ["{{", "[[", "[[a|", "[[a:b|[", "[http://a ", "[//a [[b]]", "<ref>", "<ref ", "<nowiki>", "\n{|", "<a b=", "( "],
)
def test_unclosed_markup_by_the_ten_thousand_loses_no_text(opening):
    assert "konec" in paragraphs("začátek " + opening * 50_000 + "\nkonec")[-1]


@given(st.lists(st.sampled_from([*"{}[]<>|:!='\n a", "{{", "}}", "[[", "]]", "<ref>", "</ref>", "{|", "|}"])))
def test_no_markup_takes_away_the_text_around_it(parts):
    found = paragraphs("První.\n" + "".join(parts) + "\nPoslední.")
    assert (found[0], found[-1]) == ("První.", "Poslední.")


@pytest.mark.parametrize("name", ["a.xml", "cswiki-pages-articles1.xml-p1p42.bz2"])
def test_only_the_latest_text_of_articles_is_read(save, prepared, name):
    xml = dump(
        page("Kůň", "Stará verze", "Kůň řehtá.\n\n== Chov ==\nŽere oves.[[Kategorie:Koně]]"),
        page("Koně", "#PŘESMĚRUJ [[Kůň]]", extra='<ns>0</ns><redirect title="Kůň"/>'),
        page("Diskuse:Kůň", "Nesouhlasím", extra="<ns>1</ns>"),
        page("Diskuse:Osel", "Souhlasím", extra=""),
        page("Prázdná", ""),
        page("Osel: zvíře", "Osel hýká.", extra=""),
    )
    path = save(name, bz2.compress(xml.encode()) if name.endswith("bz2") else xml)
    assert prepared(path) == "kůň řehtá .\nžere oves .\n\nosel hýká .\n"


def test_entities_and_cut_dumps_are_refused(save, prepared):
    secret = save("other.txt", "jiný soubor")
    xml = dump(page("Kůň", "TEXT"))
    for declaration in (
        '[<!ENTITY e "ha">]',
        f'[<!ENTITY e SYSTEM "{secret.as_uri()}">]',
        f'SYSTEM "{secret.as_uri()}"',
    ):
        with pytest.raises(SemsimError, match="entities such as 'e' are not allowed"):
            prepared(save("a.xml", f"<!DOCTYPE mediawiki {declaration}>" + xml.replace("TEXT", "&e;")))
    with pytest.raises(SemsimError, match="not well-formed"):
        prepared(save("a.xml", xml[:-20]))


def test_real_articles_agree_with_mwparserfromhell(shared_data):
    parser = pytest.importorskip("mwparserfromhell")
    xml = bz2.decompress((shared_data / "en/annotated/enwiki-pages-articles-shortened.xml.bz2").read_bytes())
    articles = [text.text for text in ElementTree.fromstring(xml).iterfind(".//{*}text") if len(text.text) > 5000]
    ours, theirs = Counter(), Counter()
    for markup in articles[-5:]:
        tree = parser.parse(markup)
        for node in [
            *tree.filter_tags(recursive=False),
            *tree.filter_headings(),
            *tree.filter_wikilinks(recursive=False),
        ]:
            if str(node).startswith(("<ref", "{|", "=", "[[File:", "[[Image:", "[[Category:", "<math", "<gallery")):
                tree.remove(node)
        theirs.update(re.findall(r"\w+", tree.strip_code()))
        ours.update(re.findall(r"\w+", text := "\n".join(paragraphs(markup))))
        assert not re.search(r"\[\[|\]\]|\{\{|\}\}|</|''|http", text)
    common = (ours & theirs).total()
    assert common > 0.999 * ours.total()
    assert common > 0.97 * theirs.total() > 5000  # theirs keeps references and tables inside other markup
