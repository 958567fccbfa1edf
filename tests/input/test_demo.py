import json

import pytest

import semsim
from semsim_builtin.datasets.demo.inflection import CASES, Noun, adjective, past, present, vocalized
from semsim_builtin.datasets.demo.writing import corpus


@pytest.mark.parametrize(
    ("entry", "forms"),
    [
        (
            "zpěvák:žák",
            "zpěvák zpěváka zpěvákovi zpěváka zpěvákovi zpěvákem zpěváci zpěvákům zpěváky zpěvácích zpěváky",
        ),
        ("freska", "freska fresky fresce fresku fresce freskou fresky freskám fresky freskách freskami"),
        ("úloha", "úloha úlohy úloze úlohu úloze úlohou úlohy úlohám úlohy úlohách úlohami"),
        ("koláč", "koláč koláče koláči koláč koláči koláčem koláče koláčům koláče koláčích koláči"),
    ],
)
def test_nouns(entry, forms):
    assert [Noun.parse(entry).form(case) for case in CASES] == forms.split()


def test_other_words():
    assert [adjective(word, "animate", "noms") for word in ("český", "tichý", "dobrý")] == ["čeští", "tiší", "dobří"]
    assert (present("malovat", plural=True), past("vařit", "feminine", plural=True)) == ("malují", "vařily")
    assert vocalized("v škole s zubařem v sadu z stodoly") == "ve škole se zubařem v sadu ze stodoly"


def test_the_text_is_always_the_same():
    assert all(first == second for first, second, _ in zip(corpus(), corpus(), range(500), strict=False))


def test_a_model_learns_the_demo(tmp_path):
    tests = [{"analogy": "demo-cs-analogy"}, {"similarity": "demo-cs-similarity"}]
    overrides = {"model.dim": 40, "training.threads": 1, "evaluate": tests}
    model = semsim.run("word2vec", out=tmp_path / "run", overrides=overrides)
    assert model.similarity("praha", "varšava") > model.similarity("praha", "polévka")
    results = json.loads((tmp_path / "run/results.json").read_text(encoding="utf-8"))
    (analogy,), (similarity,) = results["analogy"], results["similarity"]
    assert (analogy["seen"], similarity["seen"]) == (analogy["questions"], similarity["pairs"])
    assert analogy["total"] > 0.2
    assert similarity["spearman"] > 0.2
