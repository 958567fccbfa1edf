import numpy as np
import pytest

import semsim
from semsim import SemsimError
from semsim.embeddings.examples import Pairs
from semsim.sources import Source
from semsim.workbooks import write_table
from semsim_builtin.contexts.related import related_words

PATH, PHASES, WEIGHT = (f"contexts.rcm.{key}" for key in ("path", "phases", "weight"))


def test_relations_weigh_as_in_the_joint_objective(arranged, saved):
    relations = saved("r.txt", "A b c\nb a\nd unseen\nd d\n")
    pairs = arranged("rcm-joint", saved("a.txt", "a a a a a a b c d e\n" * 500), {PATH: relations, WEIGHT: 0.5}).pairs()
    assert pairs.keys() == {("a", "b"), ("b", "a"), ("a", "c"), ("c", "a")}
    # A token counts 1/T and a relation C/N, so a relation is drawn T × C/N times, however frequent its words.
    assert list(pairs.values()) == pytest.approx([5000 * 0.5 / 5] * 4, rel=0.15)
    assert pairs.total() == pytest.approx(2000, rel=0.01)


@pytest.mark.parametrize(
    ("recipe", "phases"), [("rcm-joint", [[False, True]]), ("rcm", [[False], [True]])], ids=["joint", "in turn"]
)
def test_text_and_relations_train_the_same_tables(recipe, phases, arranged, saved):
    run = arranged(recipe, saved("a.txt", "a b c"), {PATH: saved("r.txt", "a b")})
    assert [[isinstance(step.examples, Pairs) for step in phase.steps] for phase in run.plan.phases] == phases
    assert [table.name for table in run.plan.tables] == ["input.word", "output.word"]


def test_relations_alone_leave_out_unrelated_words(arranged, saved):
    run = arranged("rcm", saved("a.txt", "a b c d"), {PATH: saved("r.txt", "a c\nd unseen"), PHASES: ["relations"]})
    assert run.vocabulary.words == ["a", "c"]


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
def test_related_words_come_together(loss, topic_corpus, topics, saved, small):
    groups = [topic[start : start + 4] for topic in topics for start in (0, 4, 8)]  # the text does not tell them apart
    relations = saved("r.txt", "\n".join(" ".join(group[at:]) for group in groups for at in range(3)))

    def share_nearest_in_group(recipe, settings):
        # Each of so few words is updated all the time, and at CBOW's usual rate the noise would hide the groups.
        settings = {**small, "training.loss": loss, "training.rate": 0.01, "training.epochs": 4, **settings}
        model = semsim.run(recipe, topic_corpus, overrides=settings)
        return np.mean([model.most_similar(word, topn=1)[0][0] in group for group in groups for word in group])

    assert share_nearest_in_group("word2vec", {"training.objective": "cbow"}) < 0.5  # chance is 3 in 11
    assert share_nearest_in_group("rcm-joint", {PATH: relations}) > 0.8
    assert share_nearest_in_group("rcm", {PATH: relations}) > 0.8


@pytest.mark.parametrize(
    "text",
    [
        "big large great\ncar auto\n",
        "\ufeff# Synonyms of mine\r\nWord 1;Word 2\r\nbig;large;great\r\n;;\r\ncar;auto;\r\n",
        "big\tlarge\t0,9\nbig\tgreat\t0.8\ncar\tauto\t1",
        "id,Lemma,Synonyms\n1,big,large;great\n2,car,auto",
        "big\tlarge, great\ncar\tauto",
        "big: large, great\ncar: auto",
        '1,"big",large\n2,big,great\n3,car,auto',
        "[JJ] ||| big ||| large ||| p=1 ||| 0-0\n[JJ] ||| big ||| great ||| p=1\n\n[NN] ||| car ||| auto ||| p=2\n",
    ],
)
def test_formats(text, saved):
    pairs = [(one.strip(), other.strip()) for one, other in related_words(Source(saved("r", text)), "utf-8")]
    assert pairs == [("big", "large"), ("big", "great"), ("car", "auto")]


def test_phrases_in_rows_of_any_length(saved):
    pairs = related_words(Source(saved("r", "a\tb c\nd\te\tf\ng h\ti\n")), "utf-8")
    assert list(pairs) == [("a", "b c"), ("d", "e"), ("d", "f"), ("g h", "i")]


def test_a_workbook(tmp_path):
    write_table(path := tmp_path / "r.xlsx", [["Slovo", "Synonyma"], ["big", "large, great"], ["car", "auto"]])
    assert list(related_words(Source(str(path)), "utf-8")) == [("big", "large"), ("big", "great"), ("car", "auto")]


def test_wordnet(saved, tmp_path):
    saved(
        "data.adj", "  1 The licence\n00000020 00 s 03 big(a) 0 large 1 king_size 0 001 & 00000099 a 0000 | a gloss\n"
    )
    saved("index.adj", "big a 1 1 & 1 0 00000020\n")
    pairs = related_words(Source(str(tmp_path)), "utf-8")
    assert list(pairs) == [("big", "large"), ("big", "king_size"), ("large", "king_size")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nb\n", "relates no words"),
        ("".join(f"a{n},b{n},synonym\n" for n in range(5)), "'synonym' seems to hold labels"),
        ("".join(f"[NN],a{n},b{n}\n" for n in range(5)), "NN]' seems to hold labels"),
        ("".join(f"a{n},noun,b{n}\n" for n in range(50)) + "noun,noun,name\nc,noun,", "'noun' seems to hold labels"),
        ("a,b,1\na,c,0\nb,c,0\n", "a column of 1 and 0"),
        ("x y\n", "none of the 1 pairs"),
        ("[X] ||| a ||| b\na ||| b\n", "line 2: expected a PPDB rule"),
    ],
)
def test_bad_relations(text, message, arranged, saved):
    with pytest.raises(SemsimError, match=message):
        arranged("rcm", saved("a.txt", "a b c"), {PATH: saved("r.txt", text)})
