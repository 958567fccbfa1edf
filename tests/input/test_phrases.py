import random
import subprocess
import sys
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import semsim
from semsim.context import Context
from semsim.corpus import encoded
from semsim.corpus.input import Corpus
from semsim.corpus.preparing import TokenizedInput
from semsim.recipes.building import build_options
from semsim.registry import installed
from semsim_builtin.stages.phrases import Phrases


def word2phrase(lines, threshold, min_count):
    words = Counter(word for line in lines for word in line)
    pairs = Counter(pair for line in lines for pair in pairwise(line))

    def joined(rest):
        while rest:
            pair = tuple(rest[:2])
            score = (pairs[pair] - min_count) * words.total() / (words[pair[0]] * words[pair[-1]])
            size = 2 if score > threshold else 1
            yield "_".join(rest[:size])
            rest = rest[size:]

    return [list(joined(line)) for line in lines]


def rewritten(lines, **options):
    recipe = {
        "corpus": Corpus.from_python(lines, installed()),
        "tokenizer": "whitespace",
        "stages": {"phrases": options},
    }
    job = build_options(TokenizedInput, recipe, installed())
    return job.prepare_corpus(Context()), job.stages[0]


def check_against_plain_python(lines, thresholds, min_count):
    corpus, stage = rewritten(lines, thresholds=thresholds, min_count=min_count)
    expected = lines
    for threshold in thresholds:
        expected = word2phrase(expected, threshold, min_count)
    assert [line.split() for line in b"".join(corpus.text()).decode().splitlines()] == expected
    counts = Counter(word for line in expected for word in line)
    assert list(zip(corpus.words, corpus.counts, strict=True)) == list(counts.items())
    assert list(map(stage.rewrite_tokens, lines)) == expected
    return counts


@given(
    st.lists(st.lists(st.sampled_from(["a", "b", "č", "a_b", "d"]), min_size=1, max_size=12), min_size=1, max_size=12),
    st.lists(st.sampled_from([0.1, 0.5, 1, 2]), min_size=1, max_size=3),
    st.integers(0, 2),
    st.integers(2, 9),
)
def test_it_joins_what_plain_python_joins_wherever_blocks_end(lines, thresholds, min_count, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoded, "BLOCK_TOKENS", block)
        check_against_plain_python(lines, thresholds, min_count)


@pytest.fixture(scope="module")
def towns():
    rng = random.Random(0)
    words = [f"slovo{number}" for number in range(1500)]
    weights = [1 / rank for rank in range(1, 1501)]
    lines = [rng.choices(words, weights, k=20) for _ in range(2000)]
    for line in lines[:40]:
        line[5:5] = rng.choice([["hradec", "králové"], ["ústí", "nad", "labem"]])
    return lines


def test_the_defaults_find_planted_phrases_while_the_table_grows(towns, monkeypatch):
    monkeypatch.setattr(encoded, "BLOCK_TOKENS", 1000)
    counts = check_against_plain_python(towns, [200, 100], 5)
    assert {word for word in counts if "_" in word} == {"hradec_králové", "ústí_nad_labem"}


def test_punctuation_joins_only_when_asked():
    lines = [["(", "ods", ")"]] * 9
    assert rewritten(lines, thresholds=1)[0].words == ["(", "ods", ")"]
    assert rewritten(lines, thresholds=1, punctuation=True)[0].words == ["(_ods", ")"]


def test_a_second_run_comes_from_the_cache_with_its_state(towns, monkeypatch):
    first, _ = rewritten(towns, thresholds=150)
    monkeypatch.setattr(Phrases, "fit", None)
    second, stage = rewritten(towns, thresholds=150)
    assert second.key == first.key
    assert stage.rewrite_tokens(["hradec", "králové"]) == ["hradec_králové"]


def test_pairs_learnt_elsewhere_apply_to_a_new_corpus(towns):
    corpus, _ = rewritten([["hradec", "králové", "nad", "orlicí"]])
    assert corpus.words == ["hradec", "králové", "nad", "orlicí"]
    _, stage = rewritten(towns)
    assert stage.rewrite(corpus, Context()).words == ["hradec_králové", "nad", "orlicí"]


def test_a_saved_model_joins_phrases_in_queries_without_numba(towns, small, tmp_path):
    semsim.run("phrases", [" ".join(line) for line in towns], tmp_path / "run", small)
    script = (
        "import sys, semsim; model = semsim.load(sys.argv[1]);"
        "assert model.tokenize('Z Ústí nad Labem, Ústí') == ['z', 'ústí_nad_labem', ',', 'ústí'];"
        "assert (model['Hradec Králové'] == model.vectors[model.key_to_index['hradec_králové']]).all();"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "run"], check=True)


@pytest.mark.parametrize("thresholds", [[], [100, 0]])
def test_thresholds_that_make_no_sense(thresholds):
    with pytest.raises(semsim.SemsimError, match="threshold"):
        rewritten([["a"]], thresholds=thresholds)
