import csv
import gzip
import io
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim import SemsimError
from semsim.textfiles import TextFile
from semsim_builtin.readers.records import JsonLines, Table

TOKENS = 'ano , řekl " kůň "\ndruhý řádek\n\nkonec ; tečka\n'
JSONL = '{"id": 1, "text": "Ano, řekl \\"kůň\\"\\r\\n\\r\\ndruhý řádek"}\n{"text": null}\n{"text": "Konec; tečka"}\n'
CSV = 'id,text,rok\n1,"Ano, řekl ""kůň""\n\ndruhý řádek",2020\n2,,2020\n3,Konec; tečka,2021\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSONL),
        ("a.JSON", JSONL),
        ("wiki_00", JSONL),
        ("a.ndjson.gz", gzip.compress(JSONL.encode(), mtime=0)),  # a time would change the test's name
        ("a.jsonl", "\ufeff" + JSONL.replace("}\n", "}\r\n\r\n\ufeff")),
        ("a.jsonl", unicodedata.normalize("NFD", JSONL).replace('"text"', '"Text"')),
        ("a.csv", CSV),
        ("a.csv", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("a.csv", "Zprávy z roku 2020\n,,\n" + CSV.replace("text", " TEXT ") + ",,\n\n"),
        ("a.csv", 'id;text\n1;"Ano, řekl ""kůň""\ndruhý řádek"\n2;"Konec; tečka"\n'),
        ("a.tsv", 'text\tid\n"Ano, řekl ""kůň""\ndruhý\xa0řádek"\t1\nKonec; tečka\t2\n'),
        ("a.csv", 'text\n"Ano, řekl ""kůň""\ndruhý řádek"\nKonec; tečka\n'),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_each_record_is_a_document(save, prepared, name, content):
    assert prepared(save(name, content)) == TOKENS


def test_named_fields(save, prepared):
    table = save("a.csv", "Název;id;Tělo\nKůň;1;Řehtá\n")
    lines = save("a.jsonl", '{"název": "Kůň", "tělo": "Řehtá", "meta": {"tags": ["a", "b"], "body": ["c d", "e"]}}')
    assert prepared([table, lines], text_field=["název", "tělo"]) == "kůň\nřehtá\n\nkůň\nřehtá\n"
    assert prepared(lines, reader={"jsonl": "meta.tags"}) == "a b\n"
    assert prepared(lines, reader="jsonl", text_field="meta.body") == "c d\ne\n"


def test_numbered_columns_need_no_header(save, prepared):
    assert prepared(save("a.tsv", "1\tJedna, dvě\n2\tTři\n"), text_field=2) == "jedna , dvě\n\ntři\n"
    assert prepared(save("a.csv", '"Jedna, dvě",1\nTři,2\n'), text_field=1) == "jedna , dvě\n\ntři\n"


@pytest.mark.parametrize("content", ['"a\nb, c",1\nd,2\ne,3\n', "a b, c\t\nd\tx\ne\ty\n", '"a b, c"\nd\ne\n'])
def test_a_table_without_a_header_loses_no_first_row(save, prepared, content):
    assert prepared(save("a.csv", content), text_field=1).split() == list("ab,cde")


def test_unquoted_texts_are_not_cut_at_their_commas(save, prepared):
    with pytest.raises(SemsimError, match="line 2: 2 cells, but the first row has 1"):
        prepared(save("a.csv", "a b\nc, d\ne\n"), text_field=1)


def test_bare_quotes_in_a_tsv_need_the_option(save, prepared):
    path = save("a.tsv", 'id\ttext\n1\t"Ano" řekl\n')
    with pytest.raises(SemsimError, match=r"line 2: broken quotes.*quoted: false"):
        prepared(path)
    assert prepared(path, reader={"csv": {"quoted": False}}) == '" ano " řekl\n'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"id": 1, "body": "a"}', "line 1: no field 'text'. The fields are: id, body.*`text_field`"),
        ("a.jsonl", '{"text": "a"}\n\n{"txet": "b"}', "line 3: no field 'text'"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "line 2: expected one JSON object a line"),
        ("a.jsonl", '{"text": 7}', "must hold a text"),
        ("a.jsonl", '{"text":' + "[" * 100_000, "line 1: expected one JSON object"),
        ("a.json", '[{"text": "a"}]', "JSON array can be converted"),
        ("a.json", '{\n "text": "a"\n}', "line 1: expected one JSON object a line"),
        ("a.csv", "id,body\n1,a\n", "id.*body.*`text_field`"),
        ("a.csv", "id,type,body\n1,text,Ahoj\n2,text,Nazdar\n", "line 1: no field 'text'. The fields are: id, type"),
        ("a.csv", "id,text\n1,a\n2,b, c\n", "line 3: 3 cells"),
        ("a.csv", "id,text\n1,a text that\nruns on\n", "line 3: the row ends before text"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: broken quotes"),
        ("a.csv", "text,text\na,b\n", "both named"),
        ("a.csv", "id,text\n", "is empty"),
    ],
    ids=lambda value: value[:25],
)
def test_bad_records_name_their_cause(save, prepared, name, content, message):
    with pytest.raises(SemsimError, match=message):
        prepared(save(name, content))


def test_a_field_that_no_reader_would_use_is_refused(save, prepared):
    with pytest.raises(SemsimError, match="set `reader` too"):
        prepared(save("a.txt", CSV), text_field="text")


def test_a_long_cell(save, prepared):
    assert prepared(save("a.csv", "id,text\n1," + "slovo " * 50_000)).count("slovo") == 50_000


@given(st.lists(st.text('ař ,;"\t\n\\'), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_the_standard_writers_wrote_is_read_back(tmp_path_factory, texts, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    path = tmp_path_factory.mktemp("records") / "records"
    for reader, content in [
        (Table(text_field=[]), table.getvalue()),
        (JsonLines(text_field=[]), "\n".join(json.dumps({"text": text}) for text in texts)),
    ]:
        path.write_bytes(content.encode())
        assert [document.split() for document in reader.read(TextFile(path))] == [text.split() for text in texts]
