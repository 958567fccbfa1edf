import csv
import json
import statistics

import attrs
import pytest
import yaml

import semsim
from semsim import Component, SemsimError, hookimpl
from semsim.job import Job, Outcome


def grid(*variants, **options):
    return {"grid": {"variants": list(variants), **options}}


def filled(folder, row):
    return yaml.safe_load((folder / row["folders"].split()[0] / "recipe.yaml").read_text(encoding="utf-8"))


def test_rows_are_the_mean_and_spread_of_lone_runs(quick, tmp_path):
    quick |= {"model.dim": 4, "training.rate": 1e-9}  # untrained, so the scores follow the seed
    (row,) = semsim.run(grid("stemfix", repeats=3), overrides={**quick, "training.seed": 5})
    scores = []
    for seed in (5, 6, 7):
        semsim.run("stemfix", out=tmp_path / str(seed), overrides={**quick, "training.seed": seed})
        scores.append(json.loads((tmp_path / str(seed) / "results.json").read_text())["analogy"][0]["total"])
    assert len(set(scores)) > 1
    assert (row["analogy"], row["analogy sd"]) == pytest.approx((statistics.mean(scores), statistics.stdev(scores)))
    assert (row["runs"], row["epochs"], row["analogy seen"]) == (3, 2, pytest.approx(0.8))


def test_variants_win_over_the_command_line_which_wins_over_recipes(cli, quick_arguments, tmp_path):
    recipe = grid("wordgram", {"recipe": "ngram-word", "model.dim": 8}, vary={"training": {"negative": [2, 3]}})
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(recipe))
    out = tmp_path / "out"
    shown = cli("run", tmp_path / "mine.yaml", *quick_arguments, "--set", "language=en", "--out", out).stdout
    rows = list(csv.DictReader((out / "comparison.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[3]["variant"] == "ngram-word, model.dim=8, training.negative=3"
    assert all(row["variant"] in shown and row["variant"] in (out / "report.html").read_text() for row in rows)
    recipes = [filled(out, row) for row in rows]
    assert [(one["model"]["dim"], one["training"]["negative"]) for one in recipes] == [(20, 2), (20, 3), (8, 2), (8, 3)]
    assert {(one["language"], one["training"]["epochs"], one["corpus"]) for one in recipes} == {
        ("en", 1, str(quick_arguments[1]))
    }


def test_the_filled_recipe_is_the_same_grid_and_still_takes_a_corpus(cli, quick_arguments, topic_corpus, tmp_path):
    first = cli("check", "compare-all", *quick_arguments).stdout
    (tmp_path / "filled.yaml").write_text(first, encoding="utf-8")
    again = cli("check", tmp_path / "filled.yaml", "--corpus", topic_corpus).stdout
    assert again == first.replace(str(quick_arguments[1]), str(topic_corpus))


def test_recipes_are_found_beside_the_grid(cli, tmp_path):
    (tmp_path / "word2vec.yaml").write_text("grid: {variants: [word2vec, narrow]}")
    (tmp_path / "narrow.yaml").write_text("{extends: ngram, model: {dim: 7}}")
    assert "model.dim: 7" in cli("check", tmp_path / "word2vec.yaml").stdout


def test_one_shared_key_may_replace_part_of_every_model(cli):
    changes = ["--set", "grid.variants=[wordgramprojected, wordgrambasic]", "--set", "model.inputs=[word, stem]"]
    recipe = yaml.safe_load(cli("check", "compare-main", *changes).stdout)
    assert list(recipe["model"]["inputs"][1]) == ["stem"]
    assert recipe["grid"]["variants"][0]["model.architecture"] == {"projected": {"predict": "words"}}


def test_equal_parts_train_once_and_no_model_is_kept(quick, stages, tmp_path):
    recipe = grid({"recipe": "word2vec", "training.epochs": 1}, "ngram-word", {"recipe": "ngram-word", "method": "sum"})
    rows = semsim.run(recipe, out=tmp_path, overrides=quick, plugins=[stages])
    assert (stages.started.count("train"), stages.started.count("encode")) == (2, 1)
    assert rows[1]["seconds"] == rows[2]["seconds"] > rows[0]["seconds"]
    assert list(tmp_path.rglob("*.safetensors")) == []


def test_models_are_kept_on_request(quick, tmp_path):
    (row,) = semsim.run(grid("ngram", keep_models=True), out=tmp_path, overrides=quick)
    assert semsim.load(tmp_path / row["folders"]).vector_size == 20


def test_a_stream_serves_every_variant(cli, small, inflected_corpus, tmp_path):
    text = inflected_corpus.read_text(encoding="utf-8")
    rows = semsim.run(grid("word2vec", "ngram-word", repeats=2), iter(text.splitlines()), overrides=small)
    assert [row["runs"] for row in rows] == [2, 2]
    cli("run", "compare-seeds", "--corpus", "-", "--set", "model.dim=4", "--out", tmp_path, input=text)
    assert "failed" not in (tmp_path / "report.html").read_text()
    with pytest.raises(SemsimError, match="read only once"):
        semsim.run("compare-preprocessing", iter(text.splitlines()))


def test_a_failed_variant_is_reported_and_the_rest_go_on(quick, tmp_path):
    recipe = grid(
        {"name": "empty", "training.min_count": 10**6},
        {"name": "fine"},
        {"name": "wild", "training.rate": 1e6},
        {"name": "wild part", "recipe": "ngram-word", "training.rate": 1e6},
    )
    empty, fine, wild, part = semsim.run(recipe, out=tmp_path, overrides=quick)
    assert (fine["runs"], fine["failures"]) == (1, "")
    assert (wild["runs"], wild["analogy"], empty["runs"]) == (0, None, 0)
    assert "diverged" in wild["failures"]
    assert "the part ngram failed: training diverged" in part["failures"]
    assert "diverged" in (tmp_path / "report.html").read_text()


def test_nothing_is_left_if_every_variant_fails(quick, tmp_path):
    with pytest.raises(SemsimError, match=r"every variant failed.*diverged"):
        semsim.run(grid("ngram"), out=tmp_path / "out", overrides={**quick, "training.rate": 1e6})
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (grid("ngram", {"name": "last", "training.windw": 3}), "variant 'last'.*Did you mean 'window'"),
        (grid("ngram", "wrd2vec"), "Did you mean 'word2vec'"),
        (grid("ngram", {"recipe": "wordgramprojected", "model.dim": 1}), "must be at least 2"),
        (grid("ngram", {"evaluate": [{"analogy": __file__}]}), "test_grid.py"),
        (grid("ngram", "ngram"), "two variants are named"),
        (grid("ngram", 5), "expected a name or a path"),
        ({"extends": "word2vec", **grid({}, "word2vec")}, "would be the same run"),
        ({"extends": "word2vec", **grid("ngram")}, "nothing would be left of the model ngram"),
        ({"extends": "word2vec", **grid({}, "ngram-word")}, "nothing would be left of the model ngram"),
        (grid({"recipe": "ngram-word", "parts": ["ngram-word", "ngram"]}), "ngram-word cannot be a variant or a part"),
        (grid({"recipe": "ngram-word", "parts": [None, "ngram"]}), "parts.0: the part is empty"),
        (grid(), "give `variants`"),
        (grid(vary={"training.window": 5}), "expected a list of values"),
        (grid(vary={"training.window": range(1, 100), "model.dim": range(1, 100)}), "at most 2,000 runs"),
        (grid("ngram", repeats=0), "grid.repeats: must be at least 1"),
    ],
)
def test_mistakes_stop_it_before_any_work(recipe, message, quick, stages):
    with pytest.raises(SemsimError, match=message):
        semsim.run(recipe, overrides=quick, plugins=[stages])
    assert stages.started == []


@attrs.define
class Square(Job):
    side: int = 1

    def run(self, context):
        return Outcome(None, {}, headline={"=area": -(self.side**2)})

    def reopen(self, folder, registry):
        return None


class SquarePlugin:
    @hookimpl
    def semsim_jobs(self):
        return [Component("square", Square)]


def test_any_job_and_any_names(tmp_path):
    names = ["=1+1", "../../up", "a/b", "A b", "@čau"]
    recipe = {"job": "square", **grid(*({"name": name, "side": side} for side, name in enumerate(names)))}
    semsim.run(recipe, out=tmp_path, plugins=[SquarePlugin()])
    rows = list(csv.DictReader((tmp_path / "comparison.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["variant"] for row in rows] == ["'=1+1", "../../up", "a/b", "A b", "'@čau"]
    assert [float(row["'=area"]) for row in rows] == [0, -1, -4, -9, -16]
    assert "<td>-16</td>" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert {path.name for path in (tmp_path / "variants").glob("*/")} == {"1-1", "up", "a-b", "a-b-2", "čau"}
    with pytest.raises(SemsimError, match="this job has none"):
        semsim.run({"job": "square", **grid(repeats=2)}, plugins=[SquarePlugin()])
