"""The built-in components pass the contract checks, and components with one fault each fail them."""

from itertools import count
from types import SimpleNamespace

import attrs
import pytest

from semsim import Component, hookimpl, testing
from semsim.embeddings.plan import Phase, Placed, Plan, Step, Table
from semsim.protocols import Architecture, Decomposer, Learner, Reader, Stage, Stemmer, Tokenizer
from semsim.registry import installed
from semsim.testing.samples import topic_lines

NUMBERS = count()
WITH_A_PHRASE = [*topic_lines(), *[["hradec", "králové"]] * 30]
CONLLU = "1\tDobrý\tdobrý\t_\t_\t_\t_\t_\t_\t_\n2\tden\tden\t_\t_\t_\t_\t_\t_\t_\n\n"


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (kind, name)
        for kind in ("tokenizer", "decomposer", "stemmer", "architecture")
        for name in installed().names(kind)
        if name != "marked"
    ],
)
def test_installed(kind, name):
    options = {"objective": "cbow"} if name in ("positional", "cwindow") else {}
    getattr(testing, f"check_{kind}")(name, **options)


def test_marked_stemmer():
    corpus = [[f"{word[:5]}/{word[5:]}" for word in line] for line in topic_lines()]
    testing.check_stemmer("marked", corpus, tokenizer="whitespace", stages=["unmark"])


@pytest.mark.parametrize(
    ("reader", "content"),
    [
        ("text", "Dobrý den\n"),
        ("marked", "Dobr/ý den/\n"),
        ("jsonl", '{"text": "Dobrý den"}\n'),
        ("csv", "id,text\n1,Dobrý den\n"),
        ("conllu", CONLLU),
    ],
)
def test_readers(tmp_path, reader, content):
    (tmp_path / "sample").write_text(content, encoding="utf-8")
    testing.check_reader(reader, tmp_path / "sample", "Dobrý den")


def test_learners():
    testing.check_learner(Stemmer, "hps", lambda stemmer: stemmer.stem(["gawoxem"]))
    testing.check_learner(Stage, "phrases", lambda stage: stage.rewrite_tokens(["hradec", "králové"]), WITH_A_PHRASE)
    with pytest.raises(testing.ContractError, match="be a `Learner`"):
        testing.check_learner(Stage, "unmark", repr)


def faulty(*bases, **members):
    """A plugin that announces, as `faulty`, a class with these members."""
    cls = attrs.define(type("Faulty", bases, {"__doc__": "Has a fault.", **members}), slots=False)
    return [SimpleNamespace(**{f"semsim_{cls.kind}s": hookimpl(lambda: [Component("faulty", cls)])})]


def learning_stemmer(**members):
    sound = {
        "size": 9,
        "fit": lambda self, corpus: setattr(self, "size", 3),
        "stem": lambda self, words: [word[: self.size] for word in words],
        "get_state": lambda self: {"size": self.size},
        "set_state": lambda self, state: setattr(self, "size", state["size"]),
    }
    return faulty(Stemmer, Learner, **sound | members)


def trains_the_wrong_table(self, inputs, words, dim):
    step = Step([Placed(Table(inputs[1], dim))], [Table(words, dim, is_output=True)])
    idle = Step([Placed(Table(inputs[0], 1))], [Table(inputs[0], 1, is_output=True)])
    return Plan([Phase([step, idle])], final=idle.inputs)


@pytest.mark.parametrize(
    ("kind", "plugins", "rule"),
    [
        ("tokenizer", faulty(Tokenizer, separate=lambda _, text: " ".join(text.split())), "every line feed"),
        ("tokenizer", faulty(Tokenizer, separate=lambda _, text: text), "NFD"),
        ("tokenizer", faulty(Tokenizer, separate=lambda _, text: text.replace("Dr. ", "Dr_"), wordwise=True), "space"),
        ("tokenizer", faulty(Tokenizer, separate=lambda _, text: text.capitalize()), "alone as among"),
        ("decomposer", faulty(Decomposer, pieces=lambda _, word: word), "list of one-line strings"),
        ("decomposer", faulty(Decomposer, pieces=lambda _, word: list(word[1:])), "at least one piece"),
        ("decomposer", faulty(Decomposer, pieces=lambda _, word: list(word), whole_word=True), "word alone"),
        ("decomposer", faulty(Decomposer, pieces=lambda _, word: [str(next(NUMBERS))]), "same every time"),
        ("decomposer", faulty(Decomposer, pieces=lambda _, word: [word], __doc__=None), "docstring"),
        ("stemmer", faulty(Stemmer, stem=lambda _, words: list(words[1:])), "for each word"),
        ("stemmer", faulty(Stemmer, stem=lambda _, words: [word[:-2] for word in words]), "'a' got ''"),
        ("stemmer", faulty(Stemmer, stem=lambda _, words: sorted(words)), "alone as among"),
        ("stemmer", learning_stemmer(set_state=lambda self, state: None), "after a reload"),
        ("stemmer", learning_stemmer(get_state=lambda self: {"size": {3}}), "JSON"),
        ("architecture", faulty(Architecture, plan=trains_the_wrong_table), "learn from context"),
    ],
)
def test_a_fault_is_named(kind, plugins, rule):
    with pytest.raises(testing.ContractError, match=f"the {kind} faulty must .*{rule}"):
        getattr(testing, f"check_{kind}")("faulty", plugins=plugins)


def test_a_learner_must_repeat_itself():
    testing.check_learner(Stemmer, "faulty", lambda stemmer: stemmer.size, plugins=learning_stemmer())
    plugins = learning_stemmer(fit=lambda self, corpus: setattr(self, "size", next(NUMBERS)))
    with pytest.raises(testing.ContractError, match="learn the same"):
        testing.check_learner(Stemmer, "faulty", lambda stemmer: stemmer.size, plugins=plugins)


def test_a_reader_must_go_through_text_file(tmp_path):
    (tmp_path / "sample.txt").write_text("Dobrý den\n", encoding="utf-8")
    plugins = faulty(Reader, read=lambda _, file: iter([file.path.read_text("utf-8")]))
    with pytest.raises(testing.ContractError, match="gzipped"):
        testing.check_reader("faulty", tmp_path / "sample.txt", "Dobrý den", plugins=plugins)
