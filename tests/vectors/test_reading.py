"""word2vec's and GloVe's files: real ones, ones as people save them, and broken ones."""

import gzip
import lzma
import pickle
import struct

import numpy as np
import pytest
from gensim.models import KeyedVectors
from numpy.testing import assert_array_equal
from xopen import xopen

import semsim
from semsim import SemsimError

ROWS = "kůň 0.5 -1.25 3e-2\nPraha 1 2 3\n2024 -0.0 1E+2 7.\n"
VECTORS = np.array([[0.5, -1.25, 0.03], [1, 2, 3], [0, 100, 7]], np.float32)


def binary(*keys, declared=None, values=(0.5, 1, 2)):
    return b"%d 3\n" % (declared or len(keys)) + b"".join(key + b" " + struct.pack("<3f", *values) for key in keys)


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        (tmp_path / "vectors").write_bytes(content.encode() if isinstance(content, str) else content)
        return semsim.load(tmp_path / "vectors", **options)

    return load


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt", {}),
        ("crime-and-punishment.vec", {}),
        ("lee_fasttext.vec", {}),
        ("word2vec_pre_kv_c", {}),
        ("euclidean_vectors.bin", {"binary": True}),
        ("test_glove.txt", {"no_header": True}),
    ],
)
def test_real_files_give_gensims_vectors(shared_data, either_parser, name, options):
    path = shared_data / "en/formats" / name
    model, peer = semsim.load(path), KeyedVectors.load_word2vec_format(path, **options)
    assert model.index_to_key == peer.index_to_key
    assert_array_equal(model.vectors, peer.vectors)


@pytest.mark.parametrize("header", ["3 3\n", ""])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: "\N{BYTE ORDER MARK}" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n"),
        lambda text: "\n" + text.replace("\n", "\n\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace(".", ","),
        lambda text: text.replace(" 0.5", " +.5"),
        lambda text: text.replace("1.25", "1.25" + "0" * 30),
        str.rstrip,
    ],
)
def test_text_as_people_save_it(load, either_parser, header, change):
    model = load(change(header + ROWS))
    assert model.index_to_key == ["kůň", "Praha", "2024"]
    assert_array_equal(model.vectors, VECTORS)


def test_words_may_hold_spaces_and_any_separator_but_a_line_feed(load, either_parser):
    keys = ["new york", ". . .", "route 66", "a\xa0b", "\x85", "a\u2028b", "\x1c"]
    assert load("".join(f"{key} 0.5 1.5\n" for key in keys)).index_to_key == keys


def test_a_single_row_with_no_line_feed(load, either_parser):
    assert load("a 1 2")["a"].tolist() == [1, 2]


@pytest.mark.parametrize("format", ["word2vec-text", "word2vec-binary", "glove", "semsim"])
@pytest.mark.parametrize("compression", ["gz", "bz2", "xz", "zst"])
def test_the_content_tells_the_format(random_model, tmp_path, format, compression):
    model = random_model.smaller(600)
    model.export(tmp_path / "plain", format)
    with xopen(tmp_path / f"packed.{compression}", "wb", threads=0) as file:
        file.write((tmp_path / "plain").read_bytes())
    path = (tmp_path / f"packed.{compression}").rename(tmp_path / "misnamed.bin")
    assert_array_equal(semsim.load(path).vectors, model.vectors)
    assert semsim.load(path, limit=3).index_to_key == model.index_to_key[:3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Some prose about 1999\nand more\n", "not a vector file"),
        (ROWS.encode("utf-16"), "UTF-8 lines"),
        ("4 3\n" + ROWS, "row 4: the file is cut"),
        ("2 3\n" + ROWS, "row 3: the header declares only 2"),
        ("3 3\n" + ROWS[:-4], "row 3: '2024' has 2 numbers, and should have 3"),
        ("3 4\n" + ROWS, "row 1: 'kůň' has 3 numbers, and should have 4"),
        ("3 2\n" + ROWS, "row 1: 'kůň' has 3 numbers, and should have 2"),
        (ROWS + "pes 1 2 3 4\n", "row 4: 'pes' has 4 numbers"),
        (ROWS + "pes 1 2x 3\n", "row 4: after 'pes' comes '2x'"),
        (ROWS + "pes 1 nan 3\n", "row 4: the vector of 'pes' holds NaN"),
        (ROWS + "pes 1 1e39 3\n", "row 4: the vector of 'pes' holds NaN or infinity"),
        (ROWS.encode("cp1250"), "row 1: .* is not utf-8 text.*`encoding`"),
        (binary(b"a", b"b", b"c")[:-2], "row 3: the file is cut"),
        (binary(b"a", b"b", declared=1), "row 2: the header declares only 1"),
        (binary(b"a", values=(1, np.nan, 2)), "row 1: the vector of 'a' holds NaN"),
        (binary(b"a", b"b" * 200_000), "row 2: the word is longer"),
        (gzip.compress(binary(*(b"%d" % row for row in range(99))), mtime=0)[:-20], "cannot read"),
        (pickle.dumps([1]), "from_gensim"),
        (b"PK\3\4\0\0", "unpack it"),
        (lzma.compress(ROWS.encode()) + b"damaged" * 9999, "cannot read"),
        ("0 3\n", "a row or more"),
        ("3 0\n", "1 to 100,000 numbers"),
        ("1 2000000000\na 1 2 3\n", "1 to 100,000 numbers"),
        ("99999999999 3\n" + ROWS, "the file is cut: it ends by row"),
        (gzip.compress(f"{10**15} 3\n{ROWS}".encode(), mtime=0), "more than this machine's memory"),
        ("a 1 2\nb" + " 1" * 5_000_000, "a line is longer"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_broken_file_is_refused_with_its_row(load, either_parser, content, message):
    with pytest.raises(SemsimError, match=message):
        load(content)


def test_a_fault_in_a_later_block_has_the_right_row(load, either_parser):
    with pytest.raises(SemsimError, match="row 1,001: 'short' has 1"):
        load("".join(f"w{row} 1.5 2.5\n" for row in range(1000)) + "short 1\n")


@pytest.mark.parametrize("key", ["a b", "a bc", "a bcd", "new york"])
def test_a_binary_file_that_gensim_spoilt_with_a_space_is_refused(random_model, tmp_path, key):
    spoilt = semsim.Model(["first", key, "last"], random_model.vectors[:3]).to_gensim()
    spoilt.save_word2vec_format(str(tmp_path / "vectors"), binary=True)
    with pytest.raises(SemsimError, match=r"row [23]"):
        semsim.load(tmp_path / "vectors")


def test_binary_rows_may_span_blocks(random_model, tmp_path, monkeypatch):
    monkeypatch.setattr("semsim_builtin.formats.word2vec.BLOCK_BYTES", 37)
    random_model.smaller(99).export(tmp_path / "vectors.bin")
    assert_array_equal(semsim.load(tmp_path / "vectors.bin").vectors, random_model.vectors[:99])


def test_a_limit_reads_the_start_of_a_cut_file(load, either_parser):
    assert len(load("1000000 3\n" + ROWS + "cut 1", limit=3)) == 3


def test_other_encodings_and_cut_characters(load):
    assert "kůň" in load(ROWS.encode("cp1250"), encoding="cp1250")
    assert load(binary("ků".encode()[:-1]), unicode_errors="replace").index_to_key == ["k\N{REPLACEMENT CHARACTER}"]


def test_of_repeated_words_the_first_stays_and_the_user_is_told(load, caplog):
    model = load("a 1 2\nb 3 4\na 5 6\nc 7 8\n")
    assert (model.index_to_key, model.vectors.tolist()) == (["a", "b", "c"], [[1, 2], [3, 4], [7, 8]])
    assert "row 3: 'a'" in caplog.text
