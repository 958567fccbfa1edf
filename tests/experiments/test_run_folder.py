"""A run's folder never costs the user a file."""

import json
from pathlib import Path

import numpy as np
import pytest

from semsim import SemsimError
from semsim.run_folder import RunFolder


def write(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def run(path, *names, results=None, resume=False, overwrite=False):
    folder = RunFolder(path)
    with folder.working({"job": "any"}, resume=resume, overwrite=overwrite) as unfinished:
        for name in names:
            write(unfinished / name, "made")
        folder.finish(results or {})


def test_overwriting_replaces_the_earlier_runs_files_alone(tmp_path):
    run(tmp_path, "old.txt", "variants/a/old.txt", "variants/b/old.txt")
    write(tmp_path / "variants/a/notes.txt")
    with pytest.raises(SemsimError, match="holds a finished run"):
        run(tmp_path)
    run(tmp_path, "old.txt", "variants/a/new.txt", overwrite=True)
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.txt")}
    assert left == {"old.txt", "variants/a/new.txt", "variants/a/notes.txt"}


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize(
    "name", ["recipe.yaml", "results.json", "report.html", "model.safetensors", "unfinished", "unfinished/mine.txt"]
)
def test_a_file_that_every_run_would_replace_stops_it_at_once(name, overwrite, tmp_path):
    write(tmp_path / name)
    with pytest.raises(SemsimError, match="hoose another --out"):
        run(tmp_path, "made.txt", overwrite=overwrite)
    assert (tmp_path / name).read_text() == "mine"
    assert list(tmp_path.rglob("made.txt")) == []


@pytest.mark.parametrize(
    ("mine", "made"), [("words.tsv", "words.tsv"), ("parts", "parts/a/b"), ("words.tsv/mine", "words.tsv")]
)
def test_any_other_file_in_the_way_costs_neither_it_nor_the_work(mine, made, tmp_path):
    out = tmp_path / "out"
    write(out / mine)
    with pytest.raises(SemsimError, match="move that away, and pass --resume"):
        run(out, made, overwrite=True)
    assert (out / mine).read_text() == "mine"
    (out / Path(mine).parts[0]).rename(tmp_path / "moved")
    RunFolder(out).finish_publishing()
    assert (out / made).read_text() == "made"


def test_a_run_killed_while_moving_up_can_be_overwritten(tmp_path):
    run(tmp_path, "a.txt")
    (tmp_path / "unfinished").mkdir()
    (tmp_path / "results.json").rename(tmp_path / "unfinished/results.json")
    run(tmp_path, "b.txt", overwrite=True)
    assert [path.name for path in tmp_path.glob("*.txt")] == ["b.txt"]


def test_a_resume_first_frees_the_space_of_half_written_files(tmp_path):
    write(tmp_path / "unfinished/recipe.yaml", "job: any")
    write(half_written := tmp_path / "unfinished/variants/a/unfinished/.1234.checkpoint.safetensors")
    with RunFolder(tmp_path).working({"job": "any"}, resume=True, overwrite=False):
        assert not half_written.exists()


def test_overwriting_and_resuming_mean_the_same_default_folder(tmp_path, monkeypatch):
    """A refused resume advises --overwrite, which must not hit an older run."""
    monkeypatch.chdir(tmp_path)
    assert RunFolder.for_recipe("x", resume=False, overwrite=True).path.name == "x"
    run(Path("runs/x"))
    run(Path("runs/x-2"))
    flags = [(True, False), (False, True), (False, False)]
    names = [RunFolder.for_recipe("x", resume=resume, overwrite=overwrite).path.name for resume, overwrite in flags]
    assert names == ["x-2", "x-2", "x-3"]


def test_results_may_hold_numpys_figures(tmp_path):
    run(tmp_path, results={"score": np.float32(0.5), "counts": np.arange(2)})
    results = json.loads((tmp_path / "results.json").read_text())
    assert (results["score"], results["counts"]) == (0.5, [0, 1])
