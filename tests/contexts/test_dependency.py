import unicodedata
from collections import Counter

import pytest

import semsim
from semsim import SemsimError
from semsim_builtin.contexts import dependency

# Levy and Goldberg's example, with a preposition as a head, and as a `case` marker.
STANFORD = "Australian/2/amod scientist/3/nsubj discovers/0/root star/3/dobj with/3/prep telescope/5/pobj"
UNIVERSAL = "Australian/2/amod scientist/3/nsubj discovers/0/root star/3/dobj with/6/case telescope/3/prep"
CONTEXTS = {
    "australian": "scientist/amod-1",
    "scientist": "australian/amod discovers/nsubj-1",
    "discovers": "scientist/nsubj star/dobj telescope/prep_with",
    "star": "discovers/dobj-1",
    "telescope": "discovers/prep_with-1",
}


def conllu(*sentences):
    def row(number, form, head, relation):
        return f"{number}\t{form}\t{form[:4]}\t_\t_\t_\t{head}\t{relation}\t_\t_\n"

    rows = ([row(at, *word.split("/")) for at, word in enumerate(sentence.split(), 1)] for sentence in sentences)
    return "".join("".join(sentence) + "\n" for sentence in rows)


def listed(contexts, times=1):
    return Counter({(word, context): times for word, own in contexts.items() for context in own.split()})


@pytest.mark.parametrize("sentence", [STANFORD, UNIVERSAL])
def test_the_papers_example(sentence, arranged, saved, monkeypatch):
    monkeypatch.setattr(dependency, "COUNTED_AT_ONCE", 50)  # blocks and chunks end inside sentences
    run = arranged("dependency", saved("a.conllu", conllu(*[sentence] * 100)))
    assert run.pairs() == listed(CONTEXTS, 100)
    assert set(run.vocabulary.words) == set(CONTEXTS)
    assert run.steps[0].examples.output_counts.tolist() == [100] * 8


def test_without_collapsing(arranged, saved):
    run = arranged("dependency", saved("a.conllu", conllu(STANFORD)), {"contexts": {"dependency": {"collapse": False}}})
    changed = {
        "discovers": "scientist/nsubj star/dobj with/prep",
        "with": "discovers/prep-1 telescope/pobj",
        "telescope": "with/pobj-1",
    }
    assert run.pairs() == listed(CONTEXTS | changed)


def test_the_object_takes_over_what_modifies_its_preposition(arranged, saved):
    pairs = arranged(
        "dependency", saved("a.conllu", conllu("left/0/root right/3/advmod after/1/prep noon/3/pobj"))
    ).pairs()
    assert pairs == listed(
        {"left": "noon/prep_after", "noon": "left/prep_after-1 right/advmod", "right": "noon/advmod-1"}
    )


def test_a_word_stays_one_token_whatever_the_tokenizer_does(saved, arranged):
    text = conllu("U.S./2/nsubj pays/0/root $/4/dep 5/2/obj")
    text = "# text = …\n1-2\tx\t_\t_\t_\t_\t_\t_\t_\t_\n" + text.replace(
        "\n3\t", "\n2.1\ty\t_\t_\t_\t_\t_\t_\t_\t_\n3\t"
    )
    path = saved("a.conllu", text)
    expected = {"u_._s_.": "pays/nsubj-1", "pays": "u_._s_./nsubj 5/obj", "5": "pays/obj-1"}
    assert arranged("dependency", path).pairs() == listed(expected)
    assert "U.S." in semsim.run("dependency", path, overrides={"training.min_count": 1, "training.sample": 0})


def test_lemmas(arranged, saved):
    run = arranged("dependency", saved("a.conllu", conllu(STANFORD)), {"reader": {"conllu": {"column": "lemma"}}})
    assert run.pairs()["scie", "disc/nsubj-1"] == 1


def test_a_word_with_only_rare_contexts_gets_no_vector(arranged, saved):
    text = conllu("a/2/x b/0/root", "a/2/x b/0/root", "c/2/x d/0/root", "c/2/y e/0/root")
    run = arranged("dependency", saved("a.conllu", text), {"training.min_count": 2})
    assert run.vocabulary.words == ["a", "b"]
    assert run.pairs() == listed({"a": "b/x-1", "b": "a/x"}, 2)


def test_a_file_saved_on_windows(arranged, saved):
    text = conllu("Žába/2/nsubj skáče/0/root")
    messy = "\ufeff" + unicodedata.normalize("NFD", text).rstrip().replace("\n", "\r\n")
    assert arranged("dependency", saved("a.conllu", messy)).pairs() == listed(
        {"žába": "skáče/nsubj-1", "skáče": "žába/nsubj"}
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "plain text", "need parsed text in CoNLL-U"),
        ("a.conllu", conllu("a/_/_ b/_/_"), "sentence 1: a word has no HEAD"),
        ("a.conllu", conllu(STANFORD, "a/3/x b/0/root"), "sentence 2: the HEAD '3'"),
        ("a.conllu", conllu(STANFORD, STANFORD).replace("\n\n", "\n"), "word numbers repeat"),
        ("a.conllu", "", "is empty"),
        ("a.conllu", conllu(STANFORD), "0 of the corpus's 8 occur at least 5 times"),
    ],
)
def test_bad_input(name, text, message, saved):
    with pytest.raises(SemsimError, match=message):
        semsim.run("dependency", saved(name, text))
