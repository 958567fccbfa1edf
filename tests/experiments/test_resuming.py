"""A grid's folder survives being stopped at any moment."""

import json
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

import semsim
from semsim import SemsimError

VARIANTS = [{"recipe": "word2vec", "training.epochs": 1}, {"name": "wild", "training.rate": 1e6}, "ngram-word"]
RECIPE = {"grid": {"variants": VARIANTS}}


def scores(rows):
    return [{key: value for key, value in row.items() if key not in ("seconds", "megabytes")} for row in rows]


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("[!.]*") if path.is_file())


def stop_at_second_training(stages, error=KeyboardInterrupt):
    def interrupt(name):
        if name == "train" and stages.started.count("train") == 2:
            raise error

    stages.on_start = interrupt


def test_resumes_from_the_state_after_every_rename_and_deletion(quick, tmp_path, monkeypatch):
    """Each copy of the folder is what `kill -9` would have left, here while an earlier run is being replaced."""
    out, copies, one_at_a_time = tmp_path / "out", [], threading.RLock()
    semsim.run({"grid": {"variants": ["ngram"]}}, out=out, overrides=quick)
    (out / "variants/ngram/notes.txt").write_text("mine")

    def copying(change):
        def changed(path, *arguments, **options):
            with one_at_a_time:  # the checkpoint and the model are written at once
                existed = path.exists()
                result = change(path, *arguments, **options)
                if existed and path.is_relative_to(out):
                    copies.append(tmp_path / f"copy{len(copies)}" / "out")
                    with suppress(shutil.Error):  # the other writer's temporary file may go meanwhile
                        shutil.copytree(out, copies[-1])
            return result

        return changed

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copying(Path.replace))
        patch.setattr(Path, "unlink", copying(Path.unlink))
        expected = scores(semsim.run(RECIPE, out=out, overrides=quick, overwrite=True))
    assert "variants/ngram/notes.txt" in files(out)
    assert "variants/ngram/results.json" not in files(out)
    assert len(copies) > 40
    for copy in copies:
        assert json.loads((copy / "results.json").read_text())["variants"]
        assert scores(semsim.run(RECIPE, out=copy, overrides=quick, resume=True)) == expected, copy
        assert files(copy) == files(out), copy


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_resumes_after_a_real_kill(cli, start_process, quick_arguments, tmp_path):
    arguments = ["run", "compare-seeds", *quick_arguments, "--set", "training.epochs=8", "--out", tmp_path]
    process = start_process(*arguments)
    next(line for line in process.stderr if line.startswith("[3/10]"))
    process.kill()
    process.wait()
    first = (tmp_path / "unfinished/variants/word2vec/results.json").read_bytes()
    assert "--resume" in cli(*arguments, status=2).stderr
    cli(*arguments, "--resume")
    assert (tmp_path / "variants/word2vec/results.json").read_bytes() == first
    assert [row["runs"] for row in json.loads((tmp_path / "results.json").read_text())["variants"]] == [5, 5]


def test_finished_variants_are_not_trained_again(quick, stages, tmp_path):
    stop_at_second_training(stages)
    with pytest.raises(KeyboardInterrupt):
        semsim.run(RECIPE, out=tmp_path, overrides=quick, plugins=[stages])
    semsim.run(RECIPE, out=tmp_path, overrides={**quick, "training.threads": 2}, plugins=[stages], resume=True)
    assert stages.started.count("train") == 4  # word2vec, wild twice, ngram


def test_a_changed_corpus_or_grid_is_not_mixed_in(quick, stages, tmp_path):
    corpus = quick["corpus"] = shutil.copy(quick["corpus"], tmp_path / "corpus.txt")
    stop_at_second_training(stages)
    with pytest.raises(KeyboardInterrupt):
        semsim.run(RECIPE, out=tmp_path / "out", overrides=quick, plugins=[stages])
    for change in ({"training.window": 4}, {"grid.repeats": 2}, {"grid.variants": [*VARIANTS, "ngram"]}):
        with pytest.raises(SemsimError, match="cannot resume"):
            semsim.run(RECIPE, out=tmp_path / "out", overrides=quick | change, resume=True)
    corpus.write_bytes(corpus.read_bytes() + b"more\n")
    with pytest.raises(SemsimError, match=r"corpus\.txt has changed"):
        semsim.run(RECIPE, out=tmp_path / "out", overrides=quick, resume=True)


def test_a_changed_saved_part_is_not_mixed_in(quick, stages, tmp_path):
    semsim.run("word2vec", out=tmp_path / "saved", overrides=quick)
    parts = [{"saved": tmp_path / "saved"}, "ngram"]
    recipe = {"job": "combination", "parts": parts, "grid": {"repeats": 2}}
    stop_at_second_training(stages)
    with pytest.raises(KeyboardInterrupt):
        semsim.run(recipe, out=tmp_path / "out", overrides=quick, plugins=[stages])
    semsim.run("word2vec", out=tmp_path / "saved", overrides=quick | {"training.seed": 9}, overwrite=True)
    with pytest.raises(SemsimError, match=r"saved.model\.safetensors has changed"):
        semsim.run(recipe, out=tmp_path / "out", overrides=quick, resume=True)


def test_a_part_that_stopped_a_combination_is_tried_again(quick, stages, tmp_path):
    stop_at_second_training(stages, SemsimError("too little memory"))
    with pytest.raises(SemsimError, match="the part word2vec failed: too little memory"):
        semsim.run("ngram-word", out=tmp_path, overrides=quick, plugins=[stages])
    assert semsim.run("ngram-word", out=tmp_path, overrides=quick, plugins=[stages], resume=True).vector_size == 40
    assert stages.started.count("train") == 3
