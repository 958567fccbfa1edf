import unicodedata

import pytest

from semsim import SemsimError
from semsim.corpus.input import TextInput
from semsim.mining.couples import Mentions
from semsim.mining.protocols import TaggedReader
from semsim.mining.tagged import TaggedText, spelt
from semsim.recipes.building import build_options
from semsim.registry import installed


def opened(path, **options):
    source = build_options(TextInput, {"corpus": str(path), **options}, installed())
    ((file, reader),) = source.files(installed(), prefer=TaggedReader)
    return file, reader


def read(path, **options):
    file, reader = opened(path, **options)
    return TaggedText.joined(reader.read_tagged(file))


def entities(text):
    found = Mentions.of(text, {})
    spans = zip(found.starts, found.ends, found.types, strict=True)
    return [f"{spelt(text[start:end])}/{found.names[kind]}" for start, end, kind in spans]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="corpus.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


FOUR = "Jan\tJan\tNNP\tB-PER\nČech\tČech\tNNP\tI-PER\nbought\tbuy\tVBD\tO\nAcme\tAcme\tNNP\tB-ORG\n\n#\t#\tSYM\tO\n"


@pytest.mark.parametrize(
    "text",
    [
        FOUR,
        "\ufeff" + FOUR.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", FOUR),
        FOUR.replace("\t", " "),
        FOUR.replace("\n", "\t\n"),
        "word\tlemma\tpos\tner\n" + FOUR,
        "# sent_id = 1\n" + FOUR.replace("\n\n", "\n\n\n\n"),
        FOUR.replace("I-PER", "L-PER").replace("B-ORG", "U-ORG"),
        "-DOCSTART- -X- O O\n\n" + FOUR.replace("B-", "I-"),
        '<doc id="1">\n<s>\n' + FOUR.replace("\n\n", "\n<g/>\n</s>\n<s>\n"),
        "".join(f"{at}\t{line}" if line.strip() else line for at, line in enumerate(FOUR.splitlines(True))),
    ],
)
def test_column_files_as_people_save_them(saved, text):
    found = read(saved(text, "corpus.conll"))
    assert [spelt(sentence) for sentence in found.sentences()] == ["Jan Čech bought Acme", "#"]
    assert entities(found) == ["Jan Čech/PER", "Acme/ORG"]
    assert next(found.sentences())[2][:3] == ("bought", "buy", "VBD")


@pytest.mark.parametrize("name", ["corpus.tsv", "corpus.txt"])
def test_columns_are_recognised_by_content_and_give_plain_text_too(saved, name):
    file, reader = opened(saved(FOUR, name))
    assert "".join(reader.read(file)) == "Jan Čech bought Acme\n#\n"


def test_prose_is_not_taken_for_columns(saved):
    assert not isinstance(opened(saved("He went home\nShe did too\nPlan B-52 failed\nIt was O\n"))[1], TaggedReader)


def test_a_line_with_too_few_columns_is_named(saved):
    with pytest.raises(SemsimError, match=r"line 7: expected 4 columns \(form, lemma, tag, entity\), found 2"):
        read(saved(FOUR + "oops\tO\n", "corpus.conll"))


def test_columns_can_be_named(saved):
    text = read(saved("PER Jan\nO spal\n"), reader={"columns": ["entity", "form"]})
    assert entities(text) == ["Jan/PER"]


def test_a_vertical_file_takes_entities_from_lemma_suffixes(saved):
    text = "<s>\nV\tv-1\tRR--6----------\nOstravě\tOstrava_;G\tNNFS6-----A----\nMay\tMay_;E_;K\tNNMS1-----A----\n</s>\n"
    assert entities(read(saved(text))) == ["Ostravě/LOCATION", "May/ORGANIZATION"]
    assert entities(read(saved(text), reader={"columns": {"priority": "E"}}))[1] == "May/PERSON"


def test_pdt_s_own_files(saved):
    word = "<m id='w'><form>Plzni</form><lemma>Plzeň_;G</lemma><tag>NNFS6-----A----</tag></m>"
    text = f'<?xml version="1.0"?>\n<mdata xmlns="http://ufal.mff.cuni.cz/pdt/pml/"><head/><s>{word}</s></mdata>'
    assert entities(read(saved(text, "a.m"))) == ["Plzni/LOCATION"]


@pytest.mark.parametrize(
    ("feats", "misc", "expected"),
    [
        ("_", ["NER=B-PER", "SpaceAfter=No|NER=I-PER", "_"], "Jan Hus/PER"),
        ("_", ["Entity=(1-event-new(2-person-new", "Entity=2)", "Entity=1)"], "Jan Hus/PERSON"),
        ("NameType=Giv", ["_"] * 3, "Jan Hus/PERSON"),
        ("_", ["_"] * 3, "Jan Hus/NAME"),
    ],
)
def test_conllu(saved, feats, misc, expected):
    words = [("Jan", "PROPN"), ("Hus", "PROPN"), ("kázal", "VERB")]
    rows = [f"{n + 1}\t{form}\t_\t{upos}\t_\t{feats}\t0\tdep\t_\t{misc[n]}\n" for n, (form, upos) in enumerate(words)]
    assert entities(read(saved("".join(rows), "a.conllu"))) == [expected]


@pytest.mark.parametrize(
    "line",
    [
        "The/0 Supreme/noun.group Court/noun.group sentenced/verb.communication Tommy/noun.person",
        "s1\tThe DT 0\tSupreme NNP B-noun.group\tCourt NNP I-noun.group\tsentenced VBD 0\tTommy NNP B-noun.person",
        "The DT the 0 0\tSupreme NNP supreme B-noun.group B-E:ORGANIZATION:GOVERNMENT\tCourt NNP court I-noun.group "
        "I-E:ORGANIZATION:GOVERNMENT\tsentenced VBD sentence B-verb.x 0\tTommy NNP tommy B-noun.person B-E:PERSON",
    ],
)
def test_supersense(saved, line):
    text = read(saved(line + "\n"))
    assert entities(text) == ["Supreme Court/ORGANIZATION", "Tommy/PERSON"]
    assert next(text.sentences())[3].lemma == "sentence"


@pytest.mark.parametrize(
    ("name", "tokens", "first"),
    [
        ("en/annotated/wikigold.conll.txt", 39_007, "010/MISC"),
        ("en/annotated/en_pud-ud-test.conllu", 21_180, "United States/NAME"),
        ("en/annotated/en_gum-news-bio-voyage.conllu", 10_320, "Byron/PERSON"),
        ("cs/ner/cnec2.0_konkol/dtest.conll.gz", 19_783, "Ann Suba/P"),
        ("cs/pdt/cmpr9410_001.m", 644, "ČR/LOCATION"),
    ],
)
def test_public_files(shared_data, name, tokens, first):
    text = read(shared_data / name)
    assert len(text) == tokens
    assert first in entities(text)
