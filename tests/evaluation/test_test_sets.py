"""Test sets as people save them."""

import unicodedata

import pytest

from semsim import SemsimError
from semsim.textfiles import TextFile
from semsim.word_pairs import read_pairs
from semsim_builtin.evaluators.questions import read_questions

PAIRS = "kůň\thříbě\t7.5\npes\tkočka\t6\nvůz\tžal\t0.25\n"
QUESTIONS = ": rod, lidé\nmuž žena král královna\notec matka syn dcera\n: gram1\nkůň koně pes psi\n"
SAVED = {
    "clean": lambda text: text,
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "empty rows": lambda text: text.replace("\n", "\n\n \t\n"),
    "title": lambda text: "Testovací sada, druhá verze z ledna\n\n" + text,
    "comments": lambda text: "# a b c\n" + text + "# the end\n",
}
SAVED_PAIRS = SAVED | {
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "Czech Excel": lambda text: text.replace("\t", ";").replace(".", ",").replace("\n", ";;\n"),
    "commas": lambda text: text.replace("\t", ", "),
    "quoted decimal commas": lambda text: '"' + text.replace(".", ",").replace("\t", '","').replace("\n", '"\n"')[:-1],
    "spaces": lambda text: text.replace("\t", "  ").replace(".", ","),
    "NBSP": lambda text: text.replace("\t", "\xa0"),
    "tabs and spaces": lambda text: text.replace("pes\t", "pes "),
    "title that looks like a pair": lambda text: "České páry 2016\n" + text,
    "header": lambda text: "Word 1\tWord 2\tHuman (mean)\n" + text,
    "header with spaces": lambda text: "Word 1 Word 2 Score\n" + text.replace("\t", " "),
    "judges' scores": lambda text: "A\tB\tMean\t1\t2\n" + text.replace("\n", "\t1\t2\n"),
    "row numbers": lambda text: ",0,1,2\n" + "".join(f"5,{line}\n" for line in text.replace("\t", ",").split()),
    "score first": lambda text: "".join(f"{c}\t{a}\t{b}\n" for a, b, c in map(str.split, text.splitlines())),
}
SAVED_QUESTIONS = SAVED | {
    "tabs": lambda text: text.replace(" ", "\t"),
    "NBSP": lambda text: text.replace(" ", "\xa0"),
    "no space in headings": lambda text: text.replace(": ", ":"),
    "Excel": lambda text: "".join(
        f"{line};;;\n" if line[0] == ":" else line.replace(" ", ";") + "\n" for line in text.splitlines()
    ),
}


@pytest.mark.parametrize("way", SAVED_PAIRS)
def test_pairs(write, way):
    pairs = read_pairs(TextFile(write(SAVED_PAIRS[way](PAIRS))))
    assert pairs.words == ["kůň", "hříbě", "pes", "kočka", "vůz", "žal"]
    assert [list(scores) for scores in pairs.scores.values()] == [[7.5, 6, 0.25]]


@pytest.mark.parametrize("way", SAVED_QUESTIONS)
def test_questions(write, way):
    questions = read_questions(TextFile(write(SAVED_QUESTIONS[way](QUESTIONS))))
    assert " ".join(questions.words) == "muž žena král královna otec matka syn dcera kůň koně pes psi"
    assert (questions.section_names, questions.section_sizes) == (["rod, lidé", "gram1"], [2, 1])


def test_a_first_pair_may_hold_a_number_or_a_phrase(write):
    assert read_pairs(TextFile(write("1984\tromán\t8\n" + PAIRS))).words[:2] == ["1984", "román"]
    assert read_pairs(TextFile(write("New York\tměsto\t8\n" + PAIRS))).words[:2] == ["New York", "město"]


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (read_pairs, PAIRS + "a\tb\n", "line 4: column 3 is empty"),
        (read_pairs, PAIRS + "a\tb\tnan\n", "line 4: column 3 must be a number"),
        (read_pairs, "a\tb\t3.5.\n" + PAIRS, "line 1: this pair has no valid score"),
        (read_pairs, "a\tb\tn/a\n" + PAIRS, "line 1: this pair has no valid score"),
        (read_pairs, "a\tb\t\n" + PAIRS, "line 1: this pair has no valid score"),
        (read_pairs, "Word 1\tWord 2\tScore\na\tb\thigh\n" + PAIRS, "line 2: this pair has no valid score"),
        (read_pairs, 'a;b;1\n";a;1\nb;c;2\n";d;3\n', "line 2: a quote opens"),
        (read_pairs, "a,b,7,5\nc,d,6\n", "decimal comma"),
        (read_pairs, "a,b,score\na,b,7,5\nc,d,6\ne,f,2\n", "line 2: 4 cells under a header of 3"),
        (read_pairs, "a\tb\tx\ty\nc\td\t1\t2\n", "which column holds the score"),
        (read_pairs, QUESTIONS, "expected two words and a score"),
        (read_questions, QUESTIONS + "a b c\n", "line 6: expected four words"),
        (read_questions, "a b c d\n" + QUESTIONS, "line 2: the first section starts after"),
        (read_questions, ": empty\n", "holds no questions"),
        (read_questions, PAIRS, "line 1: expected four words"),
    ],
)
def test_mistakes_are_named(write, reader, text, message):
    with pytest.raises(SemsimError, match=message):
        reader(TextFile(write(text)))


def test_every_public_similarity_set_loads(shared_data):
    paths = [*shared_data.glob("cs/similarity/*.tsv"), *shared_data.glob("en/eval/EN-*")]
    paths += [*shared_data.glob("en/eval/*/*.tab"), shared_data / "en/eval/rw/rw.txt"]
    assert len(paths) >= 16
    for path in paths:
        rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()][path.suffix == ".tab" :]
        pairs = read_pairs(TextFile(path))
        assert pairs.words == [word.strip() for row in rows for word in row[:2]]
        assert [list(scores) for scores in pairs.scores.values()] == [[float(row[2]) for row in rows]]


def test_a_set_in_two_languages_needs_its_columns_named(shared_data):
    file = TextFile(shared_data / "cs/similarity/WordSim353-cs.csv")
    with pytest.raises(SemsimError, match=r"--columns.*cs_word_1"):
        read_pairs(file)
    pairs = read_pairs(file, ["cs_word_1", "CS word 2", 10])
    assert (len(pairs.words), pairs.words[:2], pairs.scores["cs mean"][0]) == (706, ["vstupné", "lístek"], 6.78)
