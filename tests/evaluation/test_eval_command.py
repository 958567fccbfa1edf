import json
import subprocess
import sys
import unicodedata

import numpy as np
import pytest

import semsim
from semsim.context import Context
from semsim.embeddings.evaluation import evaluate, score
from semsim.protocols import Evaluator
from semsim.recipes.building import build
from semsim.workbooks import write_table

VECTORS = {"muž": [1, 0, 0], "žena": [1, 1, 0], "král": [1, 0, 1], "královna": [1, 1, 1], "pes": [-1, 0, 0.2]}
QUESTIONS = ": first\nMuž ŽENA král královna\nmuž žena král pes\n: second\nmuž žena kocour kočka\n"
PAIRS = "muž\tpes\t1\nmuž\tžena\t2\nkrál\tkrálovna\t3\nmuž\tkocour\t4\n"


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "model.safetensors"
    semsim.Model(list(VECTORS), np.array(list(VECTORS.values()), np.float32)).save(path)
    return path


@pytest.fixture
def scores(cli, model):
    def strictly(constant):
        raise AssertionError(f"{constant} is not JSON")

    return lambda *arguments: json.loads(cli("eval", model, "--json", *arguments).stdout, parse_constant=strictly)


def test_json_has_the_fixed_keys(scores, write):
    path = write(QUESTIONS)
    printed = scores("--analogy", path)
    expected = {"file": str(path), "total": 0.5, "semantic": None, "syntactic": None, "seen": 2, "questions": 3}
    assert printed["analogy"][0].items() >= expected.items()
    assert [part["accuracy"] for part in printed["analogy"][0]["sections"]] == [0.5, None]
    assert printed["similarity"] == []
    printed = scores("--similarity", write(PAIRS))
    assert printed["similarity"][0].items() >= {"file": str(path), "seen": 3, "pairs": 4}.items()
    assert printed["similarity"][0]["spearman"] == pytest.approx(1)
    assert printed["analogy"] == []


def test_tables_show_limit_coverage_and_section_mean(cli, model, write):
    output = cli("eval", model, "--analogy", write(QUESTIONS)).stdout
    for text in ("Vocabulary limit: none (5 words", "2 of 3 (66%)", "mean of 1 of 2 sections", "second"):
        assert text in output


def test_nothing_seen_gives_nulls(cli, model, scores, write):
    treebank = write("1\tpes\tpes\tNOUN\t_\t_\t0\troot\t_\t_\n", "tags.conllu")
    tests = ["--analogy", write(QUESTIONS), "--similarity", write(PAIRS, "pairs.tsv"), "--pos", treebank, "--limit", 1]
    printed = scores(*tests)
    assert (
        printed["analogy"][0]["total"] is printed["similarity"][0]["pearson"] is printed["pos"][0]["accuracy"] is None
    )
    assert "0 of 4" in cli("eval", model, *tests).stdout


def test_options_reach_the_tests(scores, write):
    (result,) = scores("--test", "analogy", write(QUESTIONS), "--semantic-sections", 0, "--keep-case")["analogy"]
    assert (result["seen"], result["semantic"], result["syntactic"]) == (1, None, 0)
    pairs = write("a\tb\tx\ty\n" + PAIRS.replace("\n", "\t7\n"), encoding="cp1250")
    (result,) = scores("--similarity", pairs, "--columns", "1,b,x", "--encoding", "cp1250")["similarity"]
    assert (list(result["columns"]), result["seen"]) == (["x"], 3)


@pytest.mark.parametrize("name", ["set.tsv", "set.csv", "set.xlsx"])
def test_similarity_and_relatedness_are_scored_apart(scores, tmp_path, name):
    rows = [["muž", "pes", 0, 5, "x"], ["muž", "žena", 2, 4, "x"], ["král", "královna", 4, None, "x"]]
    write_table(tmp_path / name, [["word1", "word2", "similarity", "relatedness", "source"], *rows])
    (result,) = scores("--similarity", tmp_path / name)["similarity"]
    found = {name: (round(column["spearman"], 6), column["seen"]) for name, column in result["columns"].items()}
    assert found == {"similarity": (1, 3), "relatedness": (-1, 2)}
    assert result["spearman"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--semantic-sections", 3], "has 2 sections"),
        (["--limit", 0], "must be at least 1"),
        (["--columns", "1,2,3"], "unknown option 'columns'"),
        (["--encoding", "klingon"], "unknown encoding"),
        (["--similarity", "absent.tsv"], "no file matches"),
        (["--test", "analgy", "x"], "Did you mean 'analogy'"),
    ],
)
def test_mistakes_are_named(cli, model, write, arguments, message):
    assert message in cli("eval", model, "--analogy", write(QUESTIONS), *arguments, status=2).stderr


def test_needs_a_test_set(cli, model):
    assert "name a test set" in cli("eval", model, status=2).stderr


def test_decomposed_keys_and_questions_match(write):
    vectors = np.array(list(VECTORS.values()), np.float32)
    for keys, text in (("NFD", "NFC"), ("NFC", "NFD")):
        model = semsim.Model([unicodedata.normalize(keys, key) for key in VECTORS], vectors)
        assert score(model, analogy=write(unicodedata.normalize(text, QUESTIONS)))["analogy"][0]["seen"] == 2


def test_subword_models_skip_unknown_words_unless_asked(topic_corpus, topics, small, write):
    model = semsim.run("wordgramprojected", corpus=topic_corpus, overrides=small)
    a, b, c, d = topics[0][:4]
    tests = {"similarity": write(f"{a.upper()}* {b} 1\n{a}x {c} 2\n{a} {topics[1][0]} 0\n{a} qqqq 3\n")}
    tests["analogy"] = write(f"{a} {b} {c} {d}x", "questions.txt")
    assert [result["seen"] for (result,) in score(model, **tests).values()] == [0, 2]
    results = score(model, **tests, unknown="pieces")
    assert [result["seen"] for (result,) in results.values()] == [1, 3]
    cosines = [model.similarity(a, other) for other in (b, topics[1][0])] + [model.similarity(f"{a}x", c)]
    assert results["similarity"][0]["pearson"] == pytest.approx(np.corrcoef(cosines, [1, 0, 2])[0, 1], abs=1e-5)


def test_a_headline_label_keeps_to_its_test_set(model, write):
    context = Context()
    paths = [write("x y 1", "unseen.tsv"), write(PAIRS, "seen.tsv")]
    evaluators = [build(Evaluator, {"similarity": path}, context.registry) for path in paths]
    assert list(evaluate(semsim.load(model), evaluators, context).headline) == ["Spearman (seen.tsv)"]


def test_imports_nothing_slow(model, write):
    command = [sys.executable, "-X", "importtime", "-m", "semsim", "eval", model, "--analogy", write(QUESTIONS)]
    command += ["--similarity", write(PAIRS, "pairs.tsv")]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "numpy" in imported
    assert not {"numba", "scipy"} & set(imported)
