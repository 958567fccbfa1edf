import bz2
import gzip
import lzma
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from semsim import SemsimError, textfiles
from semsim.textfiles import TextFile

TEXT = "Příliš žluťoučký kůň\núpěl ďábelské ódy.\n\nDruhý dokument\n"
TOKENS = "příliš žluťoučký kůň\núpěl ďábelské ódy .\n\ndruhý dokument\n"
COMPRESSIONS = ["gz", "bz2", "xz", "zst"]
NOISE = "\n".join(map(str, random.Random(0).sample(range(10**9), 4000))).encode()


def packed(tmp_path, data, ending):
    path = tmp_path / f"packed.{ending}"
    with xopen(path, "wb", threads=0) as file:
        file.write(data)
    return path.read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff" + TEXT,
        TEXT.replace("Druhý", "\ufeffDruhý"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        unicodedata.normalize("NFD", TEXT),
        TEXT.replace(" ", "\xa0"),
        TEXT.replace(" ", "\u202f"),
        TEXT.replace(" ", " \t ").replace("\n", "  \n"),
        TEXT.replace("žlu", "žlu\xad"),
        "\n\n" + TEXT.replace("\n\n", "\n \n\n") + "\n\n\x1a",
        TEXT.rstrip(),
    ],
    ids=ascii,
)
@pytest.mark.parametrize("tokenizer", ["partial", "complete", "whitespace"])
def test_text_as_people_save_it_gives_the_same_tokens(save, prepared, text, tokenizer):
    expected = {
        "partial": TOKENS,
        "complete": "příliš žluťoučký kůň úpěl ďábelské ódy\n\ndruhý dokument\n",
        "whitespace": TEXT,
    }
    assert prepared(save("a.txt", text), tokenizer=tokenizer) == expected[tokenizer]


@pytest.mark.parametrize("encoding", ["cp1250", "iso-8859-2", "utf-16", "utf-16-be", "utf-32"])
def test_another_encoding_is_refused_until_named(save, prepared, encoding):
    path = save("a.txt", TEXT, encoding)
    with pytest.raises(SemsimError, match=r"a\.txt, line 1: this is not utf-8 text.*`encoding`"):
        prepared(path)
    assert prepared(path, encoding=encoding) == TOKENS


def test_ascii_in_utf16_without_a_mark_is_not_taken_for_utf8(save, prepared):
    with pytest.raises(SemsimError, match="`encoding`"):
        prepared(save("a.txt", "plain words\n", "utf-16-le"))


def test_an_unknown_encoding_is_named(save, prepared):
    with pytest.raises(SemsimError, match="unknown encoding 'czech'"):
        prepared(save("a.txt", TEXT), encoding="czech")


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("block", [1, 7, 1000])
@pytest.mark.parametrize("bad", [b"k\xf9\xf2", b"a\0b", b"\xc5"])
def test_a_bad_byte_is_reported_with_its_line(save, monkeypatch, ending, block, bad):
    monkeypatch.setattr(textfiles, "BLOCK_BYTES", block)
    path = save("a.txt.gz", gzip.compress(("kůň".encode() + ending) * 20 + bad))
    with pytest.raises(SemsimError, match=r"a\.txt\.gz, line 21:"):
        TextFile(path).read()


@given(st.text("ař😀 \r\n"), st.integers(1, 5), st.sampled_from(["utf-8", "utf-16"]), st.booleans())
def test_lines_do_not_depend_on_where_blocks_end(tmp_path_factory, text, block, encoding, marked):
    path = tmp_path_factory.mktemp("lines") / "a.txt"
    path.write_bytes(text.encode("utf-8-sig" if marked and encoding == "utf-8" else encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(textfiles, "BLOCK_BYTES", block + 2)
        assert list(TextFile(path, encoding).lines()) == text.splitlines()


@pytest.mark.parametrize("ending", COMPRESSIONS)
@pytest.mark.parametrize("name", ["a.txt.{}", "no-ending"])
def test_compressed_files_are_unpacked_to_their_last_stream(tmp_path, save, prepared, ending, name):
    data = TEXT.encode()
    streams = [packed(tmp_path, part, ending) for part in (data[:3], b"", data[3:])]
    assert prepared(save(name.format(ending), b"".join(streams))) == TOKENS


@pytest.mark.parametrize("block", [10, 1000, 10**6])
def test_bzip2_gives_the_same_bytes_in_blocks_of_any_size(save, monkeypatch, block):
    monkeypatch.setattr(textfiles, "BLOCK_BYTES", block)
    parts = [NOISE, b"a" * 5000, NOISE[:100]]
    blocks = list(TextFile(save("a.bz2", b"".join(map(bz2.compress, parts)))).byte_blocks())
    assert b"".join(blocks) == b"".join(parts)
    assert max(map(len, blocks)) <= block


@pytest.mark.parametrize("ending", COMPRESSIONS)
@pytest.mark.parametrize("kept", [0.001, 0.5, 0.9999])
def test_a_cut_download_is_refused(tmp_path, save, prepared, ending, kept):
    data = packed(tmp_path, NOISE, ending)
    with pytest.raises(SemsimError, match=rf"cannot read .*a\.txt\.{ending}: "):
        prepared(save(f"a.txt.{ending}", data[: int(len(data) * kept)]))


@pytest.mark.parametrize("ending", COMPRESSIONS)
def test_a_damaged_later_stream_is_not_taken_for_the_end(tmp_path, save, prepared, ending):
    data = packed(tmp_path, NOISE, ending)
    with pytest.raises(SemsimError, match="cannot read"):
        prepared(save(f"a.txt.{ending}", data + b"?" + data[1:]))


def test_text_packed_twice_is_not_trained_on(save, prepared):
    with pytest.raises(SemsimError, match="not utf-8 text"):
        prepared(save("a.txt.gz", gzip.compress(lzma.compress(NOISE))))


def test_a_token_may_have_10000_bytes(save, prepared):
    assert prepared(save("a.txt", "a " + "ř" * 5000)) == "a " + "ř" * 5000 + "\n"
    with pytest.raises(SemsimError, match="longer than 10,000 bytes"):
        prepared(save("b.txt", "a " + "ř" * 5000 + "x"))


def test_an_endless_line_is_refused(save, monkeypatch):
    monkeypatch.setattr(textfiles, "MAX_LINE_CHARACTERS", 50)
    monkeypatch.setattr(textfiles, "BLOCK_BYTES", 16)
    with pytest.raises(SemsimError, match="line 3: a line may have 50 characters"):
        list(TextFile(save("a.txt", "a\n" + "b" * 50 + "\n" + "c" * 51)).lines())


@given(st.text("až€\n\r\ufeff", max_size=20), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.integers(4, 9))
def test_utf8_blocks_hold_the_text_of_the_blocks(tmp_path_factory, text, encoding, block):
    (path := tmp_path_factory.getbasetemp() / "blocks.txt").write_bytes(text.encode(encoding))
    file = TextFile(path, encoding)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(textfiles, "BLOCK_BYTES", block)
        assert [piece.decode() for piece in file.utf8_blocks()] == list(file.blocks())
