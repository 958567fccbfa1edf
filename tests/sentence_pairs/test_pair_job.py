import json
import shutil
import subprocess
import sys

import openpyxl
import pytest
from pytest import approx

import semsim
from semsim.sentence_pairs import PairClassifier

SAME = ("Orbex bought Talmon for 40 million.", "Talmon was acquired by Orbex for 40 million.")
OTHER = ("Orbex bought Talmon for 40 million.", "Virel sued Talmon over 12 patents.")
PLUGIN = """
import attrs
from semsim import Component, hookimpl
from semsim.sentence_pairs.features import Feature

@attrs.frozen
class Questions(Feature):
    def measure(self, batch):
        return {"asks": [["?" in pair.first, "?" in pair.second] for pair in batch.pairs]}

@hookimpl
def semsim_features():
    return [Component("questions", Questions)]
"""


def test_demo_beats_its_baselines_and_scores_the_same_when_opened(demo_run, cli):
    (test,) = json.loads((demo_run / "results.json").read_text())["tests"]
    accuracy = {name: scores["accuracy"] for name, scores in test["systems"].items()}
    assert accuracy["classifier"] > accuracy["word overlap"] > accuracy["majority"] == 0.5
    assert {"only order", "without details"} <= accuracy.keys()
    (again,) = json.loads(cli("sentences", "eval", demo_run, "demo-pairs-test", "--json").stdout)
    assert again["systems"] == {name: test["systems"][name] for name in ("majority", "word overlap", "classifier")}


def test_answers_depend_on_neither_order_nor_company(demo_run):
    classifier = PairClassifier.open(demo_run)
    same, other = classifier.probabilities([SAME, OTHER])
    assert same > 0.5 > other
    assert classifier.probability(*SAME[::-1]) == approx(same)
    assert classifier.probabilities([OTHER] * 2050 + [SAME])[-1] == approx(same)
    assert classifier.probabilities([]).shape == (0,)


def test_entailment_learns_a_direction_from_tuples():
    pairs = [(f"Firm {n} bought a big shop in May", f"Firm {n} bought a shop") for n in range(10)]
    labelled = [(long, short, True) for long, short in pairs] + [(short, long, 0) for long, short in pairs]
    classifier = semsim.run("entailment", labelled)
    pair = ("He ate a red apple at noon", "He ate a apple")
    assert classifier.probability(*pair) > 0.5 > classifier.probability(*pair[::-1])
    assert classifier.results["tests"] == []


def test_a_saved_classifier_needs_no_other_file(tmp_path, vector_file, link_file):
    features = ["overlap", {"vectors": vector_file}, {"links": link_file}, {"links": {"run": link_file, "top": 1}}]
    trained = semsim.run("sentence-pairs", out=tmp_path / "run", overrides={"features": features, "ablation": False})
    moved = shutil.move(tmp_path / "run" / "classifier.safetensors", tmp_path / "moved")
    vector_file.unlink()
    link_file.unlink()
    explained = PairClassifier.open(moved).explain(*SAME)
    assert list(explained) == ["overlap", "vectors", "links 1", "links 2"]
    assert explained == approx(trained.explain(*SAME))
    assert all(explained.values())


def test_a_feature_plugin(tmp_path, cli):
    (plugin := tmp_path / "questions.py").write_text(PLUGIN)
    (pairs := tmp_path / "pairs.tsv").write_text("".join(f"a {n}\tb c{'?.'[n % 2]}\t{n % 2}\n" for n in range(20)))
    run = tmp_path / "run"
    cli("run", "sentence-pairs", "--corpus", pairs, "--plugin", plugin, "--set", "features=questions", "--out", run)
    assert float(cli("sentences", "compare", run, "Why?", "So.", "--plugin", plugin).stdout) < 0.2
    assert "plugin that is not installed" in cli("sentences", "compare", run, "a", "b", status=2).stderr


def test_classify(demo_run, cli, tmp_path):
    text = "\t".join(SAME) + "\n=1+1 \x1b[2J\t" + OTHER[1] + "\n"
    header, *rows = [
        line.split("\t") for line in cli("sentences", "classify", demo_run, input=text).stdout.splitlines()
    ]
    assert header == ["probability", "label", "first", "second"]
    assert [row[1:] for row in rows] == [["1", *SAME], ["0", r"=1+1 \x1b[2J", OTHER[1]]]
    (file := tmp_path / "pairs.tsv").write_text(text)
    lines = cli("sentences", "classify", demo_run, file, "--json", "--threshold", 0).stdout.splitlines()
    assert [json.loads(line)["label"] for line in lines] == [1, 1]
    cli("sentences", "classify", demo_run, file, "--out", out := tmp_path / "out.csv")
    assert "'=1+1" in out.read_text()
    assert "exists" in cli("sentences", "classify", demo_run, file, "--out", out, status=2).stderr
    cli("sentences", "classify", demo_run, file, "--out", file, "--overwrite", status=2)
    assert file.read_text() == text


def test_worksheets_can_be_named_as_the_message_says(tmp_path):
    book = openpyxl.Workbook()
    for name, size in ("Train", 20), ("Test", 6):
        sheet = book.create_sheet(name)
        for n in range(size):
            sheet.append([f"{name} a {n}", f"{name} {'ba'[n % 2]} {n}", n % 2])
    book.save(path := tmp_path / "pairs.xlsx")
    with pytest.raises(semsim.SemsimError, match=r"as in '.*pairs.xlsx#Train'"):
        semsim.run("sentence-pairs", path)
    classifier = semsim.run("sentence-pairs", f"{path}#Train", overrides={"evaluate": f"{path}#Test"})
    assert (classifier.results["cross_validation"]["pairs"], classifier.results["tests"][0]["pairs"]) == (20, 6)
    assert len(classifier.probabilities(f"{path}#Test")) == 6


def test_half_an_emoji_is_left_out(demo_run, cli, tmp_path):
    (file := tmp_path / "posts.jsonl").write_text(json.dumps({"first": "We won \ud83d", "second": "We won"}))
    cli("sentences", "classify", demo_run, file, "--out", out := tmp_path / "out.tsv")
    assert out.read_text().splitlines()[1].split("\t")[2:] == ["We won", "We won"]


def test_another_language_is_pointed_out(demo_run, cli):
    assert "text is in cs" in cli("sentences", "compare", demo_run, "Řekl, že je doma.", "Je doma.").stderr
    assert not cli("sentences", "compare", demo_run, *SAME).stderr


def test_classifying_imports_neither_numba_nor_scipy(demo_run):
    code = f"""import sys; from semsim.sentence_pairs import PairClassifier
PairClassifier.open({str(demo_run)!r}).probability("a", "b"); assert not {{"numba", "scipy"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("corpus", "overrides", "message"),
    [
        ([(f"a {n}", "b", True) for n in range(9)], {}, "5 different negative pairs, and there are 0"),
        ([("a", "b")], {}, "pair 1: the pair has no label"),
        ([("Řekl, že je doma.", "Je na cestě.", 1)], {}, "language=cs"),
        (None, {"stemmer": "hps"}, "no corpus for a stemmer"),
        (None, {"features": []}, "features: give at least one"),
        (None, {"features": [{"vectors": "missing"}]}, "missing does not exist"),
        (None, {"columns": [1]}, "give two sentences"),
    ],
)
def test_mistakes(corpus, overrides, message):
    with pytest.raises(semsim.SemsimError, match=message):
        semsim.run("sentence-pairs", corpus, overrides=overrides)


def test_the_wrong_kind_of_thing_is_named(demo_run, vector_file):
    with pytest.raises(semsim.SemsimError, match="holds a model, not a sentence-pair classifier"):
        PairClassifier.open(vector_file)
    with pytest.raises(semsim.SemsimError, match="semsim sentences"):
        semsim.load(demo_run)
    with pytest.raises(semsim.SemsimError, match=r"pair 1: expected \(first, second\)"):
        PairClassifier.open(demo_run).probabilities(SAME)


def test_public_sets(shared_data):
    folder = shared_data / "en" / "paraphrase"
    overrides = {"ablation": False, "evaluate": folder / "rte1_dev.xml"}
    classifier = semsim.run("sentence-pairs", folder / "msr_paraphrase_train.txt", overrides=overrides)
    assert classifier.probability("Hello.", "Hello.") > 0.5 > classifier.probability("Cat", "Dog")
    results = classifier.results
    msrp, (rte,) = results["cross_validation"], results["tests"]
    assert (msrp["pairs"], msrp["positive"], rte["pairs"], rte["positive"], len(rte["tasks"])) == (
        4076,
        2753,
        567,
        283,
        7,
    )
    assert msrp["systems"]["classifier"]["accuracy"] > msrp["systems"]["word overlap"]["accuracy"] + 0.02
