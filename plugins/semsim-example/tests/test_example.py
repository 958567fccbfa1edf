from semsim_example.syllables import Syllables

import semsim
from semsim.testing import check_decomposer, check_stemmer


def test_contracts():
    check_decomposer("syllable")
    check_stemmer("successor")


def test_syllables():
    assert Syllables().pieces("koupelnám") == ["kou", "pe", "lnám"]
    assert Syllables().pieces("vlk") == ["vlk"]


def test_an_unseen_form_gets_a_learnt_stem():
    corpus = [["hrad", "hradu", "hradem", "hrady", "hrozba"]]
    stemmer = semsim.run("stemming", corpus, overrides={"stemmer": "successor"})
    assert stemmer.stem(["hradům", "hrozby"]) == ["hrad", "hrozby"]
