import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semsim
from semsim.errors import SemsimError
from semsim.stems import marked_spellings, stems_of, suffix_of
from semsim.testing.samples import topic_lines, topics
from semsim_builtin.stemmers.snowball import Snowball

FROM_MARKS = {"reader": "text", "tokenizer": "whitespace", "stages": ["unmark"], "stemmer": "marked"}


@pytest.mark.parametrize(
    ("word", "stem", "suffix"),
    [
        ("hradem", "hrad", "em"),
        ("hrad", "hrad", ""),
        ("Happy", "happi", "y"),
        ("go", "going", ""),
        ("šel", "jít", "šel"),
    ],
)
def test_the_suffix_follows_the_common_prefix(word, stem, suffix):
    assert suffix_of(word, stem) == suffix


def test_a_stemmer_with_a_misshapen_answer_is_named():
    class Forgetful:
        def stem(self, words):
            return words[1:]

    with pytest.raises(SemsimError, match="Forgetful must return"):
        stems_of(Forgetful(), ["a", "b"])


def test_one_line_swaps_the_stemmer_and_an_input_may_have_its_own(cli):
    inputs = "model.inputs=[stem, {suffix: {stemmer: hps}}]"
    filled = cli("check", "stemfix", "--set", "stemmer=snowball", "--set", "language=en", "--set", inputs).stdout
    stem, suffix = filled.split("- stem:")[1].split("- suffix:")
    assert stem.split() == ["stemmer:", "snowball:", "language:", "en"]
    assert suffix.split()[:2] == ["stemmer:", "hps:"]


def test_snowball_names_an_unsupported_language(cli):
    result = cli("check", "stemfix", "--set", "stemmer=snowball", "--set", "language=sk", status=2)
    assert "no rules for the language 'sk'" in result.stderr


@pytest.mark.parametrize("recipe", ["stemfix", "wordfix"])
def test_unseen_words_stem_after_a_reload(cli, small, tmp_path, recipe):
    semsim.run(recipe, topic_lines(), tmp_path, small)
    assert cli("stem", tmp_path, input="gawoxem\ngawox\n").stdout == "gawox/em\ngawox/\n"


def test_an_unseen_form_is_its_stem_plus_its_suffix(small, tmp_path):
    first, second = topics()[0][0], topics()[1][0]
    lines = [[word for word in line if word != f"{first}em"] for line in topic_lines()]
    semsim.run("stemfix", lines, tmp_path, small)
    model = semsim.load(tmp_path)
    assert f"{first}em" not in model.key_to_index
    assert np.allclose(model[f"{first}em"], model[first] - model[second] + model[f"{second}em"], atol=1e-5)


def test_stem_prints_a_line_for_each_word(cli, snowball_run):
    text = "\ufeffHradem\r\n\r\nhrady\u00a0.\nhrady-zámky\n" + unicodedata.normalize("NFD", "městům")
    assert cli("stem", snowball_run, input=text.encode()).stdout.split("\n") == [
        *("hrad/em", "", "hrad/y", "./", "hrad/y -/ zámk/y", "měst/ům", "")
    ]
    assert cli("stem", snowball_run, "hradem", "hrady").stdout == "hrad/em\nhrad/y\n"
    assert cli("stem", snowball_run, input="").stdout == ""


def test_stem_in_another_encoding(cli, snowball_run):
    text = "městům\n".encode("cp1250")
    assert "--encoding" in cli("stem", snowball_run, input=text, status=2).stderr
    assert cli("stem", snowball_run, "--encoding", "cp1250", input=text).stdout == "měst/ům\n"


def test_stem_needs_a_stemmer(cli, small, topic_corpus, tmp_path):
    semsim.run("word2vec", topic_corpus, tmp_path, small)
    assert "has no stemmer" in cli("stem", tmp_path, "hrad", status=2).stderr


def test_stemming_imports_no_compiler(tmp_path):
    semsim.run("stemming", topic_lines(), tmp_path)
    command = [sys.executable, "-X", "importtime", "-m", "semsim", "stem", tmp_path, "gawoxem"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == "gawox/em\n"
    assert " numba" not in done.stderr


def test_the_stemming_job_refuses_tests_of_vectors(cli):
    assert "trains none" in cli("check", "stemming", "--analogy", "demo-cs-analogy", status=2).stderr


@given(st.lists(st.text("hapyiesHİ/.", min_size=1, max_size=9)))
def test_marking_loses_no_letter(words):
    marked = marked_spellings(Snowball(language="en"), words)
    assert ["".join(token.rsplit("/", 1)) for token in marked] == words


def test_a_marked_corpus_trains_the_same_model_as_its_source(cli, small, tmp_path):
    plain, marked = tmp_path / "plain.txt", tmp_path / "marked.txt"
    plain.write_text("".join(" ".join(line) + " / .\n" for line in topic_lines()), encoding="utf-8")
    cli("prepare", plain, "--out", marked, "--stem", "hps")
    assert marked.read_text(encoding="utf-8").split("\n")[0].endswith(" // ./")
    direct = semsim.run("stemfix", plain, overrides=small)
    from_marks = semsim.run("stemfix", marked, overrides=small | FROM_MARKS)
    assert from_marks.index_to_key == direct.index_to_key
    assert np.array_equal(from_marks.vectors, direct.vectors)


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("hrad/em a/ // žen/ou ./", "hradem a / ženou ."),
        ("hrad/NOUN a/CCONJ ./PUNCT", "hrad / noun a / cconj . / punct"),
        ("a/b/ c/d/ e/f/", "a / b / c / d / e / f /"),
        ("a/ nebo b/", "a / nebo b /"),
    ],
)
def test_by_default_marked_text_is_read_as_plain_words(cli, tmp_path, line, tokens):
    (tmp_path / "text.txt").write_text(f"{line}\n" * 5, encoding="utf-8")
    assert cli("prepare", tmp_path / "text.txt", "--out", "-").stdout.splitlines()[:5] == [tokens] * 5


def test_marked_stems_follow_the_corpus(cli, tmp_path):
    words = ["hradem", "ženou", "hradou", "hradech", "km/h"]
    semsim.run("stemming", ["hrad/em hra/dem hrad/em žen/ou km/h/"], tmp_path, FROM_MARKS)
    assert cli("stem", tmp_path, *words).stdout.split() == ["hrad/em", "žen/ou", "hrad/ou", "hradech/", "km/h/"]
    cut_otherwise = semsim.run("stemming", ["hra/dem hra/dem hra/dem žen/ou km/h/"], overrides=FROM_MARKS)
    assert cut_otherwise.stem(["hradem"]) == ["hra"]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"tokenizer": "partial"}, "tokenizer: whitespace"), ({"stages": []}, "`unmark` as the last")],
)
def test_half_a_setup_for_marked_text_is_refused(change, message):
    with pytest.raises(SemsimError, match=message):
        semsim.run("stemming", ["hrad/em žen/ou"], overrides=FROM_MARKS | change)
