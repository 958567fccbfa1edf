import re
from pathlib import Path

import pytest

import semsim
from semsim.hookspecs import Hooks
from semsim.registry import installed
from semsim.testing.samples import topic_lines, topics

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "plugins" / "semsim-example"
TUTORIAL = ROOT / "docs" / "plugins.md"

needs_example = pytest.mark.skipif(
    "successor" not in installed().names("stemmer"), reason="needs `pip install ./plugins/semsim-example`"
)


def test_the_tutorial_shows_every_file_of_the_example():
    shown = re.findall(r"^`([\w/.]+)`:\n\n```\w+\n(.*?)^```$", TUTORIAL.read_text(encoding="utf-8"), re.M | re.S)
    files = [EXAMPLE / "pyproject.toml", *EXAMPLE.glob("[!.]*/*.py")]
    assert dict(shown) == {path.relative_to(EXAMPLE).as_posix(): path.read_text(encoding="utf-8") for path in files}


def test_the_reference_lists_every_hook():
    listed = re.findall(r"^\| `(semsim_\w+)` ", TUTORIAL.read_text(encoding="utf-8"), re.M)
    assert sorted(listed) == sorted(name for name in vars(Hooks) if name.startswith("semsim_"))


@needs_example
def test_one_line_swaps_the_stemmer(cli, small, tmp_path):
    semsim.run({"extends": "stemfix", "stemmer": "successor"}, topic_lines(), tmp_path, small)
    root = topics()[0][0]
    assert cli("stem", tmp_path, f"{root}ovi", "gawoxem").stdout == f"{root}/ovi\ngawoxem/\n"


@needs_example
def test_one_line_swaps_the_decomposer(small, tmp_path):
    semsim.run({"extends": "wordgramprojected", "model": {"inputs": ["word", "syllable"]}}, "demo-cs", tmp_path, small)
    assert semsim.load(tmp_path).composer.pieces("malaxyx") == ["ma", "la"]
