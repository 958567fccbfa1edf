import csv
import io
import itertools

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semsim import SemsimError
from semsim.sheets import Sheet, parse_number
from semsim.textfiles import TextFile

cells = st.text('ař ,;\t"\n1', min_size=1, max_size=8).map(str.strip).filter(bool)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(cells, min_size=2, max_size=2), max_size=6),
    st.sampled_from("\t;,"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["", 'My "texts, 2024\r\n\r\n', '"Best" texts\r\n', "Text\r\n", "sep=;\r\n"]),
)
def test_reads_what_the_csv_module_writes(write, rows, separator, quoting, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([["id", "Text"], *rows])
    sheet = Sheet.with_header(TextFile(write(title + text.getvalue())), ["text"])
    assert (sheet.separator, sheet.column("TEXT")) == (separator, 1)
    assert [row.cells for row in sheet.rows] == rows


def test_rows_know_their_lines(write):
    sheet = Sheet.with_header(TextFile(write('Title\n\nid;text\n1;"a\nb"\n;\n\n2;c;;\n')), ["text"])
    assert [row.line for row in sheet.above] == [1, 3]
    assert [(row.line, row.cells) for row in sheet.rows] == [(4, ["1", "a\nb"]), (8, ["2", "c"])]


def test_rows_are_streamed():
    class Endless:
        def lines(self):
            return itertools.chain(["id,text"], (f"{at},word" for at in itertools.count()))

    assert next(itertools.islice(Sheet.with_header(Endless(), ["text"]).rows, 1000, None)).cells == ["1000", "word"]


def test_a_cell_may_be_longer_than_the_csv_module_allows(write):
    (row,) = Sheet.with_header(TextFile(write(f'id,text\n1,"{"a" * 200_000}"\n')), ["text"]).rows
    assert len(row[1]) == 200_000


def test_quotes_can_be_plain_text(write):
    (row,) = Sheet.with_header(TextFile(write('id\ttext\n1\t"Ano," řekl\n')), ["text"], quoted=False).rows
    assert row[1] == '"Ano," řekl'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n \n", "is empty"),
        ("id,body\n1,some text here\n2,b\n", "no header names 'text'"),
        ("id,text\n1,a\n2,b,c\n", "line 3: 3 cells under a header of 2"),
        ('id,text\n1,a\n2,"b\n3,c\n', "line 3: broken quotes"),
        ("text,Text\na,b\n", "columns 1 and 2 are both named"),
    ],
)
def test_mistakes_are_named(write, text, message):
    with pytest.raises(SemsimError, match=message):
        sheet = Sheet.with_header(TextFile(write(text)), ["text"])
        sheet.column("text")
        list(sheet.rows)


def test_numbers():
    assert list(map(parse_number, ["3,5", "3.5", "−2", ",5", "1E-2", "+7."])) == [3.5, 3.5, -2, 0.5, 0.01, 7]
    assert set(map(parse_number, ["", "nan", "inf", "1e999", "1_0", "1,2,3", "1.234,5", "3.5."])) == {None}
