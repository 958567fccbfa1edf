import json
import unicodedata

import conllu
import pytest

import semsim
from semsim.errors import SemsimError
from semsim.sources import Source
from semsim.textfiles import TextFile
from semsim.treebanks import read_sentences
from semsim_builtin.evaluators.lemmas import Lemmas
from semsim_builtin.stemmers.hps.stemmer import Hps
from semsim_builtin.stemmers.snowball import Snowball

CZECH, ENGLISH = "cs/ud/cs_pud-ud-test.conllu.gz", "en/annotated/en_pud-ud-test.conllu"


def treebank(*rows):
    return "# text = …\n" + "".join("\t".join([*row.split(), *"_" * 7]) + "\n" for row in rows) + "\n"


SAMPLE = treebank(
    "1 Hrady hrad",
    "2 hradu hrad",
    "3-4 abych _",
    "3 hradu hrad",
    "4 hradí hradit",
    "4.1 je být",
    "5 lidé člověk",
    "6 x _",
)


def figures(scores):
    return [100 * scores[measure] for measure in ("precision", "recall", "f")]


@pytest.mark.parametrize(
    "text", [SAMPLE, "\ufeff" + SAMPLE.replace("\n", "\r\n"), unicodedata.normalize("NFD", SAMPLE), SAMPLE.rstrip()]
)
def test_scores_worked_out_on_paper(cli, snowball_run, tmp_path, text):
    (tmp_path / "gold.conllu").write_bytes(text.encode())
    (result,) = json.loads(cli("eval", snowball_run, "--lemmas", tmp_path / "gold.conllu", "--json").stdout)["lemmas"]
    # Three forms share the stem `hrad`: 2 + 2 + 2 + 1 of them are right, and `lidé` is alone.
    assert figures(result) == pytest.approx([100 * 8 / 13, 100, 100 * 16 / 21])
    assert figures(result["unstemmed"])[:2] == pytest.approx([100, 100 * 5 / 8])
    assert (result["seen"], result["tokens"]) == (5, 6)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "has no lemmas"), (treebank("1 hrad _", "2 _ _"), "has no lemmas"), ("# a\nplain text\n", "line 2")],
)
def test_a_bad_treebank_stops_the_run_first(tmp_path, text, message):
    (tmp_path / "gold.conllu").write_text(text, encoding="utf-8")
    with pytest.raises(SemsimError, match=message):
        semsim.run("stemming", overrides={"evaluate": [{"lemmas": str(tmp_path / "gold.conllu")}]})


def test_sentences_are_read_as_the_conllu_library_reads_them(shared_data):
    file = TextFile(shared_data / ENGLISH)
    theirs = [
        [(word["form"], word["lemma"]) for word in s if isinstance(word["id"], int)] for s in conllu.parse(file.read())
    ]
    assert [[(word.form, word.lemma) for word in sentence.words] for sentence in read_sentences(file)] == theirs


@pytest.mark.parametrize(
    ("language", "path", "unstemmed", "snowball"),
    [("cs", CZECH, [100, 27.3, 42.9], [88.5, 47.5, 61.9]), ("en", ENGLISH, [100, 52.9, 69.2], [89.7, 65.2, 75.5])],
)
def test_known_scores(shared_data, language, path, unstemmed, snowball):
    result = Lemmas(path=Source(str(shared_data / path))).score(Snowball(language=language))
    assert figures(result["unstemmed"]) == pytest.approx(unstemmed, abs=0.05)
    assert figures(result) == pytest.approx(snowball, abs=0.05)


@pytest.mark.parametrize(("min_stem", "expected"), [(4, [89.2, 40.9, 56.0]), (3, [86.5, 44.3, 58.6])])
def test_hps_matches_its_authors_program(shared_data, encode, min_stem, expected):
    files = map(TextFile, sorted(shared_data.glob("cs/ud/cs_[cf]*")))
    corpus = encode([[word.form for word in sentence.words] for file in files for sentence in read_sentences(file)])
    hps = Hps(min_stem=min_stem)
    hps.fit(corpus)
    assert (corpus.token_count, hps.classifier.examples) == (55_193, 537)
    assert figures(Lemmas(path=Source(str(shared_data / CZECH))).score(hps)) == pytest.approx(expected, abs=0.3)
