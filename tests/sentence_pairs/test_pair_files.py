import csv
import json

import pytest

from semsim import SemsimError
from semsim.sentence_pairs.files import PairFormat
from semsim.sentence_pairs.pairs import Pair
from semsim.workbooks import write_table

PAIRS = [
    Pair('"We won, at last," he said.', "He said; they had won.", True),
    Pair("Prices rose by 2,5 %.", '"Prices fell, it says.', False),
    Pair("Pršelo celý den.", "Celý den lilo.", True),
]
HEADER = ["sentence1", "sentence2", "label"]
ROWS = [[pair.first, pair.second, int(pair.label)] for pair in PAIRS]


@pytest.fixture
def read(tmp_path):
    def pairs(text, name="pairs.txt", labelled=True, **options):
        (tmp_path / name).write_bytes(text.encode())
        return list(PairFormat(**options).read(tmp_path / name, labelled=labelled))

    return pairs


def tabbed(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def test_msrp_keeps_its_quotes(read):
    header = ["\ufeffQuality", "#1 ID", "#2 ID", "#1 String", "#2 String"]
    assert read(tabbed([header, *([label, 7, 1, first, second] for first, second, label in ROWS)])) == PAIRS


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "above",
    [
        [],
        [HEADER],
        [["My pairs"], [], ["Věta 1", "Věta 2", "Parafráze"]],
        [["a", "b", "same"]],
        [["a", "b", "Duplicate"]],
    ],
)
def test_as_a_spreadsheet_saves_it(tmp_path, separator, above):
    with (path := tmp_path / "pairs.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([*above, *ROWS, ["", "", ""]])
    assert list(PairFormat().read(path, labelled=True)) == PAIRS


def test_workbook(tmp_path):
    write_table(path := tmp_path / "pairs.xlsx", [HEADER, *ROWS])
    assert list(PairFormat().read(path, labelled=True)) == PAIRS


def test_json_lines(read):
    records = [{"label": label, "hypothesis": second, "premise": first} for first, second, label, _ in PAIRS]
    assert read("\n".join(map(json.dumps, records))) == PAIRS


def test_rte(read):
    xml = """<?xml version="1.0"?><!DOCTYPE entailment-corpus SYSTEM "rte.dtd"><entailment-corpus>
    <pair id="8" value="FALSE" task="IR"><t>It
      isn&apos;t.</t><h>It is.</h></pair><pair id="9" entailment="YES"><t>A</t><h>B</h></pair></entailment-corpus>"""
    assert read(xml) == [Pair("It isn't.", "It is.", False, "IR"), Pair("A", "B", True)]
    with pytest.raises(SemsimError, match="pair 9: the second sentence is missing"):
        read(xml.replace("<h>B</h>", ""))


def test_named_and_numbered_columns(read):
    text = tabbed([["note", "b", "a", "ok"], *(["a note", second, first, label] for first, second, label in ROWS)])
    assert read(text, columns=["a", "b", "ok"]) == read(text, columns=[3, 2]) == PAIRS
    with pytest.raises(SemsimError, match=r"found 3.*`columns`"):
        read(text)


def test_an_unknown_header_is_not_taken_for_an_unlabelled_pair(read):
    text = tabbed([["Original", "Rewrite"], *(row[:2] for row in ROWS)])
    with pytest.raises(SemsimError, match=r"line 1: is this a header.*'Original,Rewrite'"):
        read(text, labelled=False)
    assert len(read(text, labelled=False, columns=["Original", "Rewrite"])) == 3
    assert len(read(text, labelled=False, columns=[1, 2])) == 4


def test_a_short_first_pair_is_no_header(read):
    assert [pair.label for pair in read("It rose\tIt grew\tentailment\nIt rose\tIt fell\tneutral")] == [True, False]


def test_unlabelled_pairs_need_no_header(read):
    assert read("Yes sir\tIndeed\n", labelled=False) == [Pair("Yes sir", "Indeed")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (tabbed([HEADER]), "holds no pairs"),
        (tabbed([*ROWS, HEADER, *ROWS]), "line 1: this looks like a pair"),
        (tabbed([["It rose. It fell. 1"], *ROWS]), "line 1: expected two sentences"),
        (tabbed([["It rose a lot", "It fell", "maybe"], *ROWS]), "line 1: 'maybe' is not a label"),
        (tabbed([*ROWS, ["It rose", "It fell"]]), "line 4: the pair has no label"),
        (tabbed([*ROWS, ["It rose", "", 1]]), "line 4: the second sentence is missing"),
        (tabbed([*ROWS, ["word " * 2000, "It fell", 1]]), "line 4: the first sentence has 9,999 characters"),
        ("sentence1,sentence2,label\nWell, it rose,It rose,1\n", "line 2: 4 cells"),
        (tabbed([row[:2] for row in ROWS]), "labels, found 0"),
        ('{"a": "It rose", "b": "It fell"}', "which of a, b"),
        ('{"first": "It rose", "second": "It fell", "same": 0}', "which of first, second, same is the label"),
        ('[{"first": "It rose", "second": "It fell", "label": 0}]', "one JSON list"),
        (tabbed([[*HEADER, "gold_label"], *([*row, 1] for row in ROWS)]), "labels, found 2"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files(read, text, message):
    with pytest.raises(SemsimError, match=message):
        read(text)
