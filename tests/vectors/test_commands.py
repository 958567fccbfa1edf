import json
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import semsim

SVG = "{http://www.w3.org/2000/svg}"

NPZ_PLUGIN = """
import attrs, numpy as np, semsim
from semsim.vector_files import VectorFormat, created

@attrs.frozen
class Npz(VectorFormat):
    suffixes = (".npz",)

    @classmethod
    def recognises(cls, head):
        return head.startswith(b"PK") and b"words.npy" in head

    @classmethod
    def read(cls, file):
        with file.open() as stream, np.load(stream) as arrays:
            return semsim.Model(arrays["words"].tolist(), arrays["vectors"])

    def write(self, model, path, registry):
        with created(path) as stream:
            np.savez(stream, words=model.index_to_key, vectors=model.vectors)

@semsim.hookimpl
def semsim_formats():
    return [semsim.Component("npz", Npz)]
"""


@pytest.fixture
def toy(tmp_path):
    path = tmp_path / "toy.txt"
    path.write_text("muž 1 0 0\nžena 0 1 0\nkrál 1 0 1\nkrálovna 0 1 1\nstůl -1 -1 0\n", encoding="utf-8")
    return path


def rows(result):
    return [line.split("\t") for line in result.stdout.splitlines()]


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_word_gets_its_own_neighbors(cli, toy):
    expected = [["muž", "král", "0.7071"], ["žena", "královna", "0.7071"]]
    assert rows(cli("neighbors", toy, "muž", "žena", "-n", 1)) == expected
    assert rows(cli("neighbors", toy, "-n", 1, input="\ufeffmuž\r\n\r\n žena \r\n")) == expected
    assert rows(cli("neighbors", toy, "muž", "--restrict-vocab", 2)) == [["muž", "žena", "0.0000"]]


def test_a_sum_may_be_quoted_or_not_and_weighted(cli, toy):
    assert rows(cli("neighbors", toy, "král", "-", "muž", "+", "žena"))[0][:2] == ["král - muž + žena", "královna"]
    (record,) = records(cli("neighbors", toy, "král - 0,5*muž", "--json", "-n", 1))
    ((word, score),) = semsim.load(toy).most_similar(["král", ("muž", -0.5)], topn=1)
    assert record == {"query": "král - 0,5*muž", "neighbors": [{"word": word, "score": pytest.approx(score, abs=1e-6)}]}


def test_the_other_questions(cli, toy):
    assert rows(cli("analogy", toy, "muž", "král", "žena"))[0] == ["muž", "král", "žena", "královna", "0.9586"]
    assert rows(cli("analogy", toy, "--cosmul", input="muž král žena\n"))[0][3] == "královna"
    assert records(cli("similarity", toy, "král", "královna", "--json")) == [
        {"query": ["král", "královna"], "similarity": 0.5}
    ]
    assert rows(cli("similarity", toy, "--sentences", input="muž a žena\tstůl\n")) == [
        ["muž a žena", "stůl", "-1.0000"]
    ]
    assert records(cli("odd", toy, "muž", "stůl", "král", "--json"))[0]["odd"] == "stůl"
    assert rows(cli("vectors", toy, "král")) == [["král", "1.0 0.0 1.0"]]
    assert records(cli("vectors", toy, "--sentences", "muž žena", "--json"))[0]["vector"] == [0.5, 0.5, 0]
    assert {word: int(number) for word, number in rows(cli("classes", toy, 2))} == semsim.load(toy).word_classes(2)


def test_pieces_of_an_unseen_word(cli, ngram_run, topics):
    word = topics[0][0]
    assert records(cli("pieces", ngram_run, word[:3] + "xx", "--json")) == [
        {"query": word[:3] + "xx", "in_vocabulary": False, "pieces": ["<" + word[:3]]}
    ]


def test_a_batch_answers_what_it_can_and_then_fails(cli, toy):
    result = cli("neighbors", toy, "--json", input="muž\nMuž\nžena\n", status=2)
    assert ["error" in record for record in records(result)] == [False, True, False]
    assert "1 of 3 queries" in result.stderr
    assert "Did you mean 'muž'" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analogy", "muž", "žena"], "expected 3 words"),
        (["odd", "muž", "žena", "pes"], "'pes' has no vector"),
        (["vectors", "--sentences", "nic tu není"], "no word of"),
        (["pieces", "muž"], "no pieces"),
        (["plot", "muž"], "two different words"),
        (["plot", "muž", "žena", "král", "--pairs"], "even number"),
        (["plot", "muž", "--neighbors", "500"], "at most 500"),
    ],
)
def test_a_mistake_is_named(cli, toy, arguments, message):
    assert message in cli(arguments[0], toy, *arguments[1:], status=2).stderr


def test_the_prompt_goes_on_after_a_mistake(cli, toy):
    result = cli("explore", toy, input="/top 1\npes\n/nonsense\n/analogy muž král žena\nmuž\n/quit\nžena\n")
    assert " ".join(result.stdout.split()).endswith("královna 0.9586 muž král 0.7071")
    assert "'pes' has no vector" in result.stderr
    assert "unknown command" in result.stderr


@pytest.mark.parametrize("arguments", [["neighbors"], ["neighbors", "--json"], ["plot", "--neighbors", "2"]])
def test_words_stay_text(cli, tmp_path, arguments):
    semsim.Model(["a", "<script>&\uffff", "\x1b[2J\x9b"], np.eye(3, dtype=np.float32)).save(tmp_path / "model")
    output = cli(arguments[0], tmp_path / "model", "a", *arguments[1:]).stdout
    assert "[2J" in output
    assert not {"\x1b", "\x9b"} & set(output)
    if arguments[0] == "plot":
        assert "<script>&\ufffd" in [text.text for text in ElementTree.fromstring(output).iter(f"{SVG}text")]


def test_a_plot_of_three_words_keeps_their_distances(cli, toy, tmp_path):
    words = ["muž", "král", "stůl"]
    cli("plot", toy, *words, "--out", tmp_path / "plot.svg")
    circles = ElementTree.parse(tmp_path / "plot.svg").iter(f"{SVG}circle")
    points = [np.array([float(circle.get("cx")), float(circle.get("cy"))]) for circle in circles]
    vectors = [semsim.load(toy).get_vector(word, norm=True) for word in words]
    drawn, true = (np.array([np.linalg.norm(a - b) for a, b in combinations(each, 2)]) for each in (points, vectors))
    assert drawn / drawn[0] == pytest.approx(true / true[0], rel=1e-2)
    assert "exists" in cli("plot", toy, *words, "--out", tmp_path / "plot.svg", status=2).stderr


def test_export_converts_and_shrinks(cli, toy, tmp_path):
    cli("export", toy, tmp_path / "toy.bin.gz", "--format", "word2vec-binary")
    cli("export", tmp_path / "toy.bin.gz", tmp_path / "toy.safetensors", "--precision", "int8", "--limit", 2)
    cli("export", tmp_path / "toy.safetensors", tmp_path / "again.txt")
    assert (tmp_path / "again.txt").read_text(encoding="utf-8") == "2 3\nmuž 1 0 0\nžena 0 1 0\n"


def test_export_replaces_no_file_unasked_and_never_its_input(cli, toy, tmp_path):
    before, other, link = toy.read_bytes(), tmp_path / "other.txt", tmp_path / "link.txt"
    other.write_text("mine")
    link.symlink_to(toy)
    assert "--overwrite" in cli("export", toy, other, status=2).stderr
    assert "being read" in cli("export", toy, link, "--overwrite", status=2).stderr
    assert (toy.read_bytes(), other.read_text()) == (before, "mine")
    cli("export", toy, other, "--overwrite")
    assert len(semsim.load(other)) == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["out"], "name the format"),
        (["out", "--format", "glov"], "Did you mean 'glove'"),
        (["out.txt", "--precision", "int8"], "no option 'precision'"),
        (["out.safetensors", "--precision", "int4"], "int8"),
        (["out.safetensors.gz"], "not compressed"),
    ],
)
def test_a_bad_export_writes_nothing(cli, toy, tmp_path, arguments, message):
    assert message in cli("export", toy, tmp_path / arguments[0], *arguments[1:], status=2).stderr
    assert list(tmp_path.iterdir()) == [toy]


def test_a_plugin_adds_a_format(cli, toy, tmp_path):
    (tmp_path / "npz.py").write_text(NPZ_PLUGIN)
    plugin = ["--plugin", tmp_path / "npz.py"]
    cli("export", toy, tmp_path / "toy.npz", *plugin)
    assert rows(cli("neighbors", tmp_path / "toy.npz", "muž", *plugin)) == rows(cli("neighbors", toy, "muž"))


def test_no_query_imports_numba(ngram_run, toy, topics):
    word = topics[0][0]
    calls = [["neighbors", str(toy), "muž"], ["classes", str(toy), "2"]]
    calls += [[name, str(ngram_run), word, word.upper() + "x"] for name in ("neighbors", "pieces", "vectors", "plot")]
    script = f"""
import sys, semsim.cli
for call in {calls}:
    assert not semsim.cli.main(call, standalone_mode=False)
sys.exit("numba" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], stdout=subprocess.DEVNULL).returncode == 0
