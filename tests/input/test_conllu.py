import gzip

import pytest

from semsim import SemsimError

ROWS = [
    "# newdoc id = 1",
    "1 Přišel přijít",
    "2-3 abych _",
    "2 aby aby",
    "2.1 já já",
    "3 bych být",
    "4 spal spát",
    "4.1 tu tu",
    "",
    "# text = # Brno",
    "1 # #",
    "2 Brno _",
    "",
    "# newdoc",
    "1 Koně kůň",
]
TREEBANK = "\n".join(row.replace(" ", "\t") + "\t_" * 7 if row[:1].isdigit() else row for row in ROWS)


@pytest.mark.parametrize(("name", "ending"), [("a.conllu", "\n"), ("a.conllu", "\r\n"), ("parsed.txt", "\n")])
def test_forms_are_the_tokens_as_written(save, prepared, name, ending):
    path = save(name, TREEBANK.replace("\n", ending))
    assert prepared(path, tokenizer="whitespace") == "Přišel abych spal\n# Brno\n\nKoně\n"


def test_lemmas_are_those_of_the_words_or_else_their_forms(save, prepared):
    text = prepared(save("a.conllu", TREEBANK), reader={"conllu": "lemma"}, tokenizer="whitespace")
    assert text == "přijít aby být spát\n# Brno\n\nkůň\n"


def test_bad_treebanks(save, prepared):
    with pytest.raises(SemsimError, match="has no lemmas"):
        prepared(save("a.conllu", "1\tkůň" + "\t_" * 8), reader={"conllu": "lemma"})
    with pytest.raises(SemsimError, match=r"b\.conllu, line 2"):
        prepared(save("b.conllu", TREEBANK.replace("\t", " ")))


def test_a_real_treebank_gives_its_own_text(shared_data, prepared):
    path = shared_data / "cs/ud/cs_fictree-ud-dev.conllu.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    expected = ["".join(line.removeprefix("# text =").split()) for line in lines if line.startswith("# text =")]
    assert prepared(path, tokenizer="whitespace").replace(" ", "").split() == expected
