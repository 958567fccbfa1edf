import functools
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim.characters import INVISIBLE, printable
from semsim_builtin.tokenizers import table
from semsim_builtin.tokenizers.characterwise import LONG_TEXT, Complete, Partial, Whitespace

TOKENIZERS = [Partial(), Complete(), Whitespace()]
TEXTS = st.text(st.sampled_from("aŘΣİe\u030c\u0301 \n.„$_\xa0\xad\u200b\x85") | st.characters(codec="utf-8"))


def test_examples():
    text = "„Stál 3,50 $*“ – řekl Ústí_nad_Labem."
    assert Partial().tokenize(text) == ["„", "stál", "3", ",", "50", "“", "–", "řekl", "ústí_nad_labem", "."]
    assert Complete(lowercase=False).tokenize(text) == ["Stál", "3", "50", "řekl", "Ústí_nad_Labem"]
    assert Whitespace().tokenize(text) == text.split()


@pytest.mark.parametrize("tokenizer", TOKENIZERS, ids=repr)
@given(TEXTS)
def test_tokens_do_not_depend_on_spelling_or_context(tokenizer, text):
    tokens = tokenizer.tokenize(text)
    assert tokenizer.tokenize(unicodedata.normalize("NFD", text)) == tokens
    assert tokenizer.tokenize(" ".join(tokens)) == tokens
    assert [token for run in text.split(" ") for token in tokenizer.tokenize(run)] == tokens
    assert tokenizer.separate(text).count("\n") == text.count("\n")


@pytest.mark.parametrize("tokenizer", [*TOKENIZERS, Partial(lowercase=False), Whitespace(lowercase=True)], ids=repr)
@given(TEXTS, TEXTS)
def test_long_text_is_separated_as_its_lines_are(tokenizer, first, last):
    text = first + "\n„Žluťoučký KŮŇ,“ 3$" * LONG_TEXT + last
    separate = functools.cache(tokenizer.separate)
    assert tokenizer.separate(text) == "\n".join(map(separate, text.split("\n")))


def test_every_character_is_looked_up_right():
    lines = [f"Aa{chr(code)}aaa {chr(code)}" for code in range(0x10100)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "CHARACTERS_FOR_A_DEPENDENT", 0)
        assert Partial().separate("\n".join(lines)).split("\n") == "\n".join(map(Partial().separate, lines)).split("\n")


def test_whatever_composes_with_the_character_before_it_is_not_looked_up_alone():
    for character in map(chr, range(0x10000)):
        parts = unicodedata.normalize("NFD", character)
        if unicodedata.normalize("NFC", parts) == character:
            assert all(map(table.depends_on_neighbours, parts[1:])), character


def test_every_format_character_is_invisible():
    formats = "".join(c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c) == "Cf")
    assert INVISIBLE.sub("", formats) == ""


def test_terminal_commands_are_spelt_out():
    assert printable("kůň\x1b[2J\r\n") == "kůň\\x1b[2J\\r\n"
