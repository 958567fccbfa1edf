import pytest

from semsim.context import Context
from semsim.corpus.input import TextInput
from semsim.errors import SemsimError
from semsim.judging import contexts
from semsim.recipes.building import build_options
from semsim.registry import installed

PAIR = ("pes", "kočka")


@pytest.fixture
def offered(write):
    def offered(text, pair=PAIR, name="corpus.txt", **options):
        corpus = build_options(TextInput, {"corpus": str(write(name, text)), **options}, installed())
        return contexts.find_contexts([pair], corpus, Context()).offered(pair)

    return offered


def test_inflected_forms_are_found_and_shown_as_written(offered):
    dog, cat, both = offered("„Psi,“ řekl, <i>koc\u030ckám</i> nevěří.\nPestrý den.\n")
    assert dog == [["„", "Psi", ",“ řekl, <i>kočkám</i> nevěří."]]
    assert cat == [["„Psi,“ řekl, <i>", "kočkám", "</i> nevěří."]]
    assert both == [["„", "Psi", ",“ řekl, <i>", "kočkám", "</i> nevěří."]]


def test_both_words_within_ten_come_before_those_within_twenty(offered):
    lines = [f"kočka {'a ' * (distance - 1)}pes" for distance in (21, 20, 11, 10)] + ["pes", "kočka"]
    distances = [len(passage[2].split()) + 1 for passage in offered("\n".join(lines))[2]]
    assert (distances[0], sorted(distances)) == (10, [10, 11, 20])


def test_the_sample_is_bounded_and_comes_from_the_whole_corpus(offered, monkeypatch):
    monkeypatch.setattr("semsim.textfiles.BLOCK_BYTES", 500)
    monkeypatch.setattr(contexts, "BLOCK_CHARACTERS", 500)
    dog, cat, _ = offered("".join(f"{at} a pes b c\n" for at in range(2000)) + "a b kočka c d\n" * 5)
    numbers = [int(passage[0].split()[0]) for passage in dog]
    assert len(set(numbers)) == contexts.PASSAGES_KEPT
    assert min(numbers) < 500 and max(numbers) > 1500
    assert len(cat) == 1


def test_a_long_line_is_cut(offered):
    ((passage,), _, _) = offered("a " * 500 + "pes " + "b" * 10_000 + " c" * 500)
    assert passage[0].startswith("… a") and passage[2].endswith("c …")
    assert len("".join(passage)) < 200


def test_a_changed_corpus_is_searched_again(offered):
    assert [offered(text)[0] for text in ("pes", "psi")] == [[["", "pes", ""]], [["", "psi", ""]]]


def test_other_languages_and_readers(offered):
    mouse, _, _ = offered('{"id": "mouse", "text": "Two mice ran."}\n', ("mouse", "cat"), "a.jsonl", language="en")
    assert mouse == [["Two ", "mice", " ran."]]
    with pytest.raises(SemsimError, match="no lemmas for the language 'xx'"):
        offered("pes", language="xx")
