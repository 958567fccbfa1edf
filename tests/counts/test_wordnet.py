"""The WordNet baseline of the similarity test."""

import json

import numpy as np
import pytest

from semsim import Model, SemsimError
from semsim_builtin.wordnet import DEBIAN_FOLDER, open_wordnet

pytest.importorskip("nltk")

SENSES = [
    ("thing", None),
    ("animal", 0),
    ("dog hound", 1),
    ("cat", 1),
    ("food", 0),
    ("hot_dog dog", 4),
    ("bread", 4),
]
"""Words, and the place of their hypernym."""
LINE = 100


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, index = tmp_path_factory.mktemp("wordnet"), {}
    for part in ("noun", "verb", "adj", "adv"):
        for name in (f"data.{part}", f"index.{part}", f"{part}.exc"):
            (folder / name).touch()
    lines = []
    for at, (words, parent) in enumerate(SENSES):
        lemmas = " ".join(f"{word} 0" for word in words.split())
        pointers = "000" if parent is None else f"001 @ {parent * LINE:08} n 0000"
        lines.append(f"{at * LINE:08} 03 n {len(words.split()):02} {lemmas} {pointers} | a gloss".ljust(LINE - 1))
        for word in words.split():
            index.setdefault(word, []).append(f"{at * LINE:08}")
    (folder / "data.noun").write_text("\n".join(lines) + "\n", newline="\n")
    entries = (f"{word} n {len(senses)} 0 {len(senses)} 0 {' '.join(senses)}\n" for word, senses in index.items())
    (folder / "index.noun").write_text("".join(entries))
    return folder


@pytest.mark.parametrize(
    ("first", "second", "path", "wup"),
    [
        ("dog", "hound", 1, 1),
        ("Dogs", "cat", 1 / 3, 2 * 2 / (3 + 3)),
        ("dog", "bread", 1 / 3, 2 * 2 / (3 + 3)),
        ("hot dog", "cat", 1 / 5, 2 * 1 / (3 + 3)),
        ("animal", "cat", 1 / 2, 2 * 2 / (2 + 3)),
        ("dog", "unknown", None, None),
    ],
)
def test_measures_by_hand(first, second, path, wup, folder):
    wordnet = open_wordnet(folder)
    assert [wordnet.word_similarity(first, second, name) for name in ("path", "wup")] == pytest.approx([path, wup])


def test_stands_beside_the_model(folder, tmp_path, cli):
    (pairs := tmp_path / "pairs.txt").write_text("dog hound 9\ndog cat 6\ncat bread 1\ncat pet 7\nanimal cat 8\n")
    angles = {"dog": 0, "hound": 1.2, "cat": 0.5, "bread": 0.6, "pet": 3}
    Model(list(angles), np.float32([[np.cos(x), np.sin(x)] for x in angles.values()])).save(tmp_path / "m.safetensors")
    arguments = (
        "eval",
        tmp_path / "m.safetensors",
        "--similarity",
        pairs,
        "--wordnet",
        "path",
        "--wordnet-folder",
        folder,
    )
    (result,) = json.loads(cli(*arguments, "--json").stdout)["similarity"]
    baseline, shared = result["wordnet"], result["wordnet"]["shared"]
    assert (result["seen"], baseline["seen"], shared["model"]["seen"]) == (4, 4, 3)
    assert [part["spearman"] for part in (baseline, shared["wordnet"], shared["model"])] == pytest.approx([1, 1, -1])
    assert "WordNet path" in cli(*arguments).stdout


def test_names_what_is_missing(tmp_path):
    with pytest.raises(SemsimError, match="wordnet-base"):
        open_wordnet(tmp_path)
    (tmp_path / "data.noun").touch()
    with pytest.raises(SemsimError, match="cannot read the WordNet"):
        open_wordnet(tmp_path)


@pytest.mark.skipif(not DEBIAN_FOLDER.is_dir(), reason="needs wordnet-base")
def test_debians_wordnet():
    similarity = open_wordnet().word_similarity
    assert similarity("car", "automobile", "path") == 1
    assert similarity("geese", "duck", "wup") > similarity("geese", "noon", "wup")
    assert similarity("buy", "purchased", "path") == 1
