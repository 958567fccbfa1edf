import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim import SemsimError
from semsim.recipes.files import bundled_recipes
from semsim.recipes.merging import parse_settings
from semsim.recipes.syntax import dump_yaml, parse_yaml
from semsim.registry import installed
from semsim.runner import build_job, filled_recipe


def filled(recipe, *settings, corpus=None):
    return filled_recipe(build_job(recipe, corpus, parse_settings(settings), installed()), installed())


@pytest.fixture
def saved(tmp_path):
    def save(text, name="recipe.yaml"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", bundled_recipes())
def test_a_filled_recipe_is_a_recipe_that_fills_to_itself(name, saved):
    assert filled(saved(dump_yaml(filled(name)))) == filled(name)


def test_extends_merges_sections_and_replaces_components(saved):
    saved("extends: wordgramprojected\nmodel: {architecture: {basic: {final: word}}}", "parent.yaml")
    recipe = filled(saved("extends: parent\nmodel: {architecture: {separated: {}}}\ntraining: {window: 2}"))
    assert recipe["model"]["architecture"] == {"separated": {"final": "all"}}
    assert (recipe["training"]["window"], recipe["training"]["negative"], recipe["model"]["dim"]) == (2, 10, 300)


def test_a_recipe_may_extend_the_bundled_one_of_its_own_name(saved):
    assert filled(saved("extends: word2vec\nlanguage: en", "word2vec.yaml"))["model"]["inputs"] == ["word"]


def test_set_reaches_into_lists_and_components():
    recipe = filled("wordgramprojected", "model.inputs.1.ngram.size=3", "tokenizer.partial.lowercase=false")
    assert recipe["model"]["inputs"][1]["ngram"]["size"] == 3
    assert recipe["tokenizer"] == {"partial": {"lowercase": False}}


def test_a_corpus_of_ones_own_leaves_out_the_demo_tests(topic_corpus):
    assert filled("word2vec")["evaluate"] and not filled("word2vec", corpus=str(topic_corpus))["evaluate"]


def test_scalars_read_as_people_mean_them(saved):
    recipe = filled(saved("language: no\ntraining: {sample: 1e-4, min_count: 1e2, rate: 1}"))
    assert recipe["language"] == "no"
    assert [recipe["training"][key] for key in ("sample", "min_count", "rate")] == [1e-4, 100, 1.0]


def test_a_recipe_as_people_save_it_equals_the_clean_one(saved):
    clean = filled(saved("training:\n  window: 3\n"))
    assert filled(saved("\ufeff# title\r\n\r\ntraining:\r\n\xa0\xa0window:\xa03\r\n\r\n")) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trainig: {}", "unknown key 'trainig'. Did you mean 'training'?"),
        ("Training: {}", "Did you mean 'training'?"),
        ("epochs: 3", "Did you mean 'training.epochs'?"),
        ("training: {dim: 3}", "Did you mean 'model.dim'?"),
        ("training: {language: en}", "belongs at the recipe's top level"),
        ("vector_size: 3", "Did you mean 'model.dim'?"),
        ("training: {workers: 3}", "Did you mean 'threads'?"),
        ("tokenizer: {lowercase: false}", "tokenizer.partial.lowercase"),
        ("model: {inputs: [{ngram: 3, max_size: 5}]}", "model.inputs.0.ngram.max_size"),
        ("extends: ~nobody-at-all/recipe", "no such file"),
        ("model: {inputs: [{ngram: {sise: 3}}]}", "model.inputs.0.ngram: unknown key 'sise'. Did you mean 'size'?"),
        ("model: {inputs: [ngrams]}", "unknown decomposer 'ngrams'. Did you mean 'ngram'?"),
        ("model: {inputs: [word, ngram]}", "takes 1 of `inputs`, not 2"),
        ("model: {architecture: projected, inputs: [word, ngram], dim: 1}", "model.dim must be at least 2"),
        ("model: {dim: 3.7}", "model.dim: expected a whole number, got 3.7"),
        ("model: {dim: true}", "expected a whole number"),
        ("model: {dim: 1e30}", "must be at most 100,000"),
        ("keep_checkpoint: 'false'", "expected true or false"),
        ("training: {objective: skip-gram}", "Did you mean 'skipgram'?"),
        ("training: {threads: many}", "expected a whole number or auto"),
        ("training: {negative: 0}", "must be at least 1, unless"),
        ("training:\n  rate: 0,025", "decimal point"),
        ("training: {rate: 0,025}", "decimal point"),
        ("training: {rate: 1e999}", "expected a number"),
        ("evaluate: [{lemmas: demo-cs}]", "none of model.inputs uses one"),
        ("encoding: klingon", "unknown encoding"),
        ("evaluate: [{analogy: missing.txt}]", "no file matches missing.txt"),
        ("language: cs\nlanguage: en", "line 2: 'language' is set twice"),
        ("training:\n\twindow: 3", "line 2"),
        ("extends: recipe", "extends itself"),
        ("extends: word2vek", "Did you mean 'word2vec'?"),
        ("", "is not a recipe"),
        ("language: !!python/object/apply:os.getcwd []", "line 1"),
        ("a: &a [*a]", "more than 100,000 values"),
        ("a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)), "100,000 values"),
        ("a: " + "[" * 5000, "nested deeper than 32"),
        ("#" * 300_000, "larger than a recipe may be"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_recipe_is_refused_with_its_cause(saved, text, message):
    with pytest.raises(SemsimError) as refusal:
        filled(saved(text))
    assert message in str(refusal.value)


scalars = (
    st.text("ano01e-._~ ž", max_size=5) | st.integers(-99, 99) | st.floats(-1e30, 1e30) | st.none() | st.booleans()
)


@given(st.dictionaries(st.text("no1e", min_size=1), scalars | st.lists(scalars)))
def test_written_yaml_reads_back(data):
    assert parse_yaml(dump_yaml(data), "test") == data


def test_check_prints_a_recipe_and_an_estimate(cli, topic_corpus):
    printed = cli("check", "wordgramprojected", "--corpus", topic_corpus).stdout
    assert parse_yaml(printed, "check") == filled("wordgramprojected", corpus=str(topic_corpus))
    assert "of memory" in printed.splitlines()[-1]


@pytest.mark.parametrize(
    "arguments",
    [
        ["word2vec", "--corpus", "a.txt", "b.txt", "--set", "language=en"],
        ["--corpus", "a.txt", "--corpus", "b.txt", "word2vec"],
    ],
)
def test_a_glob_that_the_shell_expanded_is_the_corpus(cli, saved, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    paths = [str(saved("a b", name)) for name in ("a.txt", "b.txt")]
    assert parse_yaml(cli("check", *arguments).stdout, "check")["corpus"] == paths
