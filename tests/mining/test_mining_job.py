import json
import os
import unicodedata

import pytest

import semsim
from semsim import SemsimError
from semsim.mining import tagging
from semsim.mining.result import Paraphrases
from semsim.mining.tagging import _shards
from semsim_builtin.miners.demo import DemoNews
from semsim_builtin.taggers.capitals.tagger import Capitals

PLUGIN = """
import os, attrs, semsim
from semsim_builtin.taggers.capitals.tagger import Capitals

@attrs.frozen
class Noting(Capitals):
    shard_characters = 100_000

    def tag(self, text, language):
        with open(NOTES, "a") as notes:
            print(os.getpid(), file=notes)
        return super().tag(text, language)

@semsim.hookimpl
def semsim_taggers():
    return [semsim.Component("noting", Noting)]
"""


@pytest.fixture(scope="module")
def news():
    return {language: DemoNews().fetch(f"demo-news-{language}").read_text("utf-8") for language in ("cs", "en")}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mined") / "run"
    semsim.run("paraphrases-thesis", out=folder)
    return folder


def test_a_run_folder(run):
    names = {"couples.xml", "paraphrases.xml", "paraphrases.jsonl", "recipe.yaml", "report.html", "results.json"}
    assert {path.name for path in run.iterdir()} == names
    assert json.loads((run / "results.json").read_text("utf-8"))["headline"]["links"] == len(Paraphrases.open(run)) > 0
    assert "NAME quit NAME" in (run / "report.html").read_text("utf-8")


def test_evidence_marks_its_couple(run):
    for link in Paraphrases.open(run):
        for phrase in link.areas[0].phrases:
            seen = phrase.evidence[0]
            first, *words, last = seen.sentence[seen.start : seen.end].replace(",", " ,").split()
            assert (words, first.istitle(), last.istitle()) == (phrase.text.split()[1:-1], True, True)


@pytest.mark.parametrize("query", ["NAME quit NAME", "name  QUIT name", "quit"])
def test_look_up(run, query):
    assert {each.phrase for each in Paraphrases.open(run).paraphrases(query)} >= {"NAME left NAME"}


def test_look_up_says_which_way_round_the_entities_are(run):
    found = {each.phrase for each in Paraphrases.open(run).paraphrases("was sold to")}
    assert "*NAME bought NAME" in found
    assert all(phrase.startswith("*") for phrase in found if "sold" not in phrase)


def test_the_command(run, cli, tmp_path):
    assert "NAME left NAME" in cli("paraphrases", run, "NAME", "quit", "NAME", "--evidence").stdout
    assert json.loads(cli("paraphrases", run / "paraphrases.xml", "quit", "--json").stdout)[0]["of"] == "NAME quit NAME"
    assert "Keywords like it: quit" in cli("paraphrases", run, "quiet").stderr
    assert "holds no finished mining run" in cli("paraphrases", tmp_path, "quit", status=2).stderr


def test_a_file_as_people_save_it_gives_the_same_links(news, tmp_path):
    text = news["cs"][:150_000]
    odd = "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n\r\n").replace(" z ", " z\xa0")
    (tmp_path / "odd.txt").write_bytes(odd.encode())
    links = semsim.run("paraphrases-thesis", corpus=iter([text])).links
    assert links
    assert semsim.run("paraphrases-thesis", corpus=tmp_path / "odd.txt").links == links


def test_the_language_is_found_or_checked(news, monkeypatch):
    monkeypatch.setattr(Capitals, "shard_characters", 5000)
    english, czech = news["en"][:10_000], news["cs"][:10_000]
    with pytest.raises(SemsimError, match="`language` is cs, but the corpus is in en"):
        semsim.run("paraphrases-thesis", corpus=iter([english]), overrides={"language": "cs", "threads": 1})
    with pytest.raises(SemsimError, match="mixes en and cs"):
        semsim.run("paraphrases-thesis", corpus=iter([english, czech]), overrides={"threads": 1})
    with pytest.raises(SemsimError, match="cannot tell the corpus's language"):
        semsim.run("paraphrases-thesis", corpus=iter(["Der Hund von Anna mag Otto nicht."]))


def test_tagging_is_parallel_and_cached_even_for_a_plugin_file(run, tmp_path):
    notes, plugin = tmp_path / "notes", tmp_path / "noting.py"
    plugin.write_text(f"NOTES = {str(notes)!r}\n{PLUGIN}")
    for _ in range(2):
        found = semsim.run("paraphrases-thesis", overrides={"tagger": "noting", "threads": 2}, plugins=[plugin])
        assert found.links == Paraphrases.open(run).links
    processes = notes.read_text().split()
    assert len(processes) == len(list(_shards([DemoNews().fetch("demo-news-en").read_text()], 100_000)))
    assert str(os.getpid()) not in processes


@pytest.mark.parametrize("text", ["ab cd\nef\n" * 50, "word " * 100, "x" * 300])
def test_shards_do_not_depend_on_how_the_text_arrives(text):
    shards = list(_shards([text], 40))
    assert shards == list(_shards(text, 40))
    assert "".join(shards) == text
    assert max(map(len, shards)) <= 40


@pytest.mark.parametrize(
    ("miner", "changes", "expected"),
    [
        (
            "thesis",
            {"min_count": 99},
            "no couples seen often enough, from 3,629 couples. Lower `miner.thesis.min_count`",
        ),
        ("thesis", {"min_domain": 9999}, "Lower `miner.thesis.min_domain` from 9999"),
        ("thesis", {"min_cluster": 9999}, "Lower `miner.thesis.min_cluster` from 9999"),
        ("sekine", {"min_score": 9}, "no keywords, from 1 domains large enough. Lower `miner.sekine.min_score`"),
        ("sekine", {"min_links": 100}, "Lower `miner.sekine.min_links` from 100"),
    ],
)
def test_no_links_names_the_step_and_the_setting(cli, tmp_path, miner, changes, expected):
    settings = [part for key, value in changes.items() for part in ("--set", f"miner.{miner}.{key}={value}")]
    assert expected in " ".join(cli("run", f"paraphrases-{miner}", "--out", tmp_path / "run", *settings).stdout.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the text is all in small letters and that is that", "no entities, from 11 tokens"),
        ("It is Zorb that the people of the town like.", "no couples, from 1 entities. Raise `max_context`"),
        ("It is Zorb and Blix that the people like.", "no phrases that are whole relations"),
        ("It is known that Zorb bought Blix, and the deal stands.", "no pairs of phrases"),
    ],
)
def test_a_tiny_corpus_says_where_the_candidates_ran_out(cli, tmp_path, text, expected):
    (tmp_path / "tiny.txt").write_text(text)
    assert expected in cli("run", "paraphrases", "--corpus", tmp_path / "tiny.txt", "--out", tmp_path / "run").stdout


def test_an_empty_corpus(tmp_path):
    (tmp_path / "empty.txt").write_text("\n")
    with pytest.raises(SemsimError, match="is empty"):
        semsim.run("paraphrases", corpus=tmp_path / "empty.txt")


def test_the_sensitivity_grid(cli, tmp_path):
    cli("run", "paraphrases-sensitivity", "--out", tmp_path / "grid")
    header, *rows = (tmp_path / "grid" / "comparison.csv").read_text("utf-8-sig").splitlines()
    assert "links" in header
    assert len(rows) == 5 + 5 + 4 + 2


def test_workers_read_tagged_files_to_the_same_result(columns_file, monkeypatch, tmp_path):
    monkeypatch.setattr(tagging, "WORTH_A_PROCESS_BYTES", 0)
    for verb in ("bought", "acquired", "purchased"):
        columns_file([f"A{n}/ORG {verb} B{n}/ORG" for n in range(10)] * 2, f"{verb}.conll")
    one, two = (semsim.run("paraphrases-thesis", tmp_path, overrides={"language": "en", "threads": n}) for n in (1, 2))
    assert one.links == two.links
    assert len(one[0].clusters) == 3


def test_a_look_up_leaves_out_what_was_judged_wrong(run):
    mined = Paraphrases.open(run / "paraphrases.jsonl")
    for cluster in (cluster for link in mined for cluster in link.clusters if cluster.keyword == "quit"):
        cluster.correct = False
    assert not mined.paraphrases("quit")
    assert "NAME quit NAME" not in {each.phrase for each in mined.paraphrases("NAME left NAME")}


def test_a_type_that_the_corpus_lacks_is_reported(cli, tmp_path):
    settings = ["--set", "types={name: null}", "--set", "language=EN", "--out", tmp_path / "run"]
    assert "`types` names name, but the corpus has only NAME" in cli("run", "paraphrases-thesis", *settings).stderr
