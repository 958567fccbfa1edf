import ast
import subprocess
import sys
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

import numpy as np
import pytest

import semsim
from semsim.registry import Registry

HALVES = """
import attrs, semsim
from semsim.protocols import Decomposer

@attrs.frozen
class Halves(Decomposer):
    "A word's two ends."
    length: int = 3

    def pieces(self, word):
        return [word[: self.length] + "-", "-" + word[-self.length :]]

@semsim.hookimpl
def semsim_decomposers():
    return [semsim.Component("halves", Halves)]
"""


@pytest.fixture
def plugin(tmp_path):
    def write(source):
        (tmp_path / "mine.py").write_text(source)
        return tmp_path / "mine.py"

    return write


def test_a_model_answers_for_known_words_without_its_plugin(plugin, topics, topic_corpus, small, tmp_path):
    options = small | {"model.inputs": ["word", "halves"]}
    trained = semsim.run("wordgramprojected", topic_corpus, tmp_path / "run", options, plugins=[plugin(HALVES)])
    known, unseen = topics[0][0], topics[0][0] + "x"
    assert trained[unseen].any()
    loaded = semsim.load(tmp_path / "run")
    np.testing.assert_array_equal(loaded[known], trained[known])
    with pytest.raises(semsim.SemsimError, match="halves"):
        loaded[unseen]


def test_plugins_lists_options_and_origins(cli, plugin):
    listing = cli("plugins", "decomposers", "--plugin", plugin(HALVES)).stdout
    assert "mine.py)  A word's two ends." in listing and "length: 3" in listing
    assert "Error" not in cli("plugins").stdout


def test_a_name_defined_twice_is_an_error(plugin):
    with pytest.raises(semsim.SemsimError, match="defined by both"):
        Registry([plugin(HALVES.replace('"halves"', '"ngram"'))]).find("decomposer", "ngram")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import absent_module", "absent_module"),
        ("SEMSIM_API = 99", "needs plugin API 99"),
        (HALVES.replace("semsim_decomposers", "semsim_decomposer"), "unknown hook"),
        (HALVES.replace('semsim.Component("halves", Halves)', "Halves"), "must return semsim.Component"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_plugin_is_reported_and_the_rest_load(source, cause, plugin, monkeypatch):
    monkeypatch.syspath_prepend(plugin(source).parent)
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    points = [EntryPoint("a-broken-one", "mine", "semsim"), *entry_points(group="semsim")]
    monkeypatch.setattr("semsim.registry.entry_points", lambda group: points)
    registry = Registry()
    (problem,) = registry.problems
    assert "a-broken-one" in problem and cause in problem
    assert "ngram" in registry.names("decomposer")


def test_the_core_never_imports_a_built_in():
    for path in Path(semsim.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "semsim_builtin" not in ast.unparse(node), path


@pytest.mark.parametrize(("arguments", "unwanted"), [(["--help"], "numpy"), (["check", "wordgramprojected"], "numba")])
def test_quick_commands_skip_heavy_imports(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "semsim", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert " click\n" in imports and f" {unwanted}\n" not in imports
