import json
import os

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim.errors import SemsimError
from semsim.judging.journal import Journal, changed
from semsim.judging.pair_lists import read_pair_list
from semsim.mining.link_files import read_paraphrases, write_paraphrases
from semsim.textfiles import TextFile

HEN, CAR, SUM, CASTLE = "slepice\tkohout", "auto\tautomobil", "=1+1\t<b>dvě</b>", "hrad\tzámek"


def rate(sitting, **scores):
    for key, similarity in zip(sitting.keys, scores["similarity"], strict=False):
        sitting.answer(key, {"similarity": similarity, "relatedness": 5})


def judge_link(sitting, position, verdicts):
    """`verdicts` has a y or n for each row of the page, or for the first few."""
    screen = sitting.screen(position)
    rows = screen["item"]["clusters"] + [phrase for area in screen["item"]["areas"] for phrase in area["phrases"]]
    answers = {row["question"]: verdict == "y" for row, verdict in zip(rows, verdicts, strict=False)}
    return sitting.answer(screen["key"], answers)


@given(st.lists(st.none() | st.tuples(st.sampled_from("ab"), st.sampled_from("xy"), st.none() | st.integers(0, 5))))
def test_a_journal_replays_answers_and_undo(tmp_path_factory, steps):
    journal = Journal(tmp_path_factory.mktemp("journal") / "a.jsonl", "A", "pairs")
    journal.extend_sample(["b"])
    states = [{"a": {}, "b": {}}]
    for step in steps:
        if step:
            item, question, answer = step
            journal.record(False, item, {question: answer})
            states.append(states[-1] | {item: changed(states[-1][item], {question: answer})})
        elif len(states) > 1:
            journal.undo(False)
            states.pop()
    assert Journal.read(journal.path) == journal
    assert states[0] | journal.first.answers == states[-1]


def test_a_torn_last_line_costs_no_confirmed_verdict(open_panel, pair_list):
    sitting = open_panel(pair_list).sitting("Anna", False)
    rate(sitting, similarity=[3])
    with sitting.journal.path.open("ab") as file:
        file.write('{"repeat": false, "item": "hrad\\tzá'.encode()[:-1])
    open_panel(pair_list).sitting("Anna", False).answer(CAR, {"similarity": 5})
    answers = Journal.read(sitting.journal.path).first.answers
    assert answers == {HEN: {"similarity": 3, "relatedness": 5}, CAR: {"similarity": 5}}


def test_a_journal_that_lost_its_last_line_end_keeps_every_verdict(open_panel, pair_list):
    sitting = open_panel(pair_list).sitting("Anna", False)
    rate(sitting, similarity=[3])
    sitting.journal.path.write_bytes(sitting.journal.path.read_bytes().rstrip())
    open_panel(pair_list).sitting("Anna", False).answer(CAR, {"similarity": 5})
    answers = Journal.read(sitting.journal.path).first.answers
    assert answers == {HEN: {"similarity": 3, "relatedness": 5}, CAR: {"similarity": 5}}


def test_a_journal_that_is_replaced_while_the_server_runs_is_not_cut(open_panel, pair_list):
    here = open_panel(pair_list).sitting("Anna", False)
    rate(here, similarity=[3])
    open_panel(pair_list).sitting("Anna", False).answer(CAR, {"similarity": 5})
    with pytest.raises(SemsimError, match="another program has changed"):
        here.answer(CASTLE, {"similarity": 4})
    assert list(Journal.read(here.journal.path).first.answers) == [HEN, CAR]


def test_a_failed_write_is_not_counted(open_panel, pair_list, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    sitting = open_panel(pair_list).sitting("Anna", False)
    rate(sitting, similarity=[3])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(SemsimError, match="No space"):
            sitting.answer(CAR, {"similarity": 1})
    assert sitting.screen(1)["answers"] == {}
    sitting.answer(CASTLE, {"similarity": 4})
    assert list(Journal.read(sitting.journal.path).first.answers) == [HEN, CASTLE]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"item"', '"it', "line 2: this is damaged"),
        ('"version": 1', '"version": 2', "newer"),
        (": 3", ': "x"', "damaged"),
    ],
)
def test_a_damaged_journal_is_refused(cli, open_panel, pair_list, old, new, message):
    sitting = open_panel(pair_list).sitting("Anna", False)
    rate(sitting, similarity=[3])
    path = sitting.journal.path
    path.write_text(path.read_text().replace(old, new))
    assert message in cli("agreement", pair_list, status=2).stderr


def test_judges_see_only_their_own_answers(open_panel, pair_list):
    panel = open_panel(pair_list)
    rate(panel.sitting("Žofie", False), similarity=[3, 5])
    assert panel.sitting("Petr", False).resume() == open_panel(pair_list).sitting("Petr", False).screen(0)
    assert panel.sitting("Petr", False).resume()["answers"] == {}
    resumed = open_panel(pair_list).sitting(" z\u030cOFIE ", False).resume()
    assert (resumed["judge"], resumed["position"], resumed["finished"]) == ("Žofie", 2, 2)


@pytest.mark.parametrize("name", ["", "../anna", "a/b", ".hidden", "=1", "a" * 41, "<b>"])
def test_a_name_must_be_safe_for_a_file(open_panel, pair_list, name):
    with pytest.raises(SemsimError, match="a name starts"):
        open_panel(pair_list).sitting(name, False)


@pytest.mark.parametrize(
    "answers",
    [
        {"similarity": 6},
        {"similarity": True},
        {"similarity": "3"},
        {"similarity": 5, "relatedness": 4},
        {"similarity": 1, "unknown": True},
        {"context1": "\ud800"},
        {"colour": 1},
    ],
)
def test_invalid_answers_are_refused(open_panel, pair_list, answers):
    sitting = open_panel(pair_list).sitting("Anna", False)
    with pytest.raises(SemsimError, match="not a valid answer"):
        sitting.answer(HEN, answers)
    assert not sitting.journal.path.exists()


def test_undo_outlives_a_restart(open_panel, pair_list):
    rate(open_panel(pair_list).sitting("Anna", False), similarity=[3, 5])
    sitting = open_panel(pair_list).sitting("Anna", False)
    screen = sitting.undo()
    assert (screen["key"], screen["answers"], screen["finished"]) == (CAR, {}, 1)
    sitting.undo()
    with pytest.raises(SemsimError, match="nothing to undo"):
        sitting.undo()


def test_verdicts_follow_their_pairs_through_an_edit(cli, open_panel, pair_list):
    for judge in "ab":
        rate(open_panel(pair_list).sitting(judge, False), similarity=[3, 5, 1])
    pair_list.write_text(f"den\tnoc\n{CAR}\n{HEN}\n")
    sitting = open_panel(pair_list).sitting("a", False)
    assert [sitting.screen(at)["answers"].get("similarity") for at in range(3)] == [None, 5, 3]
    assert "no longer in the judged file: 1" in cli("agreement", pair_list).stderr


def test_the_repeat_round_hides_the_first_and_gives_self_agreement(cli, open_panel, pair_list):
    panel = open_panel(pair_list, sample_size=3)
    with pytest.raises(SemsimError, match="finish some first"):
        panel.begin("Anna", True)
    first = panel.begin("Anna", False)
    rate(first, similarity=[3])
    assert panel.begin("Anna", True).keys == [HEN]
    rate(first, similarity=[3, 5, 1, 4])
    repeat = panel.begin("Anna", True)
    assert len(set(repeat.keys)) == 3
    assert all(repeat.screen(at)["answers"] == {} for at in range(3))
    assert open_panel(pair_list, sample_size=3).begin("Anna", True).keys == repeat.keys
    rate(repeat, similarity=[5 - first.round.answers[key]["similarity"] for key in repeat.keys])
    scale = json.loads(cli("agreement", pair_list, "--json").stdout)["scales"]["similarity"]
    assert (scale["self"][0]["items"], scale["self_mean"]["pearson"]) == (3, pytest.approx(-1))


def test_an_exported_workbook_keeps_text_as_text_and_agrees_with_the_journal(cli, open_panel, pair_list):
    panel = open_panel(pair_list)
    rate(panel.sitting("anna", False), similarity=[3, 5, 1])
    rate(panel.sitting("petr", False), similarity=[2, 5, 1, 0])
    panel.sitting("anna", False).answer(SUM, {"context1": "=A1\x07"})
    panel.sitting("anna", False).answer(CASTLE, {"unknown": True})
    cli("judge", pair_list, "--export")
    books = sorted(panel.folder.glob("*.xlsx"))
    row = openpyxl.load_workbook(books[0]).active[4][:5]
    assert [cell.value for cell in row] == ["=1+1", "<b>dvě</b>", 1, 5, "=A1"]
    assert [cell.data_type for cell in row] == list("ssnns")
    results = [cli("agreement", *paths, "--json").stdout for paths in ([pair_list], [panel.folder], books)]
    assert results[0] == results[1] == results[2]


def test_an_export_never_replaces_another_file(open_panel, pair_list):
    panel = open_panel(pair_list)
    (panel.folder / "anna.xlsx").write_text("mine")
    with pytest.raises(SemsimError, match="would replace"):
        panel.sitting("Anna", False)


def test_precision_follows_the_thesis(open_panel, paraphrases, links):
    sitting = open_panel(paraphrases, links).sitting("Anna", False)
    assert not judge_link(sitting, 0, "yyn" + "ynyn" + "y")["is_finished"]
    judge_link(sitting, 0, "yyn" + "ynyn" + "yy")
    firms, people = judge_link(sitting, 1, "nn")["figures"]  # with no right cluster, the phrases are not asked
    assert (firms["domain"], firms["n"], firms["judged"]) == ("ORG - ORG", 2, 2)
    assert (firms["pv"], firms["ps"]) == pytest.approx(((2 / 3 + 0) / 2, (2 / 4 + 2 / 2) / 2))
    assert (people["n"], people["pv"], people["ps"]) == (1, None, None)


def test_paraphrases_are_saved_for_each_judge_and_measured_alike(cli, open_panel, paraphrases, links):
    panel = open_panel(paraphrases, links)
    for judge, verdicts in {"anna": "yynynynyy", "petr": "yynyyynyy"}.items():
        judge_link(panel.sitting(judge, False), 0, verdicts)
    judge_link(panel.sitting("anna", False), 2, "yyyy")
    files = panel.export_all()
    anna, petr = map(read_paraphrases, files)
    assert [phrase.correct for phrase in anna[0].areas[0].phrases] == [True, False, True, False]
    assert [[cluster.correct for cluster in saved[1].clusters] for saved in (anna, petr)] == [[True] * 2, [None] * 2]
    assert anna[0].areas[0].phrases[0].evidence == links[0].areas[0].phrases[0].evidence
    result = json.loads(cli("agreement", paraphrases, "--json").stdout)
    assert result == json.loads(cli("agreement", *files, "--json").stdout)
    by_chance = (9 / 12) ** 2 + (3 / 12) ** 2
    assert result["pooled"] == pytest.approx((5 / 6 - by_chance) / (1 - by_chance))
    assert "ORG - ORG 2 1 66.7% 75.0%" in " ".join(cli("agreement", files[0]).stdout.split())


def test_verdicts_in_the_file_are_not_shown(open_panel, paraphrases, links):
    unjudged = open_panel(paraphrases, links).sitting("Petr", False).resume()
    links[0].clusters[0].correct = links[0].areas[0].phrases[0].correct = True
    write_paraphrases(paraphrases, links)
    assert open_panel(paraphrases, read_paraphrases(paraphrases)).sitting("Petr", False).resume() == unjudged


@pytest.mark.parametrize(
    "content",
    [
        "kočka\tpes\nčaj\tplody moře\n",
        "\ufeffSlovo 1;Slovo 2\r\nkočka;pes\r\n\r\nčaj;plody\u00a0moře\r\n",
        "My pairs\nw1,w2\nkoc\u030cka,pes\nčaj,plody moře\nkočka,pes\n",
        "# scored\nkočka\tpes\t3,5\nčaj\tplody moře\t1\n",
        "id,word2,word1,note\n1,pes,kočka,x\n2,plody moře,čaj,y\n",
        'word1,word2,source\nkočka,pes,"a;b"\nčaj,plody moře,c\td\n',
        "Lemma 1,Lemma 2\nkočka,pes\nčaj,plody moře\n",
        "My pairs\nprvní slovo;druhé slovo\nkočka;pes\nčaj;plody moře\n",
        'kočka pes\nčaj "plody moře"\n',
    ],
)
def test_pair_lists_as_people_save_them(write, content):
    assert list(read_pair_list(TextFile(write("a.txt", content)))[0]) == [("kočka", "pes"), ("čaj", "plody moře")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\nc\nd\te\n", "line 2"),
        ("a\nb\n", "expected two words a row"),
        ("left,right\nup,down\n", "For a header, give --words left,right"),
        ("Noun\tVerb\nPraha\tstát\n", "line 1: cannot tell whether this is the header or a pair"),
        ("word1,word2\n", "has no word pairs"),
        ("a,b,c,d,mean\nu,v,w,x,1\nu,v,w,y,2\n", "--words A,B"),
    ],
)
def test_bad_pair_lists(cli, write, content, message):
    path = write("a.txt", content)
    assert message in cli("judge", path, "--export", status=2).stderr
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("content", "words", "first"),
    [
        ("left,right\nup,down\n", ["left", "right"], ("up", "down")),
        ("Pairs\nnote;cue;target\n# to do\nx;up;down\n", ["target", "cue"], ("down", "up")),
        ("word1,word2\nleft,right\n", [], ("left", "right")),
        ("left,right,3\nup,down,2\n", [], ("left", "right")),
        ("Praha,Brno\nLabe,Vltava\n", [], ("Praha", "Brno")),
        ("password,keyword\nmp3,mp4\n", [], ("password", "keyword")),
    ],
)
def test_a_header_is_told_from_the_first_pair(write, content, words, first):
    assert next(iter(read_pair_list(TextFile(write("a.txt", content)), words)[0])) == first


def test_the_wrong_file_or_column_is_named(cli, write, pair_list):
    write("paraphrases.xml", "<paraphrases/>")
    assert "give its run's folder" in cli("judge", write("paraphrases.jsonl", "{}"), status=2).stderr
    assert "save it as .xlsx" in cli("judge", write("a.ods", "PK"), status=2).stderr
    assert "two columns" in cli("judge", pair_list, "--words", "1,1", "--export", status=2).stderr
    out = pair_list.with_suffix(".xls")
    assert "does not write" in cli("pairs", "propose", "--from", pair_list, "--out", out, status=2).stderr
