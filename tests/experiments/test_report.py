import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import semsim
from semsim.reporting.geometry import Axis
from semsim.reporting.page import write_report
from semsim.reporting.sections import Bar, BarChart, Group, GroupList, HeatMap, LineChart, Member, ScatterChart, Table
from semsim.reporting.terminal import print_sections

MARKUP = '</script></title></svg><!--<img id="x" src=x>"&amp;{{ 7 }}'


@pytest.fixture
def report(tmp_path):
    groups = [Group(f"skupina {at}", [Member(f"fráze {at}", "2×", [f"Věta číslo {at}."])]) for at in range(120)]
    sections = [
        Table(MARKUP, ["name", MARKUP], [["b", "9.5"], [MARKUP, "1,000.0 ± 2"], ["a", "–"]], MARKUP),
        BarChart(MARKUP, [Bar(MARKUP, -1, MARKUP, (-2, 0)), Bar("zero", 0, "0")]),
        BarChart("empty", []),
        LineChart(MARKUP, MARKUP, MARKUP, {MARKUP: [(1, 0.5), (2, float("nan"))], "empty": []}),
        ScatterChart(MARKUP, MARKUP, MARKUP, {MARKUP: (0, 0)}),
        HeatMap(MARKUP, [MARKUP, "none"], {MARKUP: [0.5, None], "other": [0.25, None]}),
        GroupList(MARKUP, [*groups, Group(MARKUP, [Member(MARKUP, MARKUP, [MARKUP])], MARKUP)]),
    ]
    write_report(tmp_path / "report.html", MARKUP, sections, {"corpus": MARKUP}, {MARKUP: 1, "total": 2})
    return tmp_path / "report.html"


def test_text_stays_text(report):
    assert "<img" not in report.read_text(encoding="utf-8")


def test_a_run_reports_its_scores_curve_recipe_and_stages(quick, tmp_path):
    semsim.run("ngram", out=tmp_path, overrides={**quick, "training.curve_points": 2})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for expected in ("gram-ending", "Learning curve", "curve_points: 2", "<span>train</span>"):
        assert expected in page
    assert not re.search(r"https?:|src=|@import", page)


def test_a_grid_draws_every_chart(quick, tmp_path):
    recipe = {"grid": {"variants": ["word2vec", "ngram"], "repeats": 2}}
    semsim.run(recipe, out=tmp_path, overrides={**quick, "training.curve_points": 2})
    titles = re.findall("<h2>(.*)</h2>", (tmp_path / "report.html").read_text(encoding="utf-8"))
    assert titles[1:5] == [
        "Ranking by analogy",
        "Learning curves",
        "Score against time",
        "Sections of the analogy test",
    ]


def test_a_narrow_terminal_gets_whole_figures(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("COLUMNS", "60")
    figures = [f"0.{at}00 ± 0.010" for at in range(7)]
    print_sections([Table("wide", ["variant", *"abcdefg"], [["wordgramprojected", *figures]])])
    shown = capsys.readouterr().out
    assert all(figure in shown for figure in figures)
    assert shown.count("wordgramprojected") == 4


@given(st.lists(st.floats(-1e12, 1e12), min_size=1))
def test_an_axis_holds_its_values(values):
    axis = Axis.around(values, 0, 100)
    assert 2 <= len(axis.ticks) <= 9
    assert all(0 <= axis.pixel(value) <= 100 for value in values)


def test_in_a_browser(report):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as browser:
        page, problems = browser.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.goto(report.as_uri())

        page.locator("#section-1 th").last.click()
        assert page.locator("#section-1 td.text").all_inner_texts() == [MARKUP, "b", "a"]

        assert page.locator("article").count() == 50
        page.get_by_text("Show more").click()
        assert page.locator("article").count() == 100
        page.fill("[type=search]", "FRAZE 117")
        assert not page.get_by_text("Věta číslo 117.").is_visible()
        page.locator("article summary").click()
        assert page.get_by_text("Věta číslo 117.").is_visible()
        page.fill("[type=search]", "cislo 117")
        assert page.locator("article").count() == 0
        page.check("[type=checkbox]")
        assert page.locator("article").count() == 1

        page.fill("[type=search]", "<img")
        assert page.locator("blockquote").text_content() == MARKUP
        assert page.locator("img").count() == 0
        assert problems == []
