import csv
import datetime
import json
import unicodedata

import openpyxl
import pytest

from semsim.judging.gathering import gather

ROWS = [
    ["kočka", "tygr", 3, 4, 2.5],
    ["auto", "vůz", 5, 5, 4],
    ["král", "zelí", 0, 1, 0],
    ["káva", "čaj", 2, 3, 3],
    ["hrad", "zámek", 4, 3, 4],
]
HEADER = ["word1", "word2", "Anna", "Petr", "Žofie"]
EXPECTED = {judge: {f"{row[0]}\t{row[1]}": row[at] for row in ROWS} for at, judge in enumerate(HEADER) if at > 1}


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def scores(*paths, **options):
    (scale,) = gather(paths, **options).scales.values()
    return scale.first


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


SAVED = {
    "plain": text([HEADER, *ROWS]),
    "czech excel": "\ufeff" + text([HEADER, *ROWS], ";").replace(".", ",").replace("\n", "\r\n"),
    "tabs under a title": "Ratings from 3 judges in 2024\n\n" + text([HEADER, *ROWS], "\t"),
    "title with numbers": "Round,1,of,2\n" + text([HEADER, *ROWS]),
    "spaces": text([HEADER, *ROWS], " "),
    "decomposed": unicodedata.normalize("NFD", text([HEADER, *ROWS])),
    "empty rows": text([HEADER, [""] * 5, *ROWS, [], [""] * 5]),
    "other word headings": text([["první", "druhé", *HEADER[2:]], *ROWS]),
    "row numbers": text([["", *HEADER], *([at, *row] for at, row in enumerate(ROWS))]),
    "ids": text([["ID", *HEADER], *([at, *row] for at, row in enumerate(ROWS))]),
    "named mean": text([[*HEADER, "Průměr"], *([*row, 1] for row in ROWS)]),
    "unnamed mean": text([[*HEADER, "gold"], *([*row, round(sum(row[2:]) / 3, 2)] for row in ROWS)]),
    "comments": text([[*HEADER, "note"], [*ROWS[0], "hard"], *ROWS[1:]]),
    "footer": text([HEADER, *ROWS, ["mean", "", 2.8, 3.2, 2.7]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_sheet_as_people_save_it(write, name):
    assert scores(write("scores.csv", SAVED[name])) == EXPECTED


def test_a_workbook(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Notes=[["Rate from 0 to 5"]], Scores=[["Round 1"], [], HEADER, *ROWS])
    assert scores(path) == EXPECTED


def test_one_of_several_worksheets_must_be_named(cli, tmp_path):
    path = workbook(tmp_path / "a.xlsx", One=[HEADER, *ROWS[:3]], Two=[HEADER, *ROWS])
    assert "One, Two" in cli("agreement", path, status=2).stderr
    assert scores(path.with_name("a.xlsx#Two")) == EXPECTED


def test_a_score_that_excel_made_a_date_is_refused(cli, tmp_path):
    path = workbook(tmp_path / "a.xlsx", Scores=[HEADER, *ROWS, ["a", "b", 1, datetime.date(2024, 5, 2), 2]])
    assert "line 7: Petr must be a number" in cli("agreement", path, status=2).stderr


def test_a_file_that_is_no_workbook(cli, write):
    assert "cannot read" in cli("agreement", write("a.xlsx", "a,b\n"), status=2).stderr


@pytest.mark.parametrize("start", [["word1", "word2"], ["item", ""]])
def test_judges_who_have_only_numbers(write, start):
    found = scores(write("a.csv", text([[*start, 1, 2, 3], *ROWS])))
    assert found == dict(zip("123", EXPECTED.values(), strict=True))


def test_a_sheet_without_a_header(write):
    assert list(scores(write("a.tsv", text(ROWS, "\t"))).values()) == list(EXPECTED.values())


def test_gaps_even_in_the_first_rows(write):
    found = scores(write("a.csv", "item,a,b\nv,,\nw,NA,1\nx,1,\ny,2,3\nz,-,4\n"))
    assert found == {"a": {"x": 1, "y": 2}, "b": {"w": 1, "y": 3, "z": 4}}


def test_decimal_commas_do_not_pass_for_separators_among_gaps(write):
    found = scores(write("a.csv", "item;a;b;c\nw;1,5;2,5\nx;1,5;;2,5\ny;;1,5;0,5\nz;3,5;4,5\n"))
    assert found["c"] == {"x": 2.5, "y": 0.5}


def test_yes_and_no(write):
    found = scores(write("a.csv", "phrase,a,b\nx,yes,ANO\ny,no,TRUE\nz,wrong,ne\n"))
    assert found == {"a": {"x": 1, "y": 0, "z": 0}, "b": {"x": 1, "y": 1, "z": 0}}


def test_a_file_for_each_judge_meets_by_words_not_by_order(write):
    paths = [
        write(f"{judge}.csv", text([["word1", "word2", "score"], *([*row[:2], row[at]] for row in ROWS[::step])]))
        for judge, at, step in [("Anna", 2, 1), ("Petr", 3, -1), ("Žofie", 4, 1)]
    ]
    assert scores(*paths) == EXPECTED


def test_a_repeated_row_is_an_item_of_its_own(write):
    assert len(scores(write("a.csv", text([HEADER, *ROWS, ROWS[0]])))["Anna"]) == 6


@pytest.mark.parametrize("names", [["anna", "PETR"], ["3-4"], ["3", "4"], ["a*", "p*"]])
def test_judges_can_be_named(write, names):
    assert list(scores(write("a.csv", SAVED["plain"]), judges=names)) == ["Anna", "Petr"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text([[*HEADER, "frequency"], *([*row, 900 - at] for at, row in enumerate(ROWS))]), "frequency are unlike"),
        (text([[*HEADER, "cosine"], *([*row, 0.37 / at] for at, row in enumerate(ROWS, 1))]), "cosine are unlike"),
        (text([["word1", "word2", "j1", "j2", "length"], *ROWS]), "named alike"),
        (text([HEADER, *ROWS, ["a", "b", 1, "four", 2]]), "line 7: Petr must be a number, yes, no or empty"),
        (text([["a", "b", 3, "o", 2], *ROWS]), "whether 'a b 3 o 2' is the header"),
        (text([["word1", "word2", "Anna", "anna", "Eva"], *ROWS]), "a second time"),
        (text([HEADER[:3], *(row[:3] for row in ROWS)]), "needs two judges"),
        (text([HEADER]), "no column of scores"),
        ("", "is empty"),
    ],
)
def test_what_is_unclear_is_refused(cli, write, content, message):
    assert message in cli("agreement", write("a.csv", content), status=2).stderr


def test_what_is_left_out_is_named(cli, write):
    assert "not taken for judges: gold" in cli("agreement", write("a.csv", SAVED["unnamed mean"])).stderr
    assert "left out the row 'mean'" in cli("agreement", write("a.csv", SAVED["footer"])).stderr


def test_scales_and_repeats_in_headings(cli, write):
    header = "word1,word2,Anna similarity,Petr similarity,Anna similarity repeat,souvislost_anna,souvislost_petr\n"
    path = write("a.csv", header + "a,b,0,5,0,1,1\nc,d,1,4,1,2,2\ne,f,5,0,5,4,4\n")
    result = json.loads(cli("agreement", path, "--json").stdout)
    assert result["pearson"] == pytest.approx(-1)
    assert result["scales"]["relatedness"]["pearson"] == pytest.approx(1)
    assert [(row["judge"], row["cohen"]) for row in result["scales"]["similarity"]["self"]] == [("Anna", 1)]
    assert "1   Anna     1.00   -1.00" in cli("agreement", path).stdout


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_formulas_stay_text_in_an_exported_sheet(cli, write, tmp_path, suffix):
    formulas = ["=1+1", "+A1", "-A1", "@SUM(A1)", "x;=1"]
    path = write(
        "a.tsv", text([[*HEADER[:4], "=B2"], *([f, *row[1:]] for f, row in zip(formulas, ROWS, strict=True))], "\t")
    )
    cli("agreement", path, "--sheet", out := tmp_path / f"out{suffix}")
    if suffix == ".xlsx":
        cells = [cell for row in openpyxl.load_workbook(out).active for cell in row]
        assert {cell.data_type for cell in cells} == {"s", "n"}
        assert set(formulas) < {cell.value for cell in cells}
    else:
        rows = csv.reader(out.read_text("utf-8-sig").splitlines(), delimiter="," if suffix == ".csv" else "\t")
        assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)
    assert scores(out) == scores(path)


def test_a_sheet_is_not_overwritten_unasked(cli, write):
    path, other = write("a.csv", SAVED["plain"]), write("b.csv", "mine")
    cli("agreement", path, "--sheet", other, status=2)
    cli("agreement", path, "--sheet", path, "--overwrite", status=2)
    assert (path.read_text("utf-8"), other.read_text()) == (SAVED["plain"], "mine")


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("id,score", ["1,1", "2,2", "3,5", "4,1"]),
        ("score,id", ["1,1", "2,2", "5,3", "1,4"]),
        ("item,score", ["a,1", "b,2", "c,5", "d,1"]),
        ("first,second,paraphrase", ["a,b,yes", "a,c,no", "d,e,yes", "d,f,no"]),
        ("domain,first,second,score", ["x,a,b,1", "x,a,c,2", "x,d,b,5", "y,a,b,1"]),
        ("item,ok,remark", ["a,yes,sure", "b,no,", "c,yes,", "d,no,odd"]),
    ],
)
def test_files_of_one_judge_each_meet_by_item_in_any_order(cli, write, header, rows):
    anna, petr = write("anna.csv", "\n".join([header, *rows])), write("petr.csv", "\n".join([header, *rows[:0:-1]]))
    result = json.loads(cli("agreement", anna, petr, "--json").stdout)
    assert (result["pearson"], result["cohen"], result["scales"]["scores"]["items"]) == (pytest.approx(1), 1, 3)
    assert "only one judge's score: 1." in " ".join(cli("agreement", anna, petr).stdout.split())


def test_a_slip_in_the_first_row_is_not_taken_for_the_header(cli, write):
    sheet = write("a.csv", "id,score\n1,about 2\n2,2\n3,5\n4,1\n")
    assert "line 2: score must be a number" in cli("agreement", sheet, status=2).stderr
