import csv
import json
from collections import Counter

import numpy as np
import pytest

from semsim import Model
from semsim.judging.similarity_sets import is_disputed


def read(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


@pytest.fixture
def propose(cli, tmp_path):
    def propose(*arguments):
        result = cli("pairs", "propose", *arguments, "--out", tmp_path / "proposed.tsv", "--overwrite")
        return [tuple(row.values()) for row in read(tmp_path / "proposed.tsv")], result

    return propose


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([3, 3, 3], False),
        ([1, 2, 3, 3], False),
        ([2, 3, 5], False),
        ([2, 3, 4, 5], True),
        ([1, 4], True),
        ([0, 3], False),
    ],
)
def test_the_rule_of_dispute(scores, expected):
    assert is_disputed(np.array(scores)) is expected


def test_pairs_from_sets_are_sampled_without_their_scores_and_never_twice(propose, write):
    first = write("first.tsv", "".join(f"a{at}\tb{at}\t{at}\n" for at in range(20)))
    pairs, result = propose("--from", first, "--from", write("second.csv", "B0,A0\nx,y\n"))
    assert set(pairs) == {(f"a{at}", f"b{at}", "first") for at in range(20)} | {("x", "y", "second")}
    assert "1 more were already proposed" in result.stderr
    samples = [propose("--from", first, "--count", 5, "--seed", seed)[0] for seed in (1, 1, 2)]
    assert len(samples[0]) == 5
    assert samples[0] == samples[1] != samples[2]


def test_only_pairs_that_every_judge_translated_alike_are_kept(propose, open_panel, write):
    path = write("en.tsv", "word1\tword2\tsource\n" + "".join(f"{word}\tsea\tRG\n" for word in "abcde"))
    translations = {"Anna": ["břeh", "pytel", "plody moře", "x", "voda"], "Petr": ["Břeh", "taška", "plody moře", None]}
    for judge, words in translations.items():
        sitting = open_panel(path, translate=True).sitting(judge, False)
        for key, word in zip(sitting.keys, words, strict=False):
            sitting.answer(key, {"translation1": word, "translation2": "moře"} if word else {"unknown": True})
    pairs, result = propose("--translated", path)
    assert pairs == [("břeh", "moře", "RG")]
    assert ["5", "1", "1", "2", "1"] in [line.split() for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    "table",
    [
        "bag\ttašky\t0.3\nbag\ttašku\t0.2\nbag\tpytle\t0.4\nbag\tale\t0.01\ndog\tpsi\t0.5\ndog\tpsa\t0.5\n",
        "bag tašky -0.7\nbag pytle -0.9\nbag ale -9\ndog psi -0.1\n",
        "en;cs\nbag;taška, pytel, igelitová taška\ndog;pes\n",
        "bag ||| tašky ||| 1 1 0.5 1\nbag ||| pytle ||| 1 1 0.4 1 ||| 0-0\nbag ||| ale ||| 1 1 0.001 1\n",
    ],
)
def test_pairs_from_a_translation_table_are_likely_lemmas(propose, write, table):
    for seed in range(4):
        pairs, _ = propose("--table", write("table.txt", table), "--seed", seed)
        assert [sorted(pair[:2]) for pair in pairs] == [["pytel", "taška"]]


def test_pairs_by_cosine_rank_fill_three_bands(propose, tmp_path):
    words = [f"q{a}{b}" for a in "abcdefghijklmno" for b in "abcdefghijklmno"]
    vectors = np.random.default_rng(0).normal(size=(len(words) + 2, 8)).astype(np.float32)
    Model([*words, "tašky", "123"], vectors).save(tmp_path / "model.safetensors")
    pairs, _ = propose("--model", tmp_path / "model.safetensors", "--count", 60)
    assert len(pairs) == 60
    assert min(Counter(source for _, _, source in pairs).values()) >= 17
    candidates = words[len(vectors) // 20 :]
    units = {word: vector / np.linalg.norm(vector) for word, vector in zip(words, vectors, strict=False)}
    for word, partner, source in pairs:
        rank = sorted(candidates, key=lambda other: -units[word] @ units[other]).index(partner)
        assert source == "cosine rank " + ("1-5" if 1 <= rank <= 5 else "6-50" if 6 <= rank <= 50 else "over 50")


def test_pairs_by_cosine_rank_are_base_forms(propose, tmp_path):
    words = ["taška", "tašky", "pytel", "pytlem", "kočka", "kočce", "zhmp"]
    Model(words, np.random.default_rng(0).normal(size=(7, 4)).astype(np.float32)).save(tmp_path / "model.safetensors")
    pairs, result = propose("--model", tmp_path / "model.safetensors")
    assert {word for pair in pairs for word in pair[:2]} == {"taška", "pytel", "kočka"}
    assert "has only" in result.stderr


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx"])
def test_a_built_set_is_scored_on_each_scale_apart(cli, open_panel, write, tmp_path, suffix):
    path = write("pairs.tsv", "word1\tword2\tsource\n" + "".join(f"=x\t{word}\town\n" for word in "abcde"))
    given = {"Anna": [(0, 5), (2, 3), (4, 0), (1, 1), (3, 3)], "Petr": [(1, 5), (2, 4), (4, 5), (4, 4)]}
    for judge, scores in given.items():
        sitting = open_panel(path).sitting(judge, False)
        for key, (similarity, relatedness) in zip(sitting.keys, scores, strict=False):
            sitting.answer(key, {"similarity": similarity, "relatedness": relatedness})
    sitting.answer("=x\ta", {"context_both": '=x, "a"; 2'})
    out, dropped = tmp_path / f"set{suffix}", tmp_path / "dropped.tsv"
    result = cli("pairs", "build", path, "--out", out, "--dropped", dropped)
    assert ["own", "5", "1", "1", "3"] in [line.split() for line in result.stdout.splitlines()]
    assert [(row["word2"], row["reason"]) for row in read(dropped)] == [("d", "disputed"), ("e", "too few judges")]
    if suffix == ".tsv":
        assert list(read(out)[0].values()) == ["'=x", "a", "0.5", "5.0", "own", '\'=x, "a"; 2']

    vectors = np.array([[1, 0], [0, 1], [1, 1], [1, 0.1]], np.float32)
    Model(["=x", "a", "b", "c"], vectors).save(model := tmp_path / "model.safetensors")
    columns = json.loads(cli("eval", model, "--similarity", out, "--json").stdout)["similarity"][0]["columns"]
    assert {name: (scores["spearman"], scores["seen"]) for name, scores in columns.items()} == {
        "similarity": (pytest.approx(1), 3),
        "relatedness": (pytest.approx(-1), 3),
    }


def test_a_set_from_a_sheet(cli, write, tmp_path):
    sheet = write("scores.csv", "word1,word2,Anna,Petr\na,b,4,5\nc,d,0,5\ne,f,1,1\n")
    cli("pairs", "build", sheet, "--out", out := tmp_path / "set.tsv")
    assert out.read_text() == "word1\tword2\tsimilarity\na\tb\t4.5\ne\tf\t1.0\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word1,word2,Anna,Petr\na,b,4,8\nc,d,7,5\n", "scores of 0 to 5"),
        ("word1,word2,Anna,Petr\na,b,0,5\nc,d,5,1\n", "no pair is left: 2 are disputed"),
        ("item,Anna,Petr\na,1,1\nb,2,2\n", "built from word pairs"),
    ],
)
def test_what_cannot_become_a_set(cli, write, tmp_path, content, message):
    assert message in cli("pairs", "build", write("a.csv", content), "--out", tmp_path / "set.tsv", status=2).stderr
    assert not (tmp_path / "set.tsv").exists()
